"""Friedman's test. Smaller values are better. Unlike SciPy's, it takes two treatments."""

import math

import numpy as np
from numpy.typing import NDArray
from scipy import stats
from scipy.special import chdtrc, stdtrit

from simho_metaheuristics.core.arrays import Array


class Friedman:
    def __init__(self, table: Array) -> None:
        """A row for each block, such as an instance, and a column for each treatment."""
        self._blocks, self._size = table.shape
        self._ranked = stats.rankdata(table, axis=1)
        self.ranks: Array = self._ranked.mean(axis=0)
        centred = self._ranked - (self._size + 1) / 2
        spread = (centred**2).sum()  # ties lower it, which is the usual correction
        between = (self._size - 1) * (centred.sum(axis=0) ** 2).sum()
        self.statistic = float(between / spread) if spread else 0.0
        self.p = float(chdtrc(self._size - 1, self.statistic))

    def critical_difference(self, alpha: float) -> float:
        """Nemenyi's: mean ranks further apart than this differ significantly."""
        q = stats.studentized_range.ppf(1 - alpha, self._size, np.inf) / math.sqrt(2)
        return float(q * math.sqrt(self._size * (self._size + 1) / (6 * self._blocks)))

    def near_the_best(self, confidence: float) -> NDArray[np.bool_]:
        """By Conover's comparison of each with the best."""
        sums, freedom = self._ranked.sum(axis=0), (self._blocks - 1) * (self._size - 1)
        variance = 2 * max(self._blocks * (self._ranked**2).sum() - (sums**2).sum(), 0) / freedom
        return np.asarray(
            sums - sums.min() <= stdtrit(freedom, (1 + confidence) / 2) * variance**0.5
        )
