"""The final figures: the winner's mean on held-out tasks, and its gain over the default."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import fmean

from tuner.core.draft import Draft, Tasks
from tuner.core.results import Estimate, Gain, Validation, rpd
from tuner.core.scales import instance_scales
from tuner.core.standings import Standing
from tuner.core.tasks import TaskOrder, TuningScope
from tuner.stats.intervals import interval

Costs = Mapping[int, float]
"""By the number of the held-out task."""


def held_out(standing: Standing, tasks: TaskOrder) -> dict[int, float]:
    return standing.values | standing.held_out if tasks.exact else standing.held_out


def validation_drafts(standings: Sequence[Standing], runs: int, tasks: TaskOrder) -> list[Draft]:
    """Task by task, so that a deadline leaves all with about as many."""
    done = {s: {*held_out(s, tasks), *s.held_out_failures} for s in standings}
    drafts: list[Draft] = []
    task = 0
    while len(drafts) < runs and task < tasks.count(held_out=True):
        drafts += [s.draft(Tasks(task, True), 1) for s in done if task not in done[s]]
        task += 1
    return drafts[:runs]


def figures(
    winner: Standing, default: Standing, scope: TuningScope, optimum: float | None
) -> Validation:
    tasks, objectives = scope.tasks, scope.objectives
    own, usual = (estimate(held_out(each, tasks), tasks) for each in (winner, default))
    mean, (low, high) = objectives.value(own.mean), objectives.interval(own.low, own.high)
    return Validation(
        mean=mean,
        low=low,
        high=high,
        runs=own.runs,
        on="instances"
        if tasks.exact
        else "test instances"
        if tasks.test_instances
        else "fresh seeds",
        failures=len(winner.held_out_failures),
        default_mean=objectives.value(usual.mean),
        default_runs=usual.runs,
        default_failures=len(default.held_out_failures),
        rpd=rpd(mean, optimum),
    )


def gain(winner: Standing, default: Standing, scope: TuningScope) -> Gain:
    """By how much the winner is better on the tasks that both ran.

    Where instances differ in scale there is also a `relative` gain: on each instance, a share
    of the larger of the two costs, so that a cost near 0 cannot blow it up.
    """
    tasks = scope.tasks
    own, usual = held_out(winner, tasks), held_out(default, tasks)
    differences = {task: usual[task] - own[task] for task in sorted(own.keys() & usual.keys())}
    larger = _by_instance({t: max(abs(usual[t]), abs(own[t])) for t in differences}, tasks)
    scales = instance_scales({i: [fmean(sizes)] for i, sizes in larger.items()}, scope.aggregate)
    plain, relative = estimate(differences, tasks), None
    if scales:
        shares = {t: gap / scales[tasks.instance(t, True)] for t, gap in differences.items()}
        relative = estimate(shares, tasks)
        if relative.low is not None and relative.high is not None and abs(relative.mean or 0) <= 1:
            relative = replace(relative, low=max(relative.low, -1), high=min(relative.high, 1))
    significant = any((found.low or 0) > 0 for found in (plain, relative or plain))
    return Gain(**plain, relative=relative, significant=significant)


def estimate(costs: Costs, tasks: TaskOrder) -> Estimate:
    """Every instance counts equally, even if some have had one run more."""
    if not costs:
        return Estimate()
    mean = fmean(map(fmean, _by_instance(costs, tasks).values()))
    low, high = interval(costs.values())
    if tasks.exact and len(costs) == tasks.count():
        low = high = mean
    elif low is not None and high is not None:
        low, high = min(low, mean), max(high, mean)
    return Estimate(mean=mean, low=low, high=high, runs=len(costs))


def _by_instance(costs: Costs, tasks: TaskOrder) -> dict[int, list[float]]:
    groups = defaultdict(list)
    for task, cost in sorted(costs.items()):
        groups[tasks.instance(task, held_out=True)].append(cost)
    return groups
