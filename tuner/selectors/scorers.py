"""Utility predictors for starting points. Higher is better.

Distances are in the unit cube, as shares of its diagonal, unless stated otherwise.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist
from scipy.special import logsumexp, softmax

from simho_metaheuristics.core.arrays import Array
from tuner.selectors.incremental import qualities
from tuner.selectors.shares import check_share
from tuner.selectors.trails import Trails

Scorer: TypeAlias = Callable[[Array, Trails], Array]


@dataclass(frozen=True)
class Unvisited:
    """Minus the log of a Parzen density of all starts and ends. `width` is per axis."""

    width: float = 0.1

    def __post_init__(self) -> None:
        check_share(self.width, "width")

    def __call__(self, points: Array, trails: Trails) -> Array:
        visited = np.vstack([trails.starts, trails.ends, trails.pending])
        squares = cdist(points, visited, "sqeuclidean")
        return np.asarray(-logsumexp(-squares / (2 * self.width**2), axis=1))


@dataclass(frozen=True)
class SmoothedQuality:
    """A Gaussian kernel's mean of the qualities that nearby starts have led to."""

    width: float = 0.1

    def __post_init__(self) -> None:
        check_share(self.width, "width")

    def __call__(self, points: Array, trails: Trails) -> Array:
        weights = softmax(-((_distances(points, trails.starts) / self.width) ** 2) / 2, axis=1)
        return np.asarray(weights @ qualities(trails.costs))


@dataclass(frozen=True)
class OutsideBasins:
    """The probability that a point is not in the basin of the nearest known optimum.

    A basin reaches as far as the farthest start that led to it. At a share z of that, the
    probability is z exp(-n² (1 - z)²) for an optimum that was found n times. Ends within
    `tolerance` are one optimum.
    """

    tolerance: float = 0.01

    def __post_init__(self) -> None:
        check_share(self.tolerance, "tolerance")

    def __call__(self, points: Array, trails: Trails) -> Array:
        optima, reached = _optima(trails, self.tolerance)
        lengths = _distances(trails.starts, optima)[np.arange(len(reached)), reached]
        radii = np.full(len(optima), self.tolerance)
        np.maximum.at(radii, reached, lengths)
        distances = _distances(points, optima)
        nearest = distances.argmin(axis=1)
        z = np.minimum(distances.min(axis=1) / radii[nearest], 1)
        return np.asarray(z * np.exp(-((np.bincount(reached)[nearest] * (1 - z)) ** 2)))


@dataclass(frozen=True)
class HillPotential:
    """A hill is the region nearest to one known optimum. Its potential is the share of the starts
    on it that found a new optimum, by the rule of succession, relative to the best hill's."""

    tolerance: float = 0.01

    def __post_init__(self) -> None:
        check_share(self.tolerance, "tolerance")

    def __call__(self, points: Array, trails: Trails) -> Array:
        optima, reached = _optima(trails, self.tolerance)
        hills = _distances(np.vstack([trails.starts, trails.pending]), optima).argmin(axis=1)
        _, discoverers = np.unique(reached, return_index=True)
        discoverers = discoverers[np.isfinite(trails.costs[discoverers])]
        discoveries = np.bincount(hills[discoverers], minlength=len(optima))
        potentials = (discoveries + 1) / (np.bincount(hills, minlength=len(optima)) + 2)
        return np.asarray(potentials[_distances(points, optima).argmin(axis=1)] / potentials.max())


def _optima(trails: Trails, tolerance: float) -> tuple[Array, NDArray[np.intp]]:
    """The distinct ends, and which of them each run reached."""
    first_alike = (_distances(trails.ends, trails.ends) <= tolerance).argmax(axis=1)
    distinct, reached = np.unique(first_alike, return_inverse=True)
    return trails.ends[distinct], reached


def _distances(a: Array, b: Array) -> Array:
    return np.asarray(cdist(a, b) / math.sqrt(a.shape[1]))
