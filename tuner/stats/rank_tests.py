"""Rank tests and effect sizes. Smaller values are better, and a failed run is infinite."""

import math
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy import stats

from simho_metaheuristics.core.arrays import Array

SMALL_SAMPLE = 8
Pair = tuple[int, int]


class Kruskal(NamedTuple):
    h: float
    p: float
    effect: float
    """Epsilon squared: the share of the ranks' variance that lies between the samples."""
    conover: dict[Pair, tuple[float, float]]
    """Conover and Iman's t, positive if the first is worse, and its p after Bonferroni."""


class RankSum(NamedTuple):
    p: float
    """Two-sided, after Holm's correction for all pairs."""
    a12: float
    """Vargha and Delaney's chance that a run of the first beats one of the second."""


def kruskal(samples: Sequence[Array]) -> Kruskal | None:
    """None unless there are two samples, and one of them has two values."""
    sizes = np.array([len(sample) for sample in samples])
    n, k = int(sizes.sum()), len(samples)
    if k < 2 or n == k:
        return None
    ranks = stats.rankdata(np.concatenate(samples))
    groups = np.split(ranks, np.cumsum(sizes)[:-1])
    means = np.array([group.mean() for group in groups])
    variance = ranks.var(ddof=1)  # ties lower it, which is the usual correction
    h = float(sizes @ (means - ranks.mean()) ** 2 / variance) if variance else 0.0
    within = sum(group.var() * len(group) for group in groups) / (n - k)
    pairs, conover = list(combinations(range(k), 2)), {}
    for a, b in pairs:
        gap, error = means[a] - means[b], math.sqrt(within * (1 / sizes[a] + 1 / sizes[b]))
        t = float(gap / error) if error else math.copysign(math.inf, gap) if gap else 0.0
        conover[a, b] = t, min(1.0, 2 * float(stats.t.sf(abs(t), n - k)) * len(pairs))
    return Kruskal(h, float(stats.chi2.sf(h, k - 1)), h / (n - 1), conover)


def rank_sums(samples: Sequence[Array]) -> dict[Pair, RankSum]:
    """Small samples get the exact distribution, even with ties, which make it a little cautious."""
    pairs, raw, effects = list(combinations(range(len(samples)), 2)), [], []
    for a, b in pairs:
        small = max(len(samples[a]), len(samples[b])) <= SMALL_SAMPLE
        u, p = stats.mannwhitneyu(samples[a], samples[b], method="exact" if small else "auto")
        raw.append(1.0 if math.isnan(p) else p)
        effects.append(1 - float(u) / (len(samples[a]) * len(samples[b])))
    return dict(zip(pairs, map(RankSum, holm(raw).tolist(), effects), strict=True))


def unbeaten(count: int, tests: dict[Pair, RankSum], alpha: float) -> list[int]:
    """The statistically best: those that no other sample beats significantly."""
    beaten = {b if test.a12 > 0.5 else a for (a, b), test in tests.items() if test.p < alpha}
    return [index for index in range(count) if index not in beaten]


def runs_needed(methods: int, alpha: float) -> int:
    """With fewer, not even samples that do not overlap differ after Holm's correction."""
    pairs = math.comb(methods, 2)
    return next(n for n in range(1, 1000) if 2 / math.comb(2 * n, n) * pairs < alpha)


def holm(p: Sequence[float]) -> Array:
    order, adjusted = np.argsort(p), np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(np.take(p, order) * np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1)
