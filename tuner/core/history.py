"""Everything that the attempts of a study have shown."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, Protocol

from simho_metaheuristics.core.protocols import Evaluated, Solution
from tuner.core.attempt import Attempt
from tuner.core.rows import Block
from tuner.core.scope import Scope


class Archive(Protocol):
    """What is too large for every worker to hold, and is read from storage on request."""

    @property
    def seconds(self) -> float: ...

    def payload(self, number: int, kind: str) -> Any:
        """What an attempt stored under a name. None if there is nothing."""

    def payloads(self, kind: str) -> Mapping[int, Any]: ...

    def rows(self) -> Sequence[tuple[int, Block]]:
        """All evaluations, with the numbers of their attempts."""


class History:
    """Only the runtime changes it, and never during a decision."""

    def __init__(self, scope: Scope, archive: Archive) -> None:
        self.scope, self.archive = scope, archive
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
        """Of the study, at the time of this decision. `archive.seconds` goes on counting."""
        self.seat = 0
        """Differs between the workers that are alive."""
        self.conclusion: str | None = None

    def elite(self, attempt: Attempt) -> Sequence[Evaluated]:
        """Its best solutions, best first. Read from storage on each call."""
        return [Evaluated(*pair) for pair in self.archive.payload(attempt.number, "elite") or ()]

    def points(self, attempt: Attempt) -> Sequence[Solution]:
        """The points that its run was started from. Read from storage on each call."""
        first = self.attempts[attempt.run]
        return self.archive.payload(first.number, "points") if first.init == "points" else ()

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
            self.conclusion = self.conclusion or attempt.findings.conclusion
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
