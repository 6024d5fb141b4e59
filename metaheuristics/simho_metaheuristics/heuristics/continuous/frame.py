"""The coordinates in which these heuristics work, whatever the box's units."""

import math
from collections.abc import Generator as Coroutine
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeAlias, TypeVar

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from simho_metaheuristics.core.costs import Constrained
from simho_metaheuristics.core.domains import Box
from simho_metaheuristics.core.errors import require
from simho_metaheuristics.core.protocols import Problem, Run, Solution
from simho_metaheuristics.core.search import Search, SearchRun

T = TypeVar("T")
Vector: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]
Steps: TypeAlias = Coroutine[Vector, list[float], T]
"""Yields matrices with one point of the frame in each row, and is sent their costs."""

RESOLUTION = 1e-14
"""Costs that differ by less than this share of their size are rounding errors apart."""
MARGIN = 1e-10
"""Methods that close in on a constraint from outside aim this far inside it."""


class Frame:
    """The free axes of a box, each scaled to length 1.

    Zero stays at zero where the box holds it, so that small values keep their precision.
    """

    def __init__(self, box: Box) -> None:
        self.box, self.free = box, box.high > box.low
        self._origin, self._width = np.clip(0.0, box.low, box.high), box.high - box.low
        self.low, self.high = self.inside(box.low), self.inside(box.high)
        self.size = len(self.low)
        self.grain = np.spacing(np.abs(self._origin))[self.free] / self._width[self.free]
        """The least step that changes a value, where the box lies far from zero."""

    def inside(self, x: Solution) -> Vector:
        return (x - self._origin)[self.free] / self._width[self.free]

    def outside(self, points: Vector) -> Vector:
        if self.size < len(self.free):
            points, free = np.zeros((len(points), len(self.free))), points
            points[:, self.free] = free
        moved = points * self._width + self._origin
        return np.fmin(np.fmax(moved, self.box.low), self.box.high)

    def clip(self, points: Vector) -> Vector:
        return np.fmin(np.fmax(points, self.low), self.high)

    def mirror(self, points: Vector) -> Vector:
        mirrored = self.high - np.abs((points - self.low) % 2 - 1)
        return np.where((points < self.low) | (points > self.high), mirrored, points)

    def inwards(self, point: Vector, step: float | Vector) -> Vector:
        """A step along each axis, signed so that it stays inside."""
        return np.where(point + step <= self.high, step, -step)


@dataclass(frozen=True)
class FromPoint:
    """A heuristic that sets out from the best initial point, or else from a random one."""

    step: float = 0.2
    """The length of its first steps, as a share of each axis."""

    def __post_init__(self) -> None:
        require(0 < self.step <= 0.5, "step", self.step, "a share of the box above 0, up to 0.5")

    def steps(self, frame: Frame, point: Vector, cost: float, rng: Generator) -> Steps[object]:
        raise NotImplementedError

    def moves(self, frame: Frame, point: Vector, cost: float, rng: Generator) -> Search:
        """Its steps, as points of the box."""
        steps = self.steps(frame, point, cost, rng)
        with suppress(StopIteration):
            batch = next(steps)
            while True:
                batch = steps.send((yield list(frame.outside(batch))))

    def start(self, problem: Problem, initial: Sequence[Solution], rng: Generator) -> Run:
        assert isinstance(problem.domain, Box)
        return SearchRun(problem, self._search(problem.domain, initial, rng))

    def _search(self, box: Box, initial: Sequence[Solution], rng: Generator) -> Search:
        points = list(initial) or [box.sample(rng)]
        while min(costs := (yield points)) == math.inf:
            points = [box.sample(rng)]
        frame, best = Frame(box), int(np.argmin(costs))
        if frame.size:
            yield from self.moves(frame, frame.inside(points[best]), costs[best], rng)


def gains(cost: float, before: float) -> bool:
    return cost < before - RESOLUTION * abs(before)


def parts(cost: float) -> tuple[float, ...]:
    """The objective, and then the constraints if there are any."""
    return (cost.objective, *cost.constraints) if isinstance(cost, Constrained) else (cost,)


def is_flat(costs: Sequence[float]) -> bool:
    least = min(costs)
    return max(costs) - least <= RESOLUTION * abs(least) < math.inf


def require_at_most(limit: int, problem: Problem, name: str) -> None:
    """For methods whose time or memory grows with a high power of the dimension."""
    assert isinstance(problem.domain, Box)
    size = problem.domain.size
    require(size <= limit, "heuristic", name, f"one for {size} dimensions; it takes up to {limit}")
