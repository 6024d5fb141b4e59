"""Trying a set-up with one run, outside any study."""

import math

from tuner.core.protocols import NothingSucceededError
from tuner.core.tasks import TuningScope
from tuner.goals.tune.goal import Tune
from tuner.goals.tune.targets import Request, RunFailedError


def counts(scope: TuningScope) -> dict[str, int]:
    """Of what was read."""
    spaces = [spec.space for spec in scope.heuristics.values()]
    return {
        "parameters": sum(len(space.parameters) for space in spaces),
        "conditions": sum(p.when is not None for s in spaces for p in s.parameters.values()),
        "forbidden": sum(len(space.forbidden) for space in spaces),
        "instances": scope.tasks.instances,
        "test_instances": scope.tasks.test_instances,
    }


def first_request(goal: Tune) -> Request:
    scope, runtime = goal.scope, goal.tunable.runtime
    return Request(*scope.starts[0], scope.tasks.task(0), runtime.cutoff if runtime else math.inf)


def cost(goal: Tune, request: Request) -> float:
    try:
        value = goal.scope.objectives.value(goal.tunable.target.measure(request).score)
    except RunFailedError as error:
        raise NothingSucceededError(f"the check failed: {error}") from None
    if not math.isfinite(value):
        raise NothingSucceededError(f"the check failed: the cost is {value}")
    return value
