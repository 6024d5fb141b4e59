"""ELA from the information content of the slopes along a nearest-neighbour tour."""

import math
from itertools import permutations

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist
from scipy.special import entr

from simho_metaheuristics.core.arrays import Array
from tuner.landscape.sample import Features, Sample

EPSILONS = np.append(0.0, 10 ** np.linspace(-5, 15, 1000))
"""Slopes below an epsilon count as flat."""
SETTLED = 0.05
NAMES = ("ic.h_max", "ic.eps_s", "ic.eps_max", "ic.eps_ratio", "ic.m0")


def information_content(sample: Sample) -> Features:
    x, y = _without_repeats(sample)
    if len(y) < 3:
        return dict.fromkeys(NAMES, math.nan)
    # The legacy generator, so that a seed gives the tour that it gives in pflacco.
    tour = _tour(x, np.random.RandomState(sample.seed % 2**32).randint(len(y)))
    slopes = np.diff(y[tour]) / np.linalg.norm(np.diff(x[tour], axis=0), axis=1)
    steep_until = np.searchsorted(EPSILONS, np.abs(slopes), side="right")
    signs = np.sign(slopes).astype(np.int8)
    entropy, turns = np.empty(len(EPSILONS)), np.empty(len(EPSILONS))
    for first in np.unique([0, *steep_until]):  # between these, no symbol changes
        symbols = signs * (steep_until > first)
        entropy[first:], turns[first:] = _entropy(symbols), _turns(symbols)
    settled, informative = EPSILONS[entropy < SETTLED], EPSILONS[turns > turns[0] / 2]
    values = (
        entropy.max(),
        _magnitude(settled[:1]),
        np.median(EPSILONS[entropy == entropy.max()]),
        _magnitude(informative[-1:]),
        turns[0],
    )
    return dict(zip(NAMES, values, strict=True))


def _without_repeats(sample: Sample) -> tuple[Array, Array]:
    x, which, counts = np.unique(sample.x, axis=0, return_inverse=True, return_counts=True)
    if len(x) == sample.size:
        return sample.x, sample.y
    return x, np.bincount(which.ravel(), sample.y) / counts


def _tour(x: Array, start: int) -> NDArray[np.int64]:
    """The open points stay at the front of one array, so that each step is one library call."""
    points, tour, step = x.copy(), np.arange(len(x)), start
    for left in range(len(x) - 1, 0, -1):
        here = points[step : step + 1].copy()
        points[step] = points[left]
        tour[step], tour[left] = tour[left], tour[step]
        step = int(cdist(here, points[:left], "sqeuclidean").argmin())
    return tour[::-1]


_UNLIKE = [3 * a + b for a, b in permutations(range(3), 2)]


def _entropy(symbols: NDArray[np.int8]) -> float:
    pairs = np.bincount(3 * symbols[:-1] + symbols[1:] + 4, minlength=9)
    return float(entr(pairs[_UNLIKE] / (len(symbols) - 1)).sum() / math.log(6))


def _turns(symbols: NDArray[np.int8]) -> float:
    steep = symbols[symbols != 0]
    return np.count_nonzero(steep[1:] != steep[:-1]) / (len(symbols) - 1)


def _magnitude(epsilon: Array) -> float:
    return math.log10(epsilon[0]) if epsilon.any() else math.nan
