"""What a problem declares about itself."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Any

import numpy as np

from simho_metaheuristics.core.objectives import Objectives
from simho_metaheuristics.core.protocols import Problem, Solution

MAX_PORTRAYED = 100_000
"""Every worker writes the portrait, so a table with more numbers is left out."""


@dataclass(frozen=True, kw_only=True)
class ProblemInfo:
    """A problem opts in through its member `info`. None of its other attributes is read."""

    optimum: float | None = None
    """For reports only."""
    objectives: Objectives = field(default_factory=Objectives)
    """A problem that is maximized negates its own costs."""
    start: Solution | None = None
    """The candidate to evaluate first."""
    noisy: bool = False
    constrained: bool = False
    """Whether its costs are `Constrained`."""
    long_runs: bool = False
    """Whether its heuristics know it well, and so gain most from one long run."""
    whole_runs: bool = False
    """Whether it changes during a run, so that only whole runs compare and no solution lasts."""

    costs: Callable[[Sequence[Solution]], Iterable[float]] | None = None
    """Evaluates a whole batch."""
    parallel: int = 1
    """How many evaluations can run at the same time."""
    width: Callable[[int], int] = int
    """How many of a batch's evaluations could begin now."""

    snap: Callable[[Solution], Solution] | None = None
    """The same point for all that stand for one solution."""
    stand_in: Callable[[], Problem] | None = None
    """The same domain, with evaluations that cost nothing."""
    fingerprint: Callable[[], Mapping[str, Any]] = dict
    """What else than its settings the costs depend on."""
    portrait: Callable[[], Mapping[str, Any]] = dict
    """What a report needs to draw it, as JSON values."""


def info_of(problem: Problem) -> ProblemInfo:
    """The one place where a problem is probed. A number in `optimum` stands for that field."""
    declared, optimum = getattr(problem, "info", None), getattr(problem, "optimum", None)
    info = declared if isinstance(declared, ProblemInfo) else ProblemInfo()
    if isinstance(optimum, Real) and not isinstance(optimum, bool) and math.isfinite(optimum):
        return replace(info, optimum=np.asarray(optimum).item())
    return info


def evaluate(problem: Problem, info: ProblemInfo, batch: Sequence[Solution]) -> Iterable[float]:
    return info.costs(batch) if info.costs else map(problem.cost, batch)


def portrayed(table: np.ndarray | None) -> list[Any] | None:
    return None if table is None or table.size > MAX_PORTRAYED else list(table.tolist())
