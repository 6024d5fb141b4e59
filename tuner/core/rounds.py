"""Mechanism R: a plan computed from earlier rounds only, handed out slot by slot."""

from collections.abc import Callable, Sequence
from collections.abc import Generator as Coroutine
from typing import TypeAlias

from numpy.random import Generator

from tuner.core.attempt import Attempt
from tuner.core.draft import Draft
from tuner.core.history import History
from tuner.core.protocols import Exhausted

Plan: TypeAlias = Coroutine[Sequence[Draft], Sequence[Attempt], None]
"""Yields the drafts of a round, and is sent their finished attempts in the same order.

Every worker replays it, so it may look only at the scope, its generator and what it was sent.
"""


class Rounds:
    def __init__(self, plan: Callable[[History, Generator], Plan], name: str = "round") -> None:
        self.plan, self.name = plan, name
        self._history: History | None = None
        self._open: list[str] = []

    def __call__(self, draft: Draft, history: History, rng: Generator) -> Draft | None:
        if not self.catch_up(history):
            raise Exhausted("the strategy's plan is complete")
        free = [slot for slot in self._open if slot not in history.slots]
        if not free:
            return None
        slot = free[history.seat % len(free)]  # so that workers seldom reach for the same one
        return draft.fill(Draft(slot=slot)).fill(self._round[slot])

    def catch_up(self, history: History) -> bool:
        """Tell the plan about each round that has finished. False once it has ended."""
        if history is not self._history:
            self._history, self._number = history, 0
            self._plan = self.plan(history, history.scope.rng("plan", self.name))
            self._begin_round(None)
        while not self._ended:
            slots = history.slots
            self._open = [s for s in self._open if s not in slots or not slots[s].finished]
            if self._open:
                return True
            self._begin_round([slots[slot] for slot in self._round])
        return False

    def _begin_round(self, outcomes: Sequence[Attempt] | None) -> None:
        try:
            drafts = next(self._plan) if outcomes is None else self._plan.send(outcomes)
            self._ended = False
        except StopIteration:
            drafts, self._ended = (), True
        self._round = {f"{self.name}:{self._number}:{i}": draft for i, draft in enumerate(drafts)}
        self._open = list(self._round)
        self._number += 1
