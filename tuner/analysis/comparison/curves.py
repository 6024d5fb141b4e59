"""Independent runs of methods on instances: what a comparison is made from."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from simho_metaheuristics.core.arrays import Array
from tuner.analysis.report.page import Numbers

COCO_TARGETS = np.logspace(2, -8, 51)
"""Regrets on BBOB. Below the last, a function counts as solved."""


@dataclass(frozen=True)
class Curve:
    """The best so far of one run, minimized. It keeps each value until its next call."""

    calls: Array
    values: Array
    final: float
    """Its last value, unless its answer was measured again. Infinite if it failed."""

    @classmethod
    def of(cls, calls: Numbers, values: Numbers, final: float | None = None) -> "Curve":
        """From ascending calls. Those without a finite value are left out."""
        x, y = np.asarray(calls, float), np.asarray(values, float)
        x, y = x[np.isfinite(y)], y[np.isfinite(y)]
        return cls(x, y, final if final is not None else float(y[-1]) if len(y) else math.inf)

    def at(self, calls: Numbers) -> Array:
        return np.append(np.inf, self.values)[np.searchsorted(self.calls, calls, "right")]

    def until(self, last: float) -> "Curve":
        kept = self.calls <= last
        return self if kept.all() else Curve.of(self.calls[kept], self.values[kept])


@dataclass
class Runs:
    value: str
    """What is measured, such as rpd, regret or cost."""
    unit: str = "calls"
    maximize: bool = False
    stepwise: bool = False
    """Whether the curves list only their changes, rather than every call that was logged."""
    usual_targets: Array | None = None
    """Those of the benchmark, if it has any."""
    curves: dict[str, dict[str, list[Curve]]] = field(default_factory=dict)
    """By instance and method."""
    notes: list[str] = field(default_factory=list)

    def add(self, instance: str, method: str, curve: Curve) -> None:
        self.curves.setdefault(instance, {}).setdefault(method, []).append(curve)

    @property
    def sign(self) -> int:
        return -1 if self.maximize else 1

    @property
    def methods(self) -> list[str]:
        return list(dict.fromkeys(name for methods in self.curves.values() for name in methods))


def mean_curve(curves: Sequence[Curve], calls: Array) -> Array:
    """Infinite until every run has a value."""
    return np.asarray(sum(curve.at(calls) for curve in curves)) / len(curves)


def areas(curves: Sequence[Curve], grid: Array) -> Array:
    """By the trapezoid rule on the grid, in time that grows with the curves' own points."""
    halves = np.diff(grid) / 2
    weight_before = np.append(0, np.cumsum(np.append(halves, 0) + np.append(0, halves)))

    def area(curve: Curve) -> float:
        edges = np.append(np.searchsorted(grid, curve.calls), len(grid))
        return math.inf if edges[0] else float(curve.values @ np.diff(weight_before[edges]))

    return np.array([area(curve) for curve in curves])


def spaced(first: float, last: float, count: int, whole: bool = True) -> Array:
    """Points that are dense enough on a linear axis and on a logarithmic one."""
    points = np.linspace(first, last, count)
    if first > 0:
        points = np.append(points, np.geomspace(first, last, count))
    return np.unique(np.clip(points.round() if whole else points, first, last))
