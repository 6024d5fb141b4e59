"""A heuristic for boxes, put to work on a mixed space."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from simho_metaheuristics.core.domains import Box
from simho_metaheuristics.core.protocols import Evaluated, Heuristic, Problem, Run, Solution
from simho_metaheuristics.core.search import evaluate
from simho_metaheuristics.core.space import Params, Space

REPAIRS = 50


class UnitCube:
    """A mixed problem as a box, with one axis for each parameter that can vary."""

    traits = frozenset({"box", "unit_cube"})

    def __init__(self, problem: Any, initial: Sequence[Params] = ()) -> None:
        self._problem, self.name = problem, problem.name
        self.space: Space = problem.domain
        self.size = max(self.space.size, 1)
        self.domain = Box(np.zeros(self.size), np.ones(self.size))
        for shared in ("constrained", "noisy", "parallel", "width"):
            if hasattr(problem, shared):
                setattr(self, shared, getattr(problem, shared))
        self.initial = [self.encode(params) for params in initial]
        # The way there and back is not exact for floats.
        self._exact = {u.tobytes(): dict(p) for u, p in zip(self.initial, initial, strict=True)}

    def cost(self, x: NDArray[np.float64]) -> float:
        return self._problem.cost(self.decode(x))

    def costs(self, batch: Sequence[NDArray[np.float64]]) -> Any:
        return evaluate(self._problem, [self.decode(x) for x in batch])

    def snap(self, x: NDArray[np.float64]) -> NDArray[np.float64]:
        """The same point for all that stand for one configuration."""
        return self.encode(self.decode(x))

    def encode(self, params: Params) -> NDArray[np.float64]:
        return self.space.to_unit(params) if self.space.size else np.full(1, 0.5)

    def decode(self, x: NDArray[np.float64]) -> Params:
        """A forbidden point stands for an allowed one, with as few axes redrawn as will do."""
        space, key = self.space, x.tobytes()
        if key in self._exact:
            return self._exact[key]
        if space.allows(params := space.from_unit(x[: space.size])):
            return params
        rng = np.random.default_rng(zlib.crc32(key))
        for repair in range(REPAIRS):
            redrawn = rng.permutation(space.size) <= repair // 10
            unit = np.where(redrawn, rng.random(space.size), x)
            if space.allows(params := space.from_unit(unit)):
                return params
        return space.sample(rng)


@dataclass(frozen=True)
class OnUnitCube:
    heuristic: Heuristic

    def start(self, problem: Problem, initial: Sequence[Solution], rng: Generator) -> Any:
        cube = UnitCube(problem, initial)
        return _Decoded(self.heuristic.start(cube, cube.initial, rng), cube)

    def check(self, problem: Problem) -> None:
        getattr(self.heuristic, "check", lambda _: None)(UnitCube(problem))

    def length(self, problem: Problem) -> int | None:
        return getattr(self.heuristic, "length", lambda _: None)(UnitCube(problem))


class _Decoded:
    def __init__(self, run: Run, cube: UnitCube) -> None:
        self._run, self._cube = run, cube

    def elite(self) -> Sequence[Evaluated]:
        return [Evaluated(self._cube.decode(x), cost) for x, cost in self._run.elite()]

    def __getattr__(self, name: str) -> Any:
        return getattr(self._run, name)
