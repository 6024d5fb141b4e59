"""Points that cover every axis of the unit cube."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from simho_metaheuristics.core.arrays import Array


def latin_hypercube(points: int, axes: int, rng: Generator) -> Array:
    return within(strata(points, axes, rng), points, rng)


def strata(points: int, axes: int, rng: Generator) -> NDArray[np.intp]:
    """Each axis is cut into as many strata as there are points, and each stratum gets one."""
    return rng.random((points, axes)).argsort(axis=0)


def within(cells: NDArray[np.intp], points: int, rng: Generator) -> Array:
    """Anywhere in these strata of a design of so many points."""
    return (cells + rng.random(cells.shape)) / max(points, 1)
