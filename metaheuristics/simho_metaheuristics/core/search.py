"""A heuristic written as a generator, made into a run with exact budgets and checkpoints."""

import bisect
import math
from collections.abc import Generator, Sequence
from copy import copy
from operator import itemgetter
from typing import TypeAlias

import numpy as np

from simho_metaheuristics.core.costs import (
    Failure,
    error_of,
    findings_of,
    pack,
    unpack,
    with_metrics,
)
from simho_metaheuristics.core.info import evaluate, info_of
from simho_metaheuristics.core.protocols import (
    Checkpoint,
    Evaluated,
    Findings,
    Observer,
    Problem,
    Progress,
    Run,
    Solution,
)

Search: TypeAlias = Generator[Sequence[Solution], list[float], None]
"""Yields batches of candidates, and is sent their costs. It ends when it has converged.

A failed evaluation costs infinity. All its randomness comes from the run's generator.
"""

ELITE, NOISY_ELITE = 5, 24
MAX_FIRST_FAILURES = 20
COST = itemgetter(1)


class SearchRun(Run):
    """Restored by replaying its tape of costs, so no evaluation is paid for twice."""

    breakable = True

    def __init__(self, problem: Problem, search: Search) -> None:
        self._problem, self._info, self._search = problem, info_of(problem), search
        self._observer: Observer | None = None
        self._tape: list[float] = []
        self._batch: Sequence[Solution] | None = None
        self._batch_start = 0
        self._converged = False
        self._elite: list[Evaluated] = []
        self._elite_size = NOISY_ELITE if self._info.noisy else ELITE
        self._to_beat = math.inf
        self._sequential = self._info.parallel == 1
        self._failures, self._error = 0, ""

    def advance(self, evaluations: int) -> Progress:
        problem, tape = self._problem, self._tape
        target = len(tape) + evaluations
        while (left := target - len(tape)) > 0 and len(batch := self.pending(left)):
            if len(batch) == 1 and self._sequential:  # the short way, for local searches
                self._record(solution := batch[0], problem.cost(solution))
            else:
                for solution, cost in zip(batch, evaluate(problem, self._info, batch), strict=True):
                    self._record(solution, cost)
        score = float(self._elite[0].cost) if self._elite else math.inf
        return Progress(len(tape), score, self._converged)

    def ready(self) -> int:
        count = len(self.pending())
        return count and self._info.width(count)

    def watch(self, observer: Observer) -> None:
        self._observer = observer

    def elite(self) -> Sequence[Evaluated]:
        return list(self._elite)

    def findings(self) -> Findings:
        best = findings_of(self._elite[0].cost if self._elite else math.inf)
        return best._replace(failures=self._failures, error=self._error or None)

    def checkpoint(self) -> Checkpoint:
        return {
            "tape": pack(self._tape),
            "error": self._error,
            "elite": [copy(best.solution) for best in self._elite],
            "elite_costs": pack([best.cost for best in self._elite]),
            "metrics": self.findings().metrics,
        }

    def restore(self, checkpoint: Checkpoint) -> None:
        tape, self._error = unpack(checkpoint["tape"]), checkpoint["error"]
        observer, self._observer = self._observer, None  # it has seen these
        while (done := len(self._tape)) < len(tape):
            if not len(batch := self.pending(len(tape) - done)):
                break
            for index, solution in enumerate(batch, done):
                self._record(solution, tape[index])
        # Another machine or library may round differently, and so replay other points. The
        # run then ends with what it had, rather than credit those with the tape's costs.
        elite = list(map(Evaluated, checkpoint["elite"], unpack(checkpoint["elite_costs"])))
        pairs = zip(elite, self._elite, strict=False)
        faithful = all(np.array_equal(old.solution, new.solution) for old, new in pairs)
        if not faithful or len(self._tape) < len(tape):
            self._tape, self._elite, self._converged = tape, elite, True
        for solution, cost in self._elite[:1]:
            self._elite[0] = Evaluated(solution, with_metrics(cost, checkpoint.get("metrics", {})))
        self._observer = observer

    def pending(self, most: int = 10**9) -> Sequence[Solution]:
        """The candidates that wait for their costs. None after convergence."""
        tape, batch = self._tape, self._batch
        if not self._elite:
            # Judged at the same evaluation however the run is sliced.
            most = min(most, MAX_FIRST_FAILURES - self._failures)
            self._converged |= most <= 0
        if self._converged:
            return ()
        done = len(tape) - self._batch_start
        try:
            if batch is None:
                self._batch = batch = next(self._search)
            while done == len(batch):
                self._batch = batch = self._search.send(tape[self._batch_start :])
                self._batch_start, done = len(tape), 0
        except StopIteration:
            self._converged = True
            return ()
        return batch[done : done + most] if done or most < len(batch) else batch

    def _record(self, solution: Solution, cost: float) -> None:
        if not math.isfinite(cost):
            self._failures += 1
            self._error = self._error or error_of(cost)
            cost = cost if isinstance(cost, Failure) else math.inf
        elif cost < self._to_beat:
            self._admit(solution, cost)
        self._tape.append(cost if cost < math.inf else math.inf)
        if self._observer:
            self._observer(solution, cost)

    def _admit(self, solution: Solution, cost: float) -> None:
        elite = self._elite
        place = bisect.bisect(elite, cost, key=COST)
        if (
            place
            and elite[place - 1].cost == cost
            and np.array_equal(elite[place - 1].solution, solution)
        ):
            return
        elite.insert(place, Evaluated(copy(solution), cost))
        if len(elite) >= self._elite_size:
            del elite[self._elite_size :]
            self._to_beat = elite[-1].cost
