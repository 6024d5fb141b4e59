"""Coordinate search: a global line search along each axis in turn."""

import bisect
import math
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from simho_metaheuristics.core.errors import require
from simho_metaheuristics.core.protocols import Problem
from simho_metaheuristics.heuristics.continuous.frame import (
    RESOLUTION,
    Frame,
    FromPoint,
    Indices,
    Steps,
    Vector,
    gains,
    require_at_most,
)

NARROWEST = 1e-12
GOLDEN = 0.382


@dataclass(frozen=True)
class CoordinateSearch(FromPoint):
    """Brent-STEP (Baudiš and Pošík 2015), with the axes interleaved.

    What is known of an axis is kept while the others move, which is right if the cost is a sum
    over the axes. Where that proves wrong, it is forgotten.
    """

    patience: int = 60
    """It ends after so many sweeps without a gain."""
    separable: bool = False
    """Whether to end as soon as the cost proves not to be a sum over the axes."""

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.patience >= 1, "patience", self.patience, "at least 1")

    def check(self, problem: Problem) -> None:
        require_at_most(2000, problem, "coordinate_search")

    def steps(self, frame: Frame, point: Vector, cost: float, rng: Generator) -> Steps[None]:
        if self.separable and not (yield from _seems_separable(frame, point, cost, rng)):
            return
        lines = [_Line(*axis, self.step) for axis in zip(frame.low, frame.high, point, strict=True)]
        idle = 0
        while idle < self.patience:
            places = np.array([line.propose() for line in lines])
            rises = np.array((yield np.where(np.eye(frame.size, dtype=bool), places, point))) - cost
            for line, place, rise in zip(lines, places.tolist(), rises.tolist(), strict=True):
                line.add(place, rise)
            better, before = rises < 0, cost
            if better.any():
                best = int(rises.argmin())
                moved, expected = np.where(better, places, point), rises[better].sum()
                [found] = (yield moved[None]) if better.sum() > 1 else [cost + expected]
                if found > cost + rises[best]:
                    moved, found = point.copy(), cost + rises[best]
                    moved[best] = places[best]
                additive = abs(found - cost - expected) <= 1e-3 * -expected + 1e-12 * abs(cost)
                if self.separable and not additive:
                    return
                for line, place in zip(lines, moved.tolist(), strict=True):
                    line.move(place, additive)
                point, cost = moved, found
            idle = 0 if gains(cost, before) else idle + 1


def _seems_separable(frame: Frame, point: Vector, cost: float, rng: Generator) -> Steps[bool]:
    """Move one half of the axes, then the other, then both. The effects should add up."""
    other = frame.mirror(point + rng.uniform(-0.25, 0.25, frame.size))
    half = rng.permutation(frame.size) % 2 == 0
    costs = yield np.array([np.where(half, other, point), np.where(half, point, other), other])
    first, second, both = (found - cost for found in costs)
    error, scale = abs(first + second - both), abs(first) + abs(second)
    return error <= 1e-9 * scale + 10 * RESOLUTION * abs(cost) < math.inf and scale > 0


class _Line:
    """The costs along one axis, relative to the current point."""

    def __init__(self, low: float, high: float, place: float, step: float) -> None:
        self._low, self._high, self._step = float(low), float(high), step
        self._here, self._turn = float(place), 0
        self._places, self._rises = [self._here], [0.0]

    def add(self, place: float, rise: float) -> None:
        if place not in self._places:
            index = bisect.bisect(self._places, place)
            self._places.insert(index, place)
            self._rises.insert(index, rise)

    def move(self, place: float, keep: bool) -> None:
        if keep:
            level = self._rises[self._places.index(place)]
            self._rises = [rise - level for rise in self._rises]
        else:
            self._step = max(abs(place - self._here), self._step / 2, NARROWEST)
            self._places, self._rises = [place], [0.0]
        self._here = place

    def propose(self) -> float:
        self._turn += 1
        places, here = self._places, self._here
        if here == places[-1] < self._high:
            return min(here + max(self._step, 2 * (here - places[0])), self._high)
        if here == places[0] > self._low:
            return max(here - max(self._step, 2 * (places[-1] - here)), self._low)
        x, y = np.array(places), np.array(self._rises)
        finite = np.isfinite(y)
        y[~finite] = 2 * y[finite].max()
        dips = np.flatnonzero((y[1:-1] < y[:-2]) & (y[1:-1] <= y[2:])) + 1
        explores = self._turn % (4 if len(dips) > 1 else 8) == 0
        promising = self._by_parabola(x, y, dips) if len(dips) and not explores else None
        return self._easiest(x, y) if promising is None else promising

    def _by_parabola(self, x: Vector, y: Vector, dips: Indices) -> float | None:
        """The vertex in the bracket that promises most, if any promises a gain."""
        left, right = x[dips] - x[dips - 1], x[dips + 1] - x[dips]
        down, up = (y[dips] - y[dips - 1]) / left, (y[dips + 1] - y[dips]) / right
        curvature = (up - down) / (left + right)
        shift = -(down + curvature * left) / (2 * curvature)
        promise = np.where(left + right > NARROWEST, y[dips] - curvature * shift**2, math.inf)
        best = int(promise.argmin())
        if promise[best] >= -RESOLUTION * np.median(y):
            return None
        near, far = sorted((-left[best], right[best]), key=abs)
        if abs(shift[best]) < 1e-3 * abs(near) or (abs(far) > 30 * abs(near) and self._turn % 2):
            return float(x[dips[best]] + math.copysign(GOLDEN * math.sqrt(abs(near * far)), far))
        return float(x[dips[best]] + shift[best])

    def _easiest(self, x: Vector, y: Vector) -> float:
        """The middle of the interval that needs the least curvature to hide a better point."""
        if x[0] > self._low:
            return self._low
        if x[-1] < self._high:
            return self._high
        roots = np.sqrt(np.maximum(y, 0) + 1e-3 * (np.median(y) if np.median(y) > 0 else 1))
        best = int(((roots[:-1] + roots[1:]) / np.diff(x)).argmin())
        return float(x[best] + x[best + 1]) / 2
