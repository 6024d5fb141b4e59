"""What a target is asked and what it answers; and heuristics as one."""

import math
import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from simho_metaheuristics.core.costs import INFEASIBLE
from simho_metaheuristics.core.errors import InputError
from simho_metaheuristics.core.info import info_of
from simho_metaheuristics.core.protocols import Metrics, Problem
from simho_metaheuristics.core.space import Params
from tuner.core.scope import HeuristicSpec, usual_length
from tuner.core.tasks import Task
from tuner.goals.tune.instances import Instances


class Request(NamedTuple):
    """One run of the target."""

    heuristic: str
    params: Params
    task: Task
    cap: float = math.inf
    """The seconds after which it may be stopped."""
    number: int = 1
    """The same for all runs of one configuration."""
    rivals: Callable[[], Mapping[int, str]] = dict
    """The numbers and keys of the configurations that have finished this task."""


class Measurement(NamedTuple):
    score: float
    """Minimized."""
    evaluations: int = 0
    seconds: float = 0.0
    stopped: bool = False
    """Whether the cap or a time limit ended it."""
    revised: Sequence[tuple[str, float]] = ()
    """New costs for its rivals, where costs are relative to the field."""
    metrics: Metrics = {}
    steps: Sequence[tuple[int, float]] = ()
    line: str | None = None
    """Of a program's output, from which the score was read."""


class RunFailedError(Exception):
    """The message is all that the user needs to see."""

    def __init__(self, message: str, seconds: float = 0.0) -> None:
        super().__init__(message)
        self.seconds = seconds
        """What it took of `budget.target_seconds`."""


class Target(ABC):
    """What is tuned."""

    is_program = False
    """Whether it has `arguments`, and its runs tell their `seconds`."""

    @abstractmethod
    def measure(self, request: Request) -> Measurement: ...

    def warm_up(self) -> None:
        """Compile kernels, before the clock starts."""
        return

    def arguments(self, request: Request) -> list[str]:
        """The command that makes this run."""
        return []


@dataclass(frozen=True)
class HeuristicTarget(Target):
    """Built-in heuristics. The instances are problems."""

    heuristics: Mapping[str, HeuristicSpec]
    instances: Instances
    evaluations: int | None
    """Of one run, if the user has said."""
    usual: int | None
    """What the problem's file says, for a heuristic without a length of its own."""

    def length(self, params: Params, problem: Problem) -> int:
        """Rival heuristics all get the first one's, or the comparison would be of lengths."""
        specs = self.heuristics.values()
        own = (s.length(params if len(specs) == 1 else s.space.default, problem) for s in specs)
        return self.evaluations or next(filter(None, own), self.usual or usual_length(problem))

    def warm_up(self) -> None:
        for spec in self.heuristics.values():
            heuristic = spec.build(spec.space.default)
            heuristic.start(self.instances.train[0], (), np.random.default_rng(0)).advance(0)

    def measure(self, request: Request) -> Measurement:
        try:
            return self._run(request)
        except (InputError, RunFailedError):
            raise
        except Exception:  # the heuristic may be the user's own
            raise RunFailedError(traceback.format_exc()) from None

    def _run(self, request: Request) -> Measurement:
        problem, rng = self.instances.of(request.task), np.random.default_rng(request.task.seed)
        initial = [] if (start := info_of(problem).start) is None else [start]
        run = self.heuristics[request.heuristic].build(request.params).start(problem, initial, rng)
        for evaluations in _slices(self.length(request.params, problem)):
            if (progress := run.advance(evaluations)).converged:
                break
        if INFEASIBLE <= progress.score < math.inf:
            raise RunFailedError("the run found no feasible solution")
        return Measurement(
            float(progress.score), progress.evaluations, metrics=run.findings().metrics
        )


def _slices(length: int) -> Iterator[int]:
    """A compiled kernel cannot be interrupted, so it must return now and then."""
    size = math.ceil(length / 16)
    return (min(size, length - done) for done in range(0, length, size))
