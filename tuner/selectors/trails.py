"""Where runs began and where they ended, in the unit cube."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from simho_metaheuristics.core.arrays import Array
from simho_metaheuristics.core.errors import InputError
from simho_metaheuristics.core.space import Space
from tuner.core.attempt import Attempt
from tuner.core.draft import Draft, Points
from tuner.core.history import History
from tuner.core.scope import Scope
from tuner.selectors.incremental import IncrementalSelector, Notable, outcome

BEST, LATEST = 16, 240


@dataclass(frozen=True)
class Trails:
    """One row for each run that has a result, oldest first. A failed run ends at its start."""

    starts: Array
    ends: Array
    costs: Array
    pending: Array
    """The starts of the attempts that are running."""


class Starter(IncrementalSelector):
    """A selector that chooses a point of a box or a mixed space to start from."""

    decides = ("start",)

    def choose(self, trails: Trails, rng: Generator) -> tuple[Array, str]:
        """A point of the unit cube, and why."""
        raise NotImplementedError

    def check(self, scope: Scope) -> None:
        if scope.subject is None or not scope.problem.traits & {"box", "mixed"}:
            raise InputError("it places starts by their distances, in a box or a mixed space only")

    def begin(self, scope: Scope) -> None:
        self._domain: Any = scope.problem.domain
        self._attempts = Notable(BEST, LATEST)
        self._located: dict[int, tuple[Array, Array] | None] = {}

    def read(self, attempt: Attempt) -> None:
        self._attempts.add(attempt)

    def __call__(self, draft: Draft, history: History, rng: Generator) -> Draft:
        self.catch_up(history)
        domain = self._domain
        if draft.init is not None or not domain.size:
            return draft
        trails = self._trails(history)
        if np.isfinite(trails.costs).any():
            unit, why = self.choose(trails, rng)
            start = domain.from_unit(unit)
            if not isinstance(domain, Space) or domain.allows(start):
                return draft.fill(Draft(init=Points([start]), why=why))
        return draft.fill(Draft(init=Points([domain.sample(rng)]), why="a random start"))

    def _trails(self, history: History) -> Trails:
        known, size = self._located, self._domain.size
        runs = {attempt.run: attempt for attempt in self._attempts.attempts()}.values()
        self._located = {
            a.number: known[a.number] if a.number in known else self._locate(a, history)
            for a in runs
        }
        rows = [(*ends, outcome(a)) for a in runs if (ends := self._located[a.number])]
        running = [history.points(attempt)[:1] for attempt in history.running.values()]
        pending = [self._domain.to_unit(point) for points in running for point in points]
        return Trails(
            np.reshape([row[0] for row in rows], (-1, size)),
            np.reshape([row[1] for row in rows], (-1, size)),
            np.array([row[2] for row in rows]),
            np.reshape(pending, (-1, size)),
        )

    def _locate(self, attempt: Attempt, history: History) -> tuple[Array, Array] | None:
        points = [*history.points(attempt)[:1], *(x for x, _ in history.elite(attempt)[:1])]
        units = [self._domain.to_unit(point) for point in points]
        return (units[0], units[-1]) if units else None
