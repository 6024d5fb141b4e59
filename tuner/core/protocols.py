"""Selector, stage and goal: what the worker loop is given."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, Protocol, TypeAlias, TypeVar

from numpy.random import Generator

from simho_metaheuristics.core.protocols import Run
from tuner.core.attempt import Attempt
from tuner.core.description import Command
from tuner.core.draft import Draft
from tuner.core.history import History
from tuner.core.results import StudyResult
from tuner.core.scope import Budget, Scope

Selector: TypeAlias = Callable[[Draft, History, Generator], Draft | None]
"""Fills in fields of the draft; None means: wait for running attempts.

A function of the history, so that any worker can run it. It may cache, if a fresh one gives
the same answer.
"""

Pruner: TypeAlias = Callable[[Attempt, History], tuple[bool, Mapping[str, Any]]]
"""Called at each report of a running attempt. Whether to stop it, and its `pruner_state`."""

Component: TypeAlias = Literal["heuristic", "parameters", "start", "stop"]
Answer = TypeVar("Answer", bound=StudyResult, covariant=True)


class BaseSelector(ABC):
    """A selector that says what it does, so that a chain can be checked before it is used."""

    decides: ClassVar[tuple[Component, ...]] = ()
    """What it always decides."""
    leads: ClassVar[bool] = False
    """Whether it goes first in a chain, wherever it is written."""

    @abstractmethod
    def __call__(self, draft: Draft, history: History, rng: Generator) -> Draft | None: ...

    def check(self, scope: Scope) -> None:
        """Refuse a study that it does not fit."""
        return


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
    exhaustive: bool = False
    """Whether it goes on after a run has proved that none can do better."""
    edition: str | None = None
    """Of a stage that is held anew whenever the budget is extended: which budget it is for."""
    admit: Callable[[Draft, History], Draft] | None = None
    """Fits in a configuration that the user has enqueued. None if the stage takes none."""


class Goal(Protocol[Answer]):
    @property
    def scope(self) -> Scope: ...

    @property
    def command(self) -> Command: ...

    @property
    def budget(self) -> Budget:
        """Of the whole study. The scope's is what its strategy may spend."""

    @property
    def pruner(self) -> Pruner | None: ...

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

    def share(self, history: History) -> float:
        """How much is used of any budget that it keeps itself."""

    def answer(self, history: History) -> Answer:
        """With the user's sign. The runtime adds what all goals have in common."""
