"""Features that are read from an instance, without evaluating a solution."""

import math
from typing import Any

import numpy as np

from tuner.landscape.sample import Features, deviation, mean, ratio, standardized, summary

INSTANCE_TRAITS = {"bpp", "tsp", "dynamic_tsp"}
REFERENCE_ITEMS = 1000
"""The size for which p is 1. A fixed one, so that an instance's features are its own."""
MAX_CITIES = 2000
"""The distances of a larger instance are described from a sample of this many cities."""


def instance_features(problem: Any) -> Features | None:
    """None for a problem of which only the objective is known."""
    if "bpp" in problem.traits:
        return _bin_packing(problem)
    return _tsp(problem) if problem.traits & INSTANCE_TRAITS else None


def _bin_packing(problem: Any) -> Features:
    """The five indices p, t, d, f and b, and what the lower bound leaves a packing to waste."""
    capacity, weights, bound = problem.capacity, problem.weights, max(problem.lower_bound, 1)
    sizes, whole = problem.descending / capacity, np.maximum(weights, 1)
    bins, large = sizes.sum(), np.count_nonzero(2 * weights > capacity)
    spare, distinct = bound - bins, len(np.unique(weights))
    found = {
        "p": len(sizes) / REFERENCE_ITEMS,
        "t": sizes.mean(),
        "d": sizes.std(),
        "f": mean(capacity % whole == 0),
        "b": 1 / max(bins, 1),
        "capacity": capacity,
        "smallest": sizes[-1],
        "median": np.median(sizes),
        "largest": sizes[0],
        "distinct": distinct / len(sizes),
        "over_half": large / len(sizes),
        "over_third": mean(3 * weights > capacity),
        "over_quarter": mean(4 * weights > capacity),
        "spare": spare,
        "spare_per_bin": spare / bound,
        "bins_without_large": bound - large,
        "large_per_bin": large / bound,
        "harmonic_excess": (1 / (capacity // whole)).sum() - bound,
        "spare_to_smallest": ratio(spare / bound, sizes[-1]),
        "spare_to_step": spare / bound * distinct / max(np.ptp(sizes), 1 / capacity),
    }
    found |= _complements(problem.descending[::-1], capacity, bound)
    return {f"bpp.{name}": value for name, value in found.items()}


def _complements(ascending: Any, capacity: int, bound: int) -> Features:
    """How well the small items suit the gaps that those above half a bin leave."""
    half = int(np.searchsorted(ascending, capacity // 2, side="right"))
    small, gaps = ascending[:half], capacity - ascending[half:][::-1]
    # Items from some size up fit only the gaps from that size up; the rest needs further bins.
    roomy = np.searchsorted(gaps, small)
    gap_volume = np.append(np.cumsum(gaps[::-1] / capacity)[::-1], 0)[roomy]
    overflow = (np.cumsum(small[::-1] / capacity)[::-1] - gap_volume).max(initial=0)
    unpaired = np.arange(half, 0, -1) - (len(gaps) - roomy)
    values, counts = np.unique(ascending, return_counts=True)
    _, own, other = np.intersect1d(values, capacity - values, return_indices=True)
    slack = bound - len(gaps) - overflow
    return {
        "exact_pairs": np.minimum(counts[own], counts[other]).sum() / len(ascending),
        "overflow": overflow,
        "slack": slack,
        "slack_per_bin": ratio(slack, bound - len(gaps)),
        "unpaired": unpaired.max(initial=0),
        "unpaired_over_third": unpaired[3 * small > capacity].max(initial=0),
        "unpaired_over_quarter": unpaired[4 * small > capacity].max(initial=0),
        "gaps_left": len(gaps) - half + unpaired.max(initial=0),
    }


def _tsp(problem: Any) -> Features:
    from scipy.sparse.linalg import eigsh

    from simho_metaheuristics.problems.tsp.distances import EXPLICIT, full_matrix

    size, (metric, table, _) = problem.size, problem.distances
    kept = np.sort(np.random.default_rng(0).permutation(size)[:MAX_CITIES])
    part = table[np.ix_(kept, kept)] if metric == EXPLICIT else table[kept]
    matrix = full_matrix(problem.distances._replace(table=part))
    others = matrix[~np.eye(len(kept), dtype=bool)].reshape(len(kept), -1)
    nearest, typical = others.min(axis=1), mean(others)
    leading = 0.0
    if (both_ways := (matrix + matrix.T) / 2).any():
        leading = eigsh(both_ways, 1, which="LA", v0=np.ones(len(kept)))[0][0]
        leading *= (size - 1) / (len(kept) - 1)
    found = {"size": size, **summary("distance", others)}
    lower, upper = found["distance.lq"], found["distance.uq"]
    found |= {
        "distance.cv": ratio(found["distance.sd"], typical),
        "distance.quartile_dispersion": ratio(upper - lower, upper + lower),
        "distance.skewness": mean(standardized(others.ravel()) ** 3),
        "asymmetry": ratio(np.abs(matrix - both_ways).mean(), typical),
        "nearest.ratio": ratio(mean(nearest), typical),
        "nearest.cv": ratio(deviation(nearest), mean(nearest)),
        "regularity": _regularity(problem.coordinates),
        "eigenvalue": leading,
        "eigenvalue.ratio": ratio(leading, (size - 1) * typical),
    }
    return {f"tsp.{name}": value for name, value in found.items()}


def _regularity(cities: Any) -> float:
    """Clark and Evans' index: about 1 if uniform, less if clustered, 2 on a square grid."""
    from scipy.spatial import KDTree

    if cities is None or cities.shape[1] != 2:
        return math.nan
    nearest = KDTree(cities).query(cities, 2)[0][:, 1].mean()
    return ratio(nearest, 0.5 * math.sqrt(np.ptp(cities, axis=0).prod() / len(cities)))
