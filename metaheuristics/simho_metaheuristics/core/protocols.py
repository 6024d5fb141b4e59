"""Problem, heuristic and run."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol, TypeAlias, runtime_checkable

from numpy.random import Generator

Solution: TypeAlias = Any
"""An array for a box, a permutation or bits; a dict for a mixed space."""

Checkpoint: TypeAlias = dict[str, Any]
"""Arrays and JSON values only, since a checkpoint is read back from a shared database."""

Metrics: TypeAlias = Mapping[str, Any]
"""What the user's code returned beside its cost, as JSON values."""

Observer: TypeAlias = Callable[[Solution, float], None]


class Evaluated(NamedTuple):
    solution: Solution
    cost: float


class Progress(NamedTuple):
    evaluations: int
    """Spent since the run started, across checkpoints."""
    score: float
    """How well the run has done: its least cost, unless the problem defines a measure."""
    converged: bool = False
    """True once more evaluations would be of no use."""


class Findings(NamedTuple):
    """What a run knows beside its score. It is stored with the attempt."""

    failures: int = 0
    error: str | None = None
    """Of the first failure."""
    objective: float | None = None
    """Under constraints, the best solution's own cost: the score is then only a rank."""
    constraints: Sequence[float] | None = None
    metrics: Metrics = {}
    effort: int | None = None
    """Its work, where it counts that more finely than in evaluations."""
    conclusion: str | None = None
    """Why no other run can do better. It ends the search."""
    notes: Mapping[str, Any] = {}
    """JSON values that only the goal which started the run reads."""
    line: str | None = None
    """Of a program's output, from which a cost was read."""


@runtime_checkable
class Domain(Protocol):
    @property
    def size(self) -> int: ...

    def sample(self, rng: Generator) -> Solution: ...

    def distance(self, a: Solution, b: Solution) -> float: ...


@runtime_checkable
class Problem(Protocol):
    """Immutable. Costs are always minimized. All else about it is in its `ProblemInfo`."""

    @property
    def name(self) -> str: ...

    @property
    def traits(self) -> frozenset[str]:
        """What kind of problem this is. A heuristic's `suits` must name one of them."""

    @property
    def domain(self) -> Domain: ...

    def cost(self, x: Solution) -> float: ...


class Run(ABC):
    """One execution of a heuristic.

    The law of runs: `advance(a)`, checkpoint, restore, `advance(b)` equals `advance(a + b)`.
    """

    breakable = False
    """Whether its checkpoint is valid even after an interruption within `advance`."""

    @abstractmethod
    def advance(self, evaluations: int) -> Progress:
        """Spend exactly this many more evaluations, or fewer on convergence.

        `advance(0)` evaluates nothing. It compiles the run's kernels, and tells how far
        the run came after an exception.
        """

    @abstractmethod
    def elite(self) -> Sequence[Evaluated]:
        """A few solutions, best first; none before the first evaluation."""

    @abstractmethod
    def checkpoint(self) -> Checkpoint:
        """A snapshot that shares no mutable state with the run."""

    @abstractmethod
    def restore(self, checkpoint: Checkpoint) -> None:
        """Continue from a snapshot. Called on a new run, started with the same arguments."""

    def findings(self) -> Findings:
        return Findings()

    def ready(self) -> int:
        """How many evaluations could run at the same time now."""
        return sys.maxsize

    def watch(self, observer: Observer) -> None:
        """Show it each evaluation that is paid for. A compiled run has only moves to show."""
        return

    def payloads(self) -> Mapping[str, Any]:
        """What to store for other runs to read, by name."""
        return {}


class Heuristic(Protocol):
    """A frozen dataclass whose fields are the parameters. The protocols below are optional."""

    def start(self, problem: Any, initial: Sequence[Solution], rng: Generator) -> Run:
        """Set up a run without evaluating anything. `problem` is of a kind that it suits."""


@runtime_checkable
class HasLength(Protocol):
    def length(self, problem: Any) -> int | None:
        """The evaluations of a whole run."""


@runtime_checkable
class Choosy(Protocol):
    def check(self, problem: Any) -> None:
        """Raise `InputError` for a problem that it suits, but cannot take."""


@runtime_checkable
class HasPopulation(Protocol):
    @property
    def population(self) -> int | None:
        """None stands for its `usual_population`."""


@runtime_checkable
class SizesPopulation(HasPopulation, Protocol):
    def usual_population(self, problem: Any) -> int: ...


def length_of(heuristic: Heuristic, problem: Problem) -> int | None:
    """A user's heuristic may also have a parameter of that name."""
    if isinstance(heuristic, HasLength) and callable(heuristic.length):
        return heuristic.length(problem)
    return None


def check_fit(heuristic: Heuristic, problem: Problem) -> None:
    if isinstance(heuristic, Choosy) and callable(heuristic.check):
        heuristic.check(problem)
