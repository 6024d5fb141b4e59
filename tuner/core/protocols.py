"""Selector, stage and goal: what the worker loop is given."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

from numpy.random import Generator

from simho_metaheuristics.core.protocols import Run
from tuner.core.attempt import Attempt
from tuner.core.draft import Draft
from tuner.core.history import History
from tuner.core.scope import Budget, Scope

Selector: TypeAlias = Callable[[Draft, History, Generator], Draft | None]
"""Fills in fields of the draft; None means: wait for running attempts.

A function of the history, so that any worker can run it. It may cache, if a fresh one gives
the same answer. One that has `check(scope)` can refuse a study there, before anything is spent.
"""

Pruner: TypeAlias = Callable[[Attempt, History], tuple[bool, Mapping[str, Any]]]
"""Called at each report of a running attempt. Whether to stop it, and notes to keep with it."""


class Exhausted(Exception):
    """Raised by a selector that has nothing more to try. The message tells the user why."""


class NothingSucceededError(Exception):
    """The message holds the first failure."""

    @classmethod
    def of(cls, history: History) -> "NothingSucceededError":
        errors = [attempt.error for attempt in history.finished if attempt.error]
        if not errors:
            return cls("no attempt gave a result within the budget")
        return cls(f"nothing succeeded; {len(errors)} failed, the first with:\n{errors[0]}")


@dataclass(frozen=True)
class Strategy:
    selectors: Sequence[Selector]
    pruner: Pruner | None = None

    def select(self, history: History, rng: Generator) -> Draft | None:
        draft = Draft()
        for selector in self.selectors:
            filled = selector(draft, history, rng)
            if filled is None:
                return None
            draft = filled
        return draft


@dataclass(frozen=True)
class Stage:
    """A part of a study. It ends when its budget or its strategy does, and nothing runs."""

    name: str
    strategy: Strategy
    budget: Budget
    """Counted from the start of the study."""
    prune_partial: bool = False
    """Whether an attempt that the budget cuts short is not comparable to the others."""


class Goal(Protocol):
    @property
    def scope(self) -> Scope: ...

    @property
    def unit(self) -> str:
        """What the budget's units are: "evaluations" or "runs"."""

    @property
    def budget(self) -> Budget:
        """Of the whole study. The scope's is what its strategy may spend."""

    def warm_up(self) -> None:
        """Compile kernels and refuse what cannot run, before the clock starts."""

    def stages(self, history: History) -> Iterator[Stage]:
        """The next stage is asked for when the one before it has ended."""

    def complete(self, draft: Draft, history: History) -> Draft:
        """Fill in what the strategy left open."""

    def start(self, origin: Attempt, history: History) -> Run:
        """The run that this attempt began, at its start: the same on every worker."""

    def next_report(self, attempt: Attempt) -> int:
        """The next value of its `evaluations` at which to note the score."""

    def leading_score(self, history: History, running: Attempt | None) -> float:
        """The best so far, for the progress display."""

    def answer(self, history: History) -> dict[str, Any]:
        """The result's fields, with costs as they are minimized."""
