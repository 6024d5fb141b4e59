"""A heuristic that steers a walk, and its run on a problem with delta moves."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np
from numpy.random import Generator

from simho_metaheuristics.core.jit import as_record
from simho_metaheuristics.core.protocols import (
    Checkpoint,
    Evaluated,
    Findings,
    Progress,
    Run,
    SizesPopulation,
    Solution,
)
from simho_metaheuristics.core.search import SearchRun
from simho_metaheuristics.problems.bpp.problem import BinPacking
from simho_metaheuristics.problems.tsp.static import TSP
from simho_metaheuristics.walks.black_box import BlackBoxWalk
from simho_metaheuristics.walks.protocols import CompiledWalk

USUAL_LENGTH = 10_000


class WalkHeuristic:
    """The base of frozen dataclasses whose fields are numbers."""

    steer: ClassVar[Callable[..., None]]
    """A kernel that takes the walk, the parameters, the memory and then the tables."""
    memory: ClassVar[type]
    """A dataclass of the numbers that the kernel changes."""

    def tables(self, problem: Any) -> tuple[Any, ...]:
        """The arrays, or named tuples of arrays, that the kernel changes."""
        return ()

    def check(self, problem: Any) -> None:
        """Refuse a problem that is too large."""

    def length(self, problem: Any) -> int | None:
        """None on a black box, where nobody knows what an evaluation takes."""
        return USUAL_LENGTH if has_delta_moves(problem) else None

    def start(self, problem: Any, initial: Sequence[Solution], rng: Generator) -> Run:
        self.check(problem)
        params: Any = self
        if isinstance(self, SizesPopulation) and self.population is None:
            params = replace(params, population=self.usual_population(problem))
        steer, memory, tables = type(params).steer, self.memory(), params.tables(problem)
        if has_delta_moves(problem):
            run = PackingRun if isinstance(problem, BinPacking) else CompiledRun
            return run(problem, problem.walk(initial, rng), steer, params, memory, tables)
        walk = BlackBoxWalk(problem.domain, rng)
        search = walk.search(initial, lambda: steer.py_func(walk, params, memory, *tables))
        return SearchRun(problem, search)


def has_delta_moves(problem: Any) -> bool:
    return isinstance(problem, TSP | BinPacking)


class CompiledRun(Run):
    """Counts moves, of which the problem says how many make an evaluation.

    An action is never cut short. What it overdraws is taken from the next slice.
    """

    def __init__(
        self,
        problem: Any,
        walk: CompiledWalk,
        steer: Callable[..., None],
        params: Any,
        memory: Any,
        tables: Sequence[Any],
    ) -> None:
        self._problem, self._walk, self._steer = problem, walk, steer
        params, memory = as_record(params), as_record(memory)
        self._arguments = (walk, params, memory, *tables)
        records = (walk.now.base.view(np.uint8), memory.base.view(np.uint8))
        arrays = (a for table in tables for a in (table if isinstance(table, tuple) else [table]))
        self._state = (*records, *walk.changing(), *arrays)
        self._evaluations = 0

    def advance(self, evaluations: int) -> Progress:
        self._evaluations += evaluations
        self._walk.now["allowed"] = min(
            self._evaluations * self._problem.moves_per_evaluation, 2**62
        )
        self._steer(*self._arguments)
        elite = self.elite()
        return Progress(self._evaluations, elite[0].cost if elite else math.inf)

    def elite(self) -> Sequence[Evaluated]:
        if not self._evaluations:
            return []
        # Measured anew, as a sum of changes collects rounding errors.
        solution = self._walk.best_solution()
        return [Evaluated(solution, self._problem.cost(solution))]

    def checkpoint(self) -> Checkpoint:
        return {"state": [array.copy() for array in self._state], "evaluations": self._evaluations}

    def restore(self, checkpoint: Checkpoint) -> None:
        for array, saved in zip(self._state, checkpoint["state"], strict=True):
            np.copyto(array, saved)
        self._evaluations = checkpoint["evaluations"]


class PackingRun(CompiledRun):
    """Ends at the problem's lower bound."""

    def advance(self, evaluations: int) -> Progress:
        progress = super().advance(evaluations)
        if progress.score > self._problem.lower_bound:
            return progress
        self._evaluations = int(self._walk.now["begun"]) // self._problem.moves_per_evaluation + 1
        return Progress(self._evaluations, progress.score, True)

    def findings(self) -> Findings:
        if not self._evaluations:
            return Findings()
        now = self._walk.now
        return self._problem.findings(int(now["best_used"]), int(now["placements"]))
