"""What can be tuned: built-in heuristics, a Python function, or a program."""

import math
import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from simho_metaheuristics.adapters.functions import user_traceback
from simho_metaheuristics.adapters.programs import Program, ProgramError
from simho_metaheuristics.adapters.templates import Template
from simho_metaheuristics.core.costs import INFEASIBLE
from simho_metaheuristics.core.errors import InputError
from simho_metaheuristics.core.info import info_of
from simho_metaheuristics.core.objectives import Objectives
from simho_metaheuristics.core.protocols import Metrics, Problem
from simho_metaheuristics.core.space import Params
from tuner.core.scope import HeuristicSpec, usual_length
from tuner.core.tasks import Task
from tuner.goals.tune.instances import Instances
from tuner.goals.tune.signature import Binding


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


class RunFailedError(Exception):
    """The message is all that the user needs to see."""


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


@dataclass(frozen=True)
class FunctionTarget(Target):
    function: Callable[..., Any]
    binding: Binding
    instances: Instances
    objectives: Objectives

    def measure(self, request: Request) -> Measurement:
        steps: list[tuple[int, float]] = []

        def report(step: int, value: float) -> None:
            steps.append((int(step), self.objectives.score(float(value))))

        try:
            answer = self.binding.call(
                self.function,
                params=request.params,
                instance=self.instances.of(request.task),
                seed=request.task.seed,
                cutoff=request.cap,
                report=report,
            )
        except (Exception, SystemExit) as error:
            frames = error.__traceback__ and error.__traceback__.tb_next
            error = error.with_traceback(frames and frames.tb_next)  # from the user's own on
            raise RunFailedError(user_traceback(error)) from None
        return measurement_of(answer, self.objectives)._replace(steps=steps or ())


def measurement_of(answer: Any, objectives: Objectives) -> Measurement:
    """From what the user's code returned: a number, or a mapping with metrics beside it."""
    try:
        value, metrics = objectives.split(answer)
    except ValueError as error:
        raise RunFailedError(str(error)) from None
    try:
        return Measurement(objectives.score(float(np.asarray(value).item())), metrics=metrics)
    except (TypeError, ValueError, OverflowError):
        raise RunFailedError(f"the target returned {value!r:.200}, which is no number") from None


@dataclass(frozen=True)
class ProgramTarget(Target):
    program: Program
    switch: Template
    """How `{params}` writes one parameter."""
    instances: Instances
    objectives: Objectives
    cutoff: float | None = None
    """Set where the cost is a run time."""

    is_program = True

    def usage(self, params: Params) -> list[str]:
        """The command for a configuration, with words in capitals for what varies."""
        return self._fill(params, "INSTANCE", "SEED", "CUTOFF")

    def arguments(self, request: Request) -> list[str]:
        cutoff = round(request.cap, 3) if math.isfinite(request.cap) else None
        return self._fill(
            request.params, self.instances.of(request.task), request.task.seed, cutoff
        )

    def measure(self, request: Request) -> Measurement:
        cap, timed = request.cap, self.program.cost == "time"
        # The wall clock is only a backstop: on a busy machine it runs ahead of the program's own.
        wall = (3 * (self.cutoff or cap) if timed else 1.5 * cap) + 1
        limits = [limit if math.isfinite(limit) else None for limit in (cap, wall)]
        try:
            completed = self.program.run(
                self.arguments(request), limits[0] if timed else None, limits[1]
            )
            if completed.breach == "timeout" and self.cutoff is not None:
                hung = timed and completed.cpu_seconds < cap
                if math.isfinite(seconds := self.cutoff if hung else cap):
                    return Measurement(seconds, seconds=completed.cpu_seconds, stopped=True)
            value = self.program.read(completed)
        except ProgramError as error:
            raise RunFailedError(str(error)) from None
        return Measurement(self.objectives.score(value), seconds=completed.cpu_seconds)

    def _fill(self, params: Params, instance: Any, seed: Any, cutoff: Any) -> list[str]:
        """`{params}` stands for the parameters that have no placeholder of their own."""
        rest = [(n, v) for n, v in params.items() if n not in self.program.template.names]
        words = [word for n, v in rest for word in self.switch.fill({"name": n, "value": v})]
        own = {"params": words, "instance": instance, "seed": seed, "cutoff": cutoff}
        return self.program.template.fill(own | params)
