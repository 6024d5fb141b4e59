"""What can be tuned: built-in heuristics, a Python function, or a program."""

import inspect
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from simho_metaheuristics.adapters.functions import user_traceback
from simho_metaheuristics.adapters.programs import Program, ProgramError
from simho_metaheuristics.adapters.templates import Template
from simho_metaheuristics.core.costs import INFEASIBLE
from simho_metaheuristics.core.space import Params
from tuner.core.scope import HeuristicSpec
from tuner.core.tasks import Task
from tuner.goals.tune.suite import Measurement, Request, RunFailedError


class Instances(NamedTuple):
    train: Sequence[Any] = (None,)
    test: Sequence[Any] = ()

    def of(self, task: Task) -> Any:
        return (self.test if task.test else self.train)[task.instance]


@dataclass(frozen=True)
class HeuristicTarget:
    """Built-in heuristics. The instances are problems."""

    heuristics: Mapping[str, HeuristicSpec]
    instances: Instances
    length: Callable[[str, Params, Any], int]
    """The evaluations of one run."""

    def warm_up(self) -> None:
        for spec in self.heuristics.values():
            heuristic = spec.build(spec.space.default)
            heuristic.start(self.instances.train[0], (), np.random.default_rng(0)).advance(0)

    def measure(self, request: Request) -> Measurement:
        problem, rng = self.instances.of(request.task), np.random.default_rng(request.task.seed)
        initial = [] if (start := getattr(problem, "start", None)) is None else [start]
        run = self.heuristics[request.heuristic].build(request.params).start(problem, initial, rng)
        for evaluations in _slices(self.length(request.heuristic, request.params, problem)):
            if (progress := run.advance(evaluations)).converged:
                break
        if INFEASIBLE <= progress.score < math.inf:
            raise RunFailedError("the run found no feasible solution")
        return Measurement(float(progress.score), progress.evaluations)


def _slices(length: int) -> Iterator[int]:
    """A compiled kernel cannot be interrupted, so it must return now and then."""
    size = math.ceil(length / 16)
    return (min(size, length - done) for done in range(0, length, size))


@dataclass(frozen=True)
class FunctionTarget:
    """`function(params, instance, seed)`, which may also take a `cutoff` in seconds."""

    function: Callable[..., Any]
    instances: Instances
    sign: int = 1

    @cached_property
    def takes_cutoff(self) -> bool:
        try:
            return "cutoff" in inspect.signature(self.function).parameters
        except (TypeError, ValueError):
            return False

    def warm_up(self) -> None:
        pass

    def measure(self, request: Request) -> Measurement:
        extra = {"cutoff": request.cap} if self.takes_cutoff else {}
        task = request.task
        try:
            value = self.function(request.params, self.instances.of(task), task.seed, **extra)
        except (Exception, SystemExit) as error:
            error = error.with_traceback(error.__traceback__ and error.__traceback__.tb_next)
            raise RunFailedError(user_traceback(error)) from None
        return Measurement(self.sign * as_cost(value))


def as_cost(value: Any) -> float:
    try:
        return float(np.asarray(value).item())
    except (TypeError, ValueError, OverflowError):
        raise RunFailedError(f"the target returned {value!r:.200}, which is no number") from None


@dataclass(frozen=True)
class ProgramTarget:
    program: Program
    switch: Template
    """How `{params}` writes one parameter."""
    instances: Instances
    sign: int = 1
    cutoff: float | None = None
    """Set where the cost is a run time."""

    def warm_up(self) -> None:
        pass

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
            execution = self.program.run(
                self.arguments(request), limits[0] if timed else None, limits[1]
            )
            if execution.breach == "timeout" and self.cutoff is not None:
                hung = timed and execution.cpu_seconds < cap
                if math.isfinite(seconds := self.cutoff if hung else cap):
                    return Measurement(seconds, seconds=execution.cpu_seconds, stopped=True)
            value = self.program.read(execution)
        except ProgramError as error:
            raise RunFailedError(str(error)) from None
        return Measurement(self.sign * value, seconds=execution.cpu_seconds)

    def _fill(self, params: Params, instance: Any, seed: Any, cutoff: Any) -> list[str]:
        """`{params}` stands for the parameters that have no placeholder of their own."""
        rest = [(n, v) for n, v in params.items() if n not in self.program.template.names]
        words = [word for n, v in rest for word in self.switch.fill({"name": n, "value": v})]
        own = {"params": words, "instance": instance, "seed": seed, "cutoff": cutoff}
        return self.program.template.fill(own | params)
