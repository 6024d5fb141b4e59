"""Comparing algorithms by their results, and choosing few algorithms or few instances."""

import numpy as np
from scipy.spatial.distance import cdist

from simho_metaheuristics.core.arrays import Array
from tuner.algorithm_selection.scenario import Scenario


def complementary(losses: Array, size: int, swaps: bool = False) -> list[int]:
    """Algorithms whose oracle loses little: each next one is the one that adds most."""

    def best_addition(others: list[int]) -> tuple[float, int]:
        reached = losses[:, others].min(axis=1, initial=np.inf)
        totals = np.minimum(losses, reached[:, None]).sum(axis=0)
        totals[others] = np.inf
        best = int(np.lexsort((alone, totals))[0])
        return totals[best], best

    alone, chosen = losses.sum(axis=0), list[int]()
    for _ in range(min(size, losses.shape[1])):
        total, best = best_addition(chosen)
        chosen.append(best)
    while swaps:
        options = [(*best_addition(chosen[:p] + chosen[p + 1 :]), p) for p in range(len(chosen))]
        lower, best, place = min(options)
        if swaps := lower < total:
            total, chosen[place] = lower, best
    return chosen


def performance2vec(scenario: Scenario) -> Array:
    """For each algorithm, its rank on each instance: 0 is the best, and 1 the worst."""
    from scipy.stats import rankdata

    return (rankdata(scenario.costs, axis=1).T - 1) / max(len(scenario.algorithms) - 1, 1)


def similarities(vectors: Array) -> Array:
    """1 less the mean difference in rank."""
    return 1 - cdist(vectors, vectors, "cityblock") / vectors.shape[1]


def diverse(x: Array, size: int) -> tuple[list[int], Array]:
    """Instances that leave none far from a chosen one, and each instance's distance to the nearest.
    From the most typical, each next is the farthest: within twice the least possible radius."""
    chosen = [int(cdist(np.median(x, axis=0)[None], x, "cityblock").argmin())]
    nearest = np.full(len(x), np.inf)
    while True:
        nearest = np.minimum(nearest, cdist(x[chosen[-1:]], x, "cityblock")[0] / x.shape[1])
        if len(chosen) == size or not nearest.any():
            return chosen, nearest
        chosen.append(int(nearest.argmax()))
