"""ELA that needs extra evaluations: convexity, curvature and local search.

Each group stops when its allowance is spent, and describes what it has finished by then.
"""

import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import combinations
from typing import Any

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from simho_metaheuristics.core.arrays import Array
from tuner.landscape.objective import Objective, Spent, descend
from tuner.landscape.sample import Features, Sample, mean, ratio, summary

CHORDS = 1000
POINTS_PER_AXIS, MAX_STARTS = 50, 2000
LINEAR = 1e-10
STEP = 1e-4
SAME_OPTIMUM = 0.01
"""Both as shares of the box's sides."""


def convexity(sample: Sample, objective: Objective) -> Features:
    """How far the objective lies from the chord between two points."""
    rng, x, y = sample.rng(), sample.x, sample.y

    def gap(_: int) -> float:
        (a, b), share = rng.choice(sample.size, 2, replace=False), rng.random()
        between = np.clip(x[a] + share * (x[b] - x[a]), sample.box.low, sample.box.high)
        return objective(between) - (y[a] + share * (y[b] - y[a]))

    gaps = np.array(_affordable(gap, range(CHORDS)))
    gaps, tolerance = gaps[~np.isnan(gaps)], LINEAR * np.abs(y).max()
    return {
        "ela_conv.conv_prob": mean(gaps < -tolerance),
        "ela_conv.lin_prob": mean(np.abs(gaps) <= tolerance),
        "ela_conv.lin_dev_orig": mean(gaps),
        "ela_conv.lin_dev_abs": mean(np.abs(gaps)),
        "ela_conv.additional_function_eval": objective.calls,
    }


def curvature(sample: Sample, objective: Objective) -> Features:
    """Gradients and Hessians by central differences, at 1 + d + d² evaluations a point."""
    box = sample.box
    free = np.flatnonzero(box.high > box.low)
    moves, steps = STEP * np.eye(box.size)[free], STEP * (box.high - box.low)[free]

    def measures(point: Array) -> tuple[float, float, float]:
        centre = np.clip(box.to_unit(point), STEP, 1 - STEP)

        def both_ways(move: Array) -> list[float]:
            return [objective(box.from_unit(centre + sign * move)) for sign in (1, -1)]

        here = objective(box.from_unit(centre))
        ahead, behind = np.array([both_ways(move) for move in moves]).reshape(-1, 2).T
        bends = np.diag(ahead + behind - 2 * here)
        for i, j in combinations(range(len(free)), 2):
            along = sum(both_ways(moves[i] + moves[j])) - 2 * here
            bends[i, j] = bends[j, i] = (along - bends[i, i] - bends[j, j]) / 2
        if np.isnan(bends).any() or not len(free):
            return math.nan, math.nan, math.nan
        slopes = np.abs(ahead - behind) / (2 * steps)
        eigenvalues = np.abs(np.linalg.eigvalsh(bends / np.outer(steps, steps)))
        return (
            math.hypot(*slopes),
            ratio(slopes.max(), slopes.min()),
            ratio(eigenvalues.max(), eigenvalues.min()),
        )

    table = np.array(_affordable(measures, _starts(sample))).reshape(-1, 3)
    found: Features = {}
    for name, column in zip(("grad_norm", "grad_scale", "hessian_cond"), table.T, strict=True):
        found |= summary(f"ela_curv.{name}", column[~np.isnan(column)], median="med")
        found[f"ela_curv.{name}.nas"] = mean(np.isnan(column))
    return found | {"ela_curv.additional_function_eval": objective.calls}


def local_search(sample: Sample, objective: Objective) -> Features:
    """The optima that searches from the sample's points end in, and the shares that they draw."""

    def search(start: Array) -> list[float]:
        before = objective.calls
        end, cost = descend(objective, sample.box, start)
        return [cost, objective.calls - before, *sample.box.to_unit(end)]

    table = np.array(_affordable(search, _starts(sample))).reshape(-1, 2 + sample.axes)
    table = table[~np.isnan(table[:, 0])]
    costs, efforts, ends = table[:, 0], table[:, 1], table[:, 2:]
    basin = np.zeros(len(ends), np.int64)
    if len(ends) > 1:
        basin = fcluster(linkage(ends, metric="chebyshev"), SAME_OPTIMUM, "distance") - 1
    shares = np.bincount(basin) / max(len(basin), 1)
    optima = np.array([costs[basin == number].min() for number in range(len(shares))])
    best, worst = (optima.min(), optima.max()) if len(optima) else (math.nan, math.nan)
    return {
        "ela_local.n_loc_opt.abs": len(optima) or math.nan,
        "ela_local.n_loc_opt.rel": ratio(len(optima), len(ends)),
        "ela_local.best2mean_contr.orig": ratio(best, mean(optima)),
        "ela_local.best2mean_contr.ratio": ratio(mean(optima) - best, worst - best),
        "ela_local.basin_sizes.avg_best": mean(shares[optima == best]),
        "ela_local.basin_sizes.avg_non_best": mean(shares[optima != best]),
        "ela_local.basin_sizes.avg_worst": mean(shares[optima == worst]),
        **summary("ela_local.fun_evals", efforts),
        "ela_local.additional_function_eval": objective.calls,
    }


def _starts(sample: Sample) -> Array:
    count = min(POINTS_PER_AXIS * sample.axes, MAX_STARTS)
    return sample.x[sample.rng().permutation(sample.size)[:count]]


def _affordable(measure: Callable[[Any], Any], items: Iterable[Any]) -> list[Any]:
    results = []
    with suppress(Spent):
        for item in items:
            results.append(measure(item))
    return results
