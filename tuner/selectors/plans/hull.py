"""Resuming every run that could be the best for some rate of convergence."""

import itertools
import math
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from simho_metaheuristics.core.arrays import Array
from tuner.core.attempt import Attempt
from tuner.core.draft import Draft
from tuner.core.history import History
from tuner.core.rounds import Plan
from tuner.selectors.incremental import outcome, qualities
from tuner.selectors.plans.planned import Planned
from tuner.selectors.shares import check_share, portion, resumable, resumed

MAX_RUNS = 1000
"""Past this many, the worst are forgotten."""


@dataclass(eq=False)
class _Run:
    latest: Attempt
    steps: int = 1


@dataclass
class Hull(Planned):
    """Each round starts a run, and gives one more step to those on the upper convex hull of
    quality against exp(-its steps / sqrt(all steps)). A step is `share` of the budget.

    A run that takes the lead then catches up with the former leader's steps.
    """

    share: float = 0.005

    def __post_init__(self) -> None:
        check_share(self.share)

    def plan(self, history: History, rng: Generator, lap: int) -> Plan:
        step = portion(history.scope, self.share)
        runs: list[_Run] = []
        steps = 0
        for number in itertools.count(1):
            leader, chosen = runs[0] if runs else None, _on_the_hull(runs, steps)
            drafts = [
                resumed(run.latest, step).fill(Draft(why=f"round {number}: on the hull"))
                for run in chosen
            ]
            new = step.fill(Draft(pausable=True, why=f"round {number}: its new run"))
            *outcomes, started = yield [*drafts, new]
            for run, attempt in zip(chosen, outcomes, strict=True):
                run.latest, run.steps = attempt, run.steps + 1
            steps += len(chosen) + 1
            runs = sorted([*runs, _Run(started)], key=lambda run: outcome(run.latest))
            # Of the runs that have ended, only the best still bears on the hull.
            runs = [*runs[:1], *(run for run in runs[1:MAX_RUNS] if resumable(run.latest))]
            best = runs[0]
            if leader and best is not leader and resumable(best.latest):
                behind = max(leader.steps + 1 - best.steps, 0)
                if behind:
                    draft = resumed(best.latest, portion(history.scope, self.share, behind))
                    (best.latest,) = yield [draft.fill(Draft(why="a new leader catches up"))]
                    best.steps, steps = best.steps + behind, steps + behind


def _on_the_hull(runs: list[_Run], steps: int) -> list[_Run]:
    """The round's new run is a point too: it has had no step, and has no quality."""
    had = np.array([run.steps if resumable(run.latest) else math.inf for run in runs] + [0])
    merits = np.append(qualities([outcome(run.latest) for run in runs]), 0)
    corners = upper_hull(np.exp(-had / math.sqrt(max(steps, 1))), merits)
    return [runs[i] for i in corners if i < len(runs) and resumable(runs[i].latest)]


def upper_hull(x: Array, y: Array) -> list[int]:
    """The points that have the greatest y + c x for some c > 0, from left to right."""
    hull: list[int] = []
    for i in np.lexsort((-y, -x)).tolist():
        if hull and y[i] <= y[hull[-1]]:
            continue
        while len(hull) > 1:
            a, b = hull[-2:]
            if (y[b] - y[a]) * (x[a] - x[i]) > (y[i] - y[a]) * (x[a] - x[b]):
                break
            hull.pop()
        hull.append(i)
    return hull[::-1]
