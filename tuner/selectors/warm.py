"""Mechanism W: start from the best solutions so far."""

from dataclasses import dataclass

from numpy.random import Generator

from simho_metaheuristics.core.errors import InputError, require
from simho_metaheuristics.core.protocols import Evaluated, Solution
from tuner.core.attempt import Attempt
from tuner.core.draft import Draft, Points
from tuner.core.history import History
from tuner.core.scope import Scope
from tuner.selectors.incremental import IncrementalSelector, Notable


@dataclass
class WarmStart(IncrementalSelector):
    """A run begins with the `elites` best distinct solutions of all runs, and the heuristic draws
    the rest of its population. With probability `cold` it begins without them."""

    elites: int = 3
    cold: float = 0.0
    decides = ("start",)

    def __post_init__(self) -> None:
        require(1 <= self.elites <= 1000, "elites", self.elites, "1 to 1,000")
        require(0 <= self.cold < 1, "cold", self.cold, "a probability from 0 to below 1")

    def check(self, scope: Scope) -> None:
        if scope.subject is None or scope.info.whole_runs:
            raise InputError("it reuses solutions, which needs one problem that stays the same")

    def begin(self, scope: Scope) -> None:
        self._attempts = Notable(self.elites, 0)
        self._elites: dict[int, list[Evaluated]] = {}

    def read(self, attempt: Attempt) -> None:
        self._attempts.add(attempt)

    def __call__(self, draft: Draft, history: History, rng: Generator) -> Draft:
        if draft.init is not None:
            return draft
        self.catch_up(history)
        if rng.random() < self.cold or not (best := self._best(history)):
            return draft.fill(Draft(why="a cold start"))
        return draft.fill(Draft(init=Points(best), why=f"from the {len(best)} best so far"))

    def _best(self, history: History) -> list[Solution]:
        self._elites = {
            attempt.number: self._elites.get(attempt.number) or list(history.elite(attempt))
            for attempt in self._attempts.best
        }
        pool = sorted((e for elite in self._elites.values() for e in elite), key=lambda e: e.cost)
        distance, best = history.scope.problem.domain.distance, list[Solution]()
        for solution, _ in pool:
            if len(best) < self.elites and all(distance(solution, other) for other in best):
                best.append(solution)
        return best
