"""The goal of `simho run`: one configuration on several seeds, one attempt each."""

from dataclasses import dataclass
from statistics import fmean
from typing import Any

from numpy.random import Generator

from simho_metaheuristics.core.protocols import Run, details_of
from tuner.core.attempt import Attempt
from tuner.core.draft import Draft
from tuner.core.history import History
from tuner.core.protocols import Exhausted, NothingSucceededError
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
                return draft.fill(slot=_slot(index))
        raise Exhausted


@dataclass(frozen=True)
class Repeat(Solve):
    def starting_point(self, history: History) -> Any:
        return getattr(self.scope.problem, "start", None)

    def start(self, origin: Attempt, history: History) -> Any:
        return _Inconclusive(super().start(origin, history))

    def answer(self, history: History) -> dict[str, Any]:
        held = [history.slots.get(_slot(index)) for index in range(self.budget.attempts or 0)]
        attempts = [attempt for attempt in held if attempt and attempt.succeeded]
        if not attempts:
            raise NothingSucceededError.of(history)
        scores = [attempt.details.get("objective", attempt.score) for attempt in attempts]
        low, high = interval(scores)
        infeasible = sum(max(a.details.get("constraints") or [0]) > 0 for a in attempts)
        figures = {"scores": scores, "mean": fmean(scores), "low": low, "high": high}
        best = min(attempts, key=lambda attempt: attempt.cost)
        return figures | {"infeasible_runs": infeasible} | self.describe(best, history)


class _Inconclusive:
    """A run that proves its solution optimal must not end the study: every seed owes a score."""

    def __init__(self, run: Run) -> None:
        self._run = run

    def details(self) -> dict[str, Any]:
        details = details_of(self._run)
        return {key: value for key, value in details.items() if key != "conclusion"}

    def __getattr__(self, name: str) -> Any:
        return getattr(self._run, name)


def _slot(index: int) -> str:
    return f"seed:{index}"
