"""From the default to the winner, one parameter at a time (after Fawcett and Hoos 2016)."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from simho_metaheuristics.core.parameters import EmptyRangeError, Parameter
from simho_metaheuristics.core.space import Params, Space
from tuner.core.results import AblationStep, Fields
from tuner.core.standings import Standing, Standings
from tuner.core.tasks import Configuration, TuningScope
from tuner.goals.tune.validation import estimate, held_out

Predict = Callable[[Sequence[Configuration]], Sequence[float]]
"""How bad a model believes configurations to be, on a scale of its own."""

MAX_STEPS = 12
"""The last one takes all changes that are left."""


class Step(NamedTuple):
    configuration: Configuration
    predicted: float


def path(winner: Standing, scope: TuningScope, predict: Predict) -> list[Step]:
    """Each step makes the change that promises most. It begins with the default itself."""
    name, space = winner.heuristic, scope.heuristics[winner.heuristic].space
    stops = [scope.starts[0]]
    if name != stops[0].heuristic:
        stops.append(Configuration(name, space.default))
    while (current := stops[-1].params) != winner.params:
        changes = [key for key in current if current[key] != winner.params.get(key, current[key])]
        moved = (_adopting(key, current, winner.params, space) for key in changes)
        options = [Configuration(name, params) for params in moved if params and params != current]
        if not options or len(stops) == MAX_STEPS:
            options = [Configuration(name, winner.params)]
        stops.append(min(zip(predict(options), options, strict=True), key=lambda p: p[0])[1])
    return list(map(Step, stops, map(float, predict(stops))))


def table(steps: Sequence[Step], standings: Standings, scope: TuningScope) -> list[AblationStep]:
    """A step has a measured mean if the whole path has run on some held-out tasks."""
    costs = [held_out(standings.of(*step.configuration), scope.tasks) for step in steps]
    shared = set.intersection(*map(set, costs))
    total, rows = steps[0].predicted - steps[-1].predicted, []
    for index, ((name, params), predicted) in enumerate(steps):
        (name_before, before), predicted_before = steps[max(index - 1, 0)]
        changes = {key: [before.get(key), v] for key, v in params.items() if before.get(key) != v}
        measured = estimate({task: costs[index][task] for task in shared}, scope.tasks)
        rows.append(
            AblationStep(
                changes=Fields(
                    changes if name == name_before else {"heuristic": [name_before, name]}
                ),
                share=(predicted_before - predicted) / total if index and total > 0 else None,
                mean=scope.objectives.value(measured.mean),
                runs=measured.runs,
            )
        )
    return rows if len(rows) > 1 else []


def _adopting(key: str, current: Params, goal: Params, space: Space) -> Params | None:
    """Parameters that the change activates take the winner's values at once."""

    def value_of(name: str, parameter: Parameter, values: Params) -> Any:
        if name != key and name in current and not parameter.dependent:
            return current[name]  # a baseline's value may lie outside the space
        source = goal if name == key or name not in current else current
        return parameter.nearest(source.get(name, parameter.default_value(values)), values)

    with suppress(EmptyRangeError):
        if space.allows(params := space.fill(value_of)):
            return params
    return None
