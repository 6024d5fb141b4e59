"""Utility predictors: what an arm promises, from the qualities that it has given so far.

The first stage of an adaptive choice, and Table 5 of the review. The predictors of where to
start are in `scorers`.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from simho_metaheuristics.core.arrays import Array
from simho_metaheuristics.core.errors import require
from tuner.selectors.shares import check_share


class Utility(NamedTuple):
    value: float
    low: float
    high: float

    @classmethod
    def point(cls, value: float) -> "Utility":
        return cls(float(value), float(value), float(value))


Predictor: TypeAlias = Callable[[Array, float], Utility]
"""Given an arm's qualities, oldest first, and how many more pulls the budget allows."""


@dataclass(frozen=True)
class Point:
    """A point estimate. `smoothed` is exponential smoothing: the newest quality has `weight`."""

    statistic: Literal["mean", "best", "smoothed"] = "mean"
    weight: float = 0.5

    def __post_init__(self) -> None:
        check_share(self.weight, "weight")

    def __call__(self, qualities: Array, ahead: float) -> Utility:
        if self.statistic != "smoothed":
            return Utility.point(qualities.mean() if self.statistic == "mean" else qualities.max())
        weights = (1 - self.weight) ** np.arange(len(qualities))[::-1]
        weights[1:] *= self.weight
        return Utility.point(float(weights @ qualities))


@dataclass(frozen=True)
class Gumbel:
    """A density estimate, fitted by its moments: the expected best of the pulls that are left."""

    def __call__(self, qualities: Array, ahead: float) -> Utility:
        scale = qualities.std(ddof=len(qualities) > 1) * math.sqrt(6) / math.pi
        return Utility.point(qualities.mean() + scale * math.log(max(ahead, 1)))


@dataclass(frozen=True)
class ExtremeRegion:
    """Chebyshev's bound on the quality that a share `region` of the pulls exceed."""

    region: float = 0.1

    def __post_init__(self) -> None:
        check_share(self.region, "region")

    def __call__(self, qualities: Array, ahead: float) -> Utility:
        return Utility.point(qualities.mean() + math.sqrt(qualities.var() / self.region))


@dataclass(frozen=True)
class GrowthBounds:
    """An interval: the best so far, and where the slope of the last `window` pulls leads.

    The upper end holds as long as returns diminish.
    """

    window: int = 3

    def __post_init__(self) -> None:
        require(self.window >= 1, "window", self.window, "at least 1")

    def __call__(self, qualities: Array, ahead: float) -> Utility:
        best = float(qualities.max())
        if len(qualities) <= self.window:
            return Utility(best, best, math.inf)
        slope = (best - qualities[: -self.window].max()) / self.window
        return Utility(best, best, best + float(slope) * ahead)


@dataclass(frozen=True)
class Extrapolation:
    """Fits a + b arctan(c t) to the best so far, and reads it off at the end of the budget."""

    def __call__(self, qualities: Array, ahead: float) -> Utility:
        curve, pulls = np.maximum.accumulate(qualities), len(qualities)
        if pulls < 3 or curve[0] == curve[-1]:
            return Utility.point(curve[-1])
        rates = np.geomspace(0.3 / pulls, 10, 32)[:, None]
        shapes = np.arctan(rates * np.append(np.arange(1, pulls + 1), pulls + ahead))
        seen = shapes[:, :-1] - shapes[:, :-1].mean(axis=1, keepdims=True)
        heights = seen @ curve / (seen**2).sum(axis=1)
        fit = np.argmax(heights * (seen @ curve))  # the most variance explained
        end = curve[-1] + heights[fit] * (shapes[fit, -1] - shapes[fit, -2])
        return Utility(float(end), float(curve[-1]), float(end))
