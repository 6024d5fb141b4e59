"""Everything that the attempts of a study have shown."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from simho_metaheuristics.core.protocols import Evaluated, Solution
from tuner.core.attempt import Attempt
from tuner.core.scope import Scope


class History:
    """Only the runtime changes it, and never during a decision."""

    def __init__(
        self, scope: Scope, payload: Callable[[int, str], Any], clock: Callable[[], float]
    ) -> None:
        self.scope = scope
        self.attempts: list[Attempt] = []
        """All of them, by number."""
        self.finished: list[Attempt] = []
        """In the order in which this worker saw them finish. Only appended to, so that a
        selector can remember how far it has read."""
        self.running: dict[int, Attempt] = {}
        self.awaiting_retry: dict[int, Attempt] = {}
        self.slots: dict[str, Attempt] = {}
        self.best: Attempt | None = None
        """The attempt with the least finite cost, in whatever state."""
        self.successes = 0
        self.counted = 0
        """Attempts as `budget.attempts` counts them."""
        self.spent = 0
        self.reserved = 0
        self.seconds = 0.0
        """Of the study, at the time of this decision. `clock()` goes on counting."""
        self.clock = clock
        self.seat = 0
        """Differs between the workers that are alive."""
        self.conclusion: str | None = None
        self.payload = payload
        """Reads what an attempt stored, by its number and a name. None if there is nothing."""

    def elite(self, attempt: Attempt) -> Sequence[Evaluated]:
        """Its best solutions, best first. Read from storage on each call."""
        return [Evaluated(*pair) for pair in self.payload(attempt.number, "elite") or ()]

    def points(self, attempt: Attempt) -> Sequence[Solution]:
        """The points that its run was started from. Read from storage on each call."""
        first = self.attempts[attempt.run]
        return self.payload(first.number, "points") if first.init == "points" else ()

    def put(self, attempt: Attempt) -> None:
        """Add the next attempt, or the news of a running one."""
        number = attempt.number
        if number == len(self.attempts):
            self.attempts.append(attempt)
        elif number in self.running:
            self.attempts[number] = attempt
        else:
            return
        self.running.pop(number, None)
        if attempt.state == "running":
            self.running[number] = attempt
        elif attempt.finished:
            self.finished.append(attempt)
            self.successes += attempt.succeeded
            self.conclusion = self.conclusion or attempt.details.get("conclusion")
        else:
            self.awaiting_retry[number] = attempt
        if attempt.retries is not None:
            self.awaiting_retry.pop(attempt.retries, None)
        self._note_slot(attempt)
        self._note_cost(attempt)

    def _note_slot(self, attempt: Attempt) -> None:
        if attempt.slot is None:
            return
        if not attempt.unfinished:
            self.slots[attempt.slot] = attempt
        elif self.slots.get(attempt.slot, attempt).number == attempt.number:
            self.slots.pop(attempt.slot, None)

    def _note_cost(self, attempt: Attempt) -> None:
        best = (self.best.cost, self.best.number) if self.best else (math.inf, -1)
        if (attempt.cost, attempt.number) <= best:
            self.best = attempt
