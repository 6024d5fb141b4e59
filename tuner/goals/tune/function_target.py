"""A user's Python function as the target."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from simho_metaheuristics.adapters.functions import load_function, user_traceback
from simho_metaheuristics.core.errors import require
from simho_metaheuristics.core.objectives import Objectives
from tuner.core.conversion import convert
from tuner.core.scope import HeuristicSpec
from tuner.core.spec import check_positive
from tuner.goals.tune.instances import Instances
from tuner.goals.tune.signature import Binding
from tuner.goals.tune.spec import TuneSpec
from tuner.goals.tune.targets import Measurement, Request, RunFailedError, Target
from tuner.goals.tune.tunable import Tunable, read_runtime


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
    if np.ma.is_masked(value):
        raise RunFailedError("the target returned a masked value, which is no number")
    try:
        return Measurement(objectives.score(float(np.asarray(value).item())), metrics=metrics)
    except (TypeError, ValueError, OverflowError):
        raise RunFailedError(f"the target returned {value!r:.200}, which is no number") from None


def load_function_target(
    spec: TuneSpec,
    heuristics: Mapping[str, HeuristicSpec],
    instances: Instances,
    objectives: Objectives,
) -> Tunable:
    function, listed = load_function(spec.target, "target"), spec.instances is not None
    binding = Binding.of(function.call, function.name, listed)
    timeout = convert(spec.timeout, float | None, "program.timeout")
    check_positive("program.timeout", timeout)
    usual = {"capping": binding.takes("cutoff")} | ({"cutoff": timeout} if timeout else {})
    runtime = read_runtime(spec, **usual) if spec.runtime else None
    capped = runtime is None or binding.takes("cutoff") or not runtime.capping
    require(capped, "runtime.capping", True, "a target with a `cutoff` argument")
    blind = f"{function.name} takes no instance, so all of its runs differ in their seeds alone."
    return Tunable(
        target=FunctionTarget(function.call, binding, instances, objectives),
        in_python=True,
        timeout=timeout,
        heuristics=heuristics,
        instances=instances,
        problem={"kind": "function", "name": function.name},
        settings={"target": function.digest if spec.stored else function.name, "timeout": timeout},
        objectives=objectives,
        runtime=runtime,
        notes=[blind] if listed and not binding.takes("instance") else [],
    )
