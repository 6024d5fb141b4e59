"""Samplers that follow a plan fixed in advance."""

import math
from collections.abc import Mapping

import numpy as np
from numpy.random import Generator
from optuna import Study
from optuna.distributions import BaseDistribution

from simho_metaheuristics.core.arrays import Array
from simho_metaheuristics.core.errors import require
from tuner.samplers.base import Axes, UnitCubeSampler

MAX_WHOLE_AXIS = 16
GOLDEN_SECTION = 618_033_988_749


class QMCSampler(UnitCubeSampler):
    """A scrambled Sobol sequence."""

    sequential = True
    _points = np.empty((0, 0))

    def propose(self, study: Study, number: int, axes: Axes, rng: Generator) -> Array:
        from scipy.stats import qmc

        points = self._points
        if number >= len(points) or len(axes) != points.shape[1]:
            sequence = qmc.Sobol(len(axes), rng=self._seed)
            self._points = points = sequence.random_base2(max(6, number.bit_length()))
        return np.asarray(points[number])


class GridSampler(UnitCubeSampler):
    """Every choice, every value of a short integer range, and `levels` values of other ranges.

    The grid is walked in a scattered order, so that a part of it still covers every axis.
    After its last point it starts again.
    """

    sequential = True

    def __init__(
        self,
        levels: int = 5,
        seed: int | None = None,
        search_space: Mapping[str, BaseDistribution] | None = None,
    ) -> None:
        require(levels >= 2, "levels", levels, "at least 2")
        super().__init__(seed, search_space)
        self._levels = levels

    def propose(self, study: Study, number: int, axes: Axes, rng: Generator) -> Array:
        ticks = [
            (np.arange(axis.count) + 0.5) / axis.count
            if axis.unordered or axis.count <= max(MAX_WHOLE_AXIS, self._levels)
            else np.linspace(0, 1, self._levels)
            for axis in axes.values()
        ]
        size = math.prod(map(len, ticks))
        stride = max(1, size * GOLDEN_SECTION // 10**12)
        while math.gcd(stride, size) != 1:
            stride += 1
        index, point = (self._seed + number * stride) % size, []
        for values in ticks:
            index, position = divmod(index, len(values))
            point.append(values[position])
        return np.array(point)
