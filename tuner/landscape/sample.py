"""Evaluated points, and the statistics that several groups of features share."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from simho_metaheuristics.core.arrays import Array
from simho_metaheuristics.core.domains import Box
from simho_metaheuristics.core.errors import InputError, require

Features: TypeAlias = dict[str, float]
"""NaN stands for a feature that is not defined on this input."""

MIN_POINTS, MAX_POINTS, MAX_AXES = 4, 50_000, 1000
MAX_VALUE = 1e150
"""Squares of larger numbers overflow."""


@dataclass(frozen=True, eq=False)
class Sample:
    x: Array
    y: Array
    """Finite, and minimized."""
    calls: NDArray[np.int64]
    """Each point's place among all that were evaluated, from 0."""
    box: Box
    seed: int = 0

    @classmethod
    def of(cls, x: ArrayLike, y: ArrayLike, bounds: Any = None, seed: int = 0) -> "Sample":
        """Points whose evaluation failed are left out. The default box is the points' own."""
        points, costs = _numbers(x, "X"), _numbers(y, "y")
        points = points[:, None] if points.ndim == 1 else points
        costs = costs[:, 0] if costs.shape[1:] == (1,) else costs
        if points.ndim != 2 or costs.shape != points.shape[:1]:
            shapes = f"X has the shape {points.shape} and y {costs.shape}"
            raise InputError(f"{shapes}: expected one row of X for each value of y")
        if not 0 < points.shape[1] <= MAX_AXES:
            raise InputError(f"X has {points.shape[1]:,} columns: expected 1 to {MAX_AXES:,}")
        if len(bad := np.flatnonzero(~(np.abs(points) < MAX_VALUE).all(axis=1))):
            raise InputError(f"point {bad[0] + 1} has a missing or infinite coordinate")
        usable = np.abs(costs) < MAX_VALUE
        if not MIN_POINTS <= (count := int(usable.sum())) <= MAX_POINTS:
            raise InputError(
                f"{count:,} points have a finite value: expected {MIN_POINTS} to {MAX_POINTS:,}"
            )
        return cls(
            points[usable], costs[usable], np.flatnonzero(usable), _box(points, bounds), seed
        )

    @property
    def size(self) -> int:
        return len(self.y)

    @property
    def axes(self) -> int:
        return int(self.x.shape[1])

    @cached_property
    def unit(self) -> Array:
        return self.box.to_unit(self.x)

    def rng(self) -> np.random.Generator:
        """A new one for each group, so that no group's features depend on which others run."""
        return np.random.default_rng(self.seed)


def standardized(values: Array) -> Array:
    """Each column with mean 0 and deviation 1; a constant one is 0."""
    varies = np.ptp(values, axis=0) > 0
    return (values - values.mean(axis=0)) * varies / np.where(varies, values.std(axis=0), 1)


def normalized(values: Array) -> Array:
    """Each column from 0 to 1; a constant one is 0."""
    span = np.ptp(values, axis=0)
    return (values - values.min(axis=0)) / np.where(span > 0, span, 1)


def ratio(above: float, below: float) -> float:
    return above / below if below else math.nan


def mean(values: NDArray[Any]) -> float:
    return float(values.mean()) if values.size else math.nan


def deviation(values: NDArray[Any]) -> float:
    return float(values.std(ddof=1)) if values.size > 1 else math.nan


def correlation(a: NDArray[Any], b: NDArray[Any]) -> float:
    defined = len(a) > 1 and np.ptp(a) > 0 and np.ptp(b) > 0
    return float((standardized(a) * standardized(b)).mean()) if defined else math.nan


def summary(prefix: str, values: NDArray[Any], median: str = "median") -> Features:
    quantiles = np.quantile(values, [0, 0.25, 0.5, 0.75, 1]) if values.size else [math.nan] * 5
    found = dict(zip(("min", "lq", median, "uq", "max"), quantiles, strict=True))
    found |= {"mean": mean(values), "sd": deviation(values)}
    return {f"{prefix}.{name}": value for name, value in found.items()}


def _numbers(values: ArrayLike, name: str) -> Array:
    try:
        return np.array(values, dtype=float, order="C")
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} is no table of numbers: {error}") from None


def _box(points: Array, bounds: Any) -> Box:
    if bounds is None:
        return Box(points.min(axis=0), points.max(axis=0))
    pairs, axes = _numbers(bounds, "bounds"), points.shape[1]
    allowed = f"one pair (low, high), or one for each of the {axes} axes, around all points"
    require(pairs.shape in ((2,), (1, 2), (axes, 2)), "bounds", bounds, allowed)
    low, high = np.broadcast_to(pairs, (axes, 2)).T
    inside = ((low <= points) & (points <= high)).all()
    require(inside and np.isfinite(pairs).all(), "bounds", bounds, allowed)
    return Box(low, high)
