"""A heuristic for boxes, put to work on a mixed space."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from simho_metaheuristics.core.domains import Box
from simho_metaheuristics.core.info import ProblemInfo, evaluate, info_of
from simho_metaheuristics.core.protocols import (
    Checkpoint,
    Evaluated,
    Findings,
    Heuristic,
    Observer,
    Problem,
    Progress,
    Run,
    Solution,
    check_fit,
    length_of,
)
from simho_metaheuristics.core.space import Params, Space

REPAIRS = 50


class UnitCube:
    """A mixed problem as a box, with one axis for each parameter that can vary."""

    traits = frozenset({"box", "unit_cube"})

    def __init__(self, problem: Problem, initial: Sequence[Params] = ()) -> None:
        self._problem, self.name = problem, problem.name
        assert isinstance(problem.domain, Space)
        self.space = problem.domain
        self.size = max(self.space.size, 1)
        self.domain = Box(np.zeros(self.size), np.ones(self.size))
        self._info = info = info_of(problem)
        self.info = ProblemInfo(
            noisy=info.noisy,
            constrained=info.constrained,
            costs=self._costs,
            parallel=info.parallel,
            width=info.width,
            snap=self._snap,
        )
        self.initial = [self.encode(params) for params in initial]
        # The way there and back is not exact for floats.
        self._exact = {u.tobytes(): dict(p) for u, p in zip(self.initial, initial, strict=True)}

    def cost(self, x: NDArray[np.float64]) -> float:
        return self._problem.cost(self.decode(x))

    def _costs(self, batch: Sequence[NDArray[np.float64]]) -> Iterable[float]:
        return evaluate(self._problem, self._info, [self.decode(x) for x in batch])

    def _snap(self, x: NDArray[np.float64]) -> NDArray[np.float64]:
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

    def start(self, problem: Problem, initial: Sequence[Solution], rng: Generator) -> Run:
        cube = UnitCube(problem, initial)
        return _Decoded(self.heuristic.start(cube, cube.initial, rng), cube)

    def check(self, problem: Problem) -> None:
        check_fit(self.heuristic, UnitCube(problem))

    def length(self, problem: Problem) -> int | None:
        return length_of(self.heuristic, UnitCube(problem))


class _Decoded(Run):
    def __init__(self, run: Run, cube: UnitCube) -> None:
        self._run, self._cube, self.breakable = run, cube, run.breakable

    def elite(self) -> Sequence[Evaluated]:
        return [Evaluated(self._cube.decode(x), cost) for x, cost in self._run.elite()]

    def watch(self, observer: Observer) -> None:
        self._run.watch(lambda x, cost: observer(self._cube.decode(x), cost))

    def advance(self, evaluations: int) -> Progress:
        return self._run.advance(evaluations)

    def ready(self) -> int:
        return self._run.ready()

    def findings(self) -> Findings:
        return self._run.findings()

    def checkpoint(self) -> Checkpoint:
        return self._run.checkpoint()

    def restore(self, checkpoint: Checkpoint) -> None:
        self._run.restore(checkpoint)
