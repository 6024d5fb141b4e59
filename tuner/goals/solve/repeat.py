"""The goal of `simho run`: one configuration on several seeds, one attempt each."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from statistics import fmean

from numpy.random import Generator

from simho_metaheuristics.core.protocols import Solution
from tuner.core.description import Command
from tuner.core.draft import Draft
from tuner.core.history import History
from tuner.core.protocols import Exhausted, NothingSucceededError, Stage
from tuner.core.results import RunResult, rpd
from tuner.goals.solve.goal import Solve
from tuner.stats.intervals import interval


class EachSeed:
    """A run's seed follows from its slot, so all configurations meet the same seeds."""

    def __init__(self, repeats: int) -> None:
        self._repeats, self._first_open = repeats, 0

    def __call__(self, draft: Draft, history: History, rng: Generator) -> Draft:
        for index in range(self._first_open, self._repeats):
            if _slot(index) not in history.slots:
                self._first_open = index
                return draft.fill(Draft(slot=_slot(index), repetition=index))
        raise Exhausted


@dataclass(frozen=True)
class Repeat(Solve):
    @property
    def command(self) -> Command:
        return "run"

    def stages(self, history: History) -> Iterator[Stage]:
        """Every seed owes a score, even after one has found a proven optimum."""
        yield Stage("search", self.strategy, self.scope.budget, exhaustive=True)

    def starting_point(self, history: History) -> Solution | None:
        return self.scope.info.start

    def answer(self, history: History) -> RunResult:
        held = [history.slots.get(_slot(index)) for index in range(self.budget.attempts or 0)]
        attempts = [attempt for attempt in held if attempt and attempt.succeeded]
        if not attempts:
            raise NothingSucceededError.of(history)
        objectives = self.scope.objectives
        scores = [
            a.score if a.findings.objective is None else a.findings.objective for a in attempts
        ]
        mean, (low, high) = objectives.value(fmean(scores)), objectives.interval(*interval(scores))
        best = self.describe(min(attempts, key=lambda attempt: attempt.cost), history)
        return RunResult(
            **replace(best, low=low, high=high, rpd=rpd(mean, self.scope.info.optimum)),
            scores=[objectives.value(score) for score in scores],
            mean=mean,
            infeasible_runs=sum(max(a.findings.constraints or [0]) > 0 for a in attempts),
        )


def _slot(index: int) -> str:
    return f"seed:{index}"
