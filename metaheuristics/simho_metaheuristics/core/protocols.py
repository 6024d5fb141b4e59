"""Problem, heuristic and run."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol, TypeAlias

from numpy.random import Generator

Solution: TypeAlias = Any
"""An array for a box, a permutation or bits; a dict for a mixed space."""

Checkpoint: TypeAlias = dict[str, Any]
"""Arrays and JSON values only, since a checkpoint is read back from a shared database."""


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


class Domain(Protocol):
    def sample(self, rng: Generator) -> Solution: ...

    def distance(self, a: Solution, b: Solution) -> float: ...


class Problem(Protocol):
    """Immutable. Costs are always minimized."""

    @property
    def name(self) -> str: ...

    @property
    def traits(self) -> frozenset[str]:
        """What kind of problem this is. A heuristic's `suits` must name one of them."""

    @property
    def domain(self) -> Domain: ...

    def cost(self, x: Solution) -> float: ...


class Run(Protocol):
    """One execution of a heuristic.

    The law of runs: `advance(a)`, checkpoint, restore, `advance(b)` equals `advance(a + b)`.
    A run may also have `details()`: a few JSON values that are stored with its attempt.
    """

    def advance(self, evaluations: int) -> Progress:
        """Spend exactly this many more evaluations, or fewer on convergence.

        `advance(0)` evaluates nothing. It compiles the run's kernels, and tells how far
        the run came after an exception.
        """

    def elite(self) -> Sequence[Evaluated]:
        """A few solutions, best first; none before the first evaluation."""

    def checkpoint(self) -> Checkpoint:
        """A snapshot that shares no mutable state with the run."""

    def restore(self, checkpoint: Checkpoint) -> None:
        """Continue from a snapshot. Called on a new run, started with the same arguments."""


class Heuristic(Protocol):
    """A frozen dataclass whose fields are the parameters.

    One with a natural length also has `length(problem) -> int`, in evaluations. One that
    cannot take every problem that it suits has `check(problem)`, which raises `InputError`.
    """

    def start(self, problem: Any, initial: Sequence[Solution], rng: Generator) -> Run:
        """Set up a run without evaluating anything."""


def details_of(run: Run) -> dict[str, Any]:
    return run.details() if hasattr(run, "details") else {}
