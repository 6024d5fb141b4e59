"""A plan as a selector."""

from abc import abstractmethod
from functools import partial
from typing import ClassVar

from numpy.random import Generator

from tuner.core.draft import Draft
from tuner.core.history import History
from tuner.core.protocols import Component
from tuner.core.rounds import Plan, Rounds
from tuner.core.scope import Scope
from tuner.selectors.incremental import IncrementalSelector
from tuner.selectors.shares import check_divisible


class Planned(IncrementalSelector):
    """A plan that ends is begun again, as the next lap.

    A study's budget may be extended, and its rounds are then replayed under the new one. So the
    budget may change the stops, but what else it changes must show in the plan's `title`.
    """

    decides: ClassVar[tuple[Component, ...]] = ("stop",)
    leads = True
    """It comes first in a chain, as resuming a run fixes all of an alternative but the stop."""
    overlaps = False
    """Whether a worker that would have to wait begins the next lap."""

    @abstractmethod
    def plan(self, history: History, rng: Generator, lap: int) -> Plan: ...

    def title(self, scope: Scope) -> str:
        return type(self).__name__.lower()

    def check(self, scope: Scope) -> None:
        check_divisible(scope)

    def begin(self, scope: Scope) -> None:
        self._laps: list[Rounds] = []
        self._begun, self._title = 0, self.title(scope)

    def __call__(self, draft: Draft, history: History, rng: Generator) -> Draft | None:
        self.catch_up(history)
        self._laps = [lap for lap in self._laps if lap.catch_up(history)]
        for lap in self._laps:
            if filled := lap(draft, history, rng):
                return filled
        while self.overlaps or not self._laps:
            lap = Rounds(partial(self.plan, lap=self._begun), f"{self._title}-{self._begun}")
            self._begun += 1
            if lap.catch_up(history):
                self._laps.append(lap)
                if filled := lap(draft, history, rng):
                    return filled
        return None
