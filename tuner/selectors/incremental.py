"""Reading a history once, so that a decision costs the same in a study of any size."""

import bisect
import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from simho_metaheuristics.core.arrays import Array
from tuner.core.attempt import Attempt
from tuner.core.history import History
from tuner.core.protocols import BaseSelector
from tuner.core.scope import Scope
from tuner.samplers.base import comparable


class IncrementalSelector(BaseSelector):
    """A selector that keeps a summary. `catch_up` shows it what is new."""

    _history: History | None = None

    def begin(self, scope: Scope) -> None:
        """Start with an empty summary."""

    def claimed(self, attempt: Attempt) -> None:
        """In the order of their numbers, in whatever state."""

    def read(self, attempt: Attempt) -> None:
        """Finished attempts, in an order that differs between workers."""

    def catch_up(self, history: History) -> None:
        if history is not self._history:
            self._history, self._claims, self._finishes = history, 0, 0
            self.begin(history.scope)
        for attempt in history.attempts[self._claims :]:
            self.claimed(attempt)
        for attempt in history.finished[self._finishes :]:
            self.read(attempt)
        self._claims, self._finishes = len(history.attempts), len(history.finished)


class Notable:
    """The best and the latest of some attempts, in whatever order they were added."""

    def __init__(self, best: int, latest: int) -> None:
        self.count = 0
        self.best: list[Attempt] = []
        self._latest: list[Attempt] = []
        self._sizes = best, latest

    def add(self, attempt: Attempt) -> None:
        self.count += 1
        bisect.insort(self.best, attempt, key=lambda kept: (outcome(kept), kept.number))
        bisect.insort(self._latest, attempt, key=lambda kept: -kept.number)
        del self.best[self._sizes[0] :], self._latest[self._sizes[1] :]

    def attempts(self) -> list[Attempt]:
        """Oldest first."""
        kept = {attempt.number: attempt for attempt in (*self.best, *self._latest)}
        return [kept[number] for number in sorted(kept)]


def outcome(attempt: Attempt) -> float:
    """Its score, or infinity if it failed."""
    return attempt.score if attempt.succeeded else math.inf


def qualities(costs: ArrayLike) -> Array:
    """1 for the least cost, 1/2 for the median, 0 for a failure.

    The published rules expect rewards in [0, 1]. These depend on neither the scale nor the
    sign of the costs, and one disastrous attempt does not flatten the others.
    """
    halves = np.asarray(costs, float) / 2  # so that no difference overflows
    finite = comparable(np.asarray(costs, float)) / 2
    if not finite.size:
        return np.zeros(len(halves))
    excess = finite - finite.min()
    scale = np.median(excess) or excess.max() or 1.0
    with np.errstate(over="ignore"):
        return np.asarray(1 / (1 + (halves - finite.min()) / scale))


def qualities_by_arm(arms: Sequence[Sequence[Attempt]]) -> list[Array]:
    """On one scale. An arm with no result yet counts as middling."""
    pooled = qualities([outcome(attempt) for arm in arms for attempt in arm])
    parts = np.split(pooled, np.cumsum([len(arm) for arm in arms])[:-1])
    return [part if part.size else np.array([0.5]) for part in parts]
