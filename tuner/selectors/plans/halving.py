"""Brackets of runs, in which ever fewer get ever more: successive halving and its relatives."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.random import Generator

from simho_metaheuristics.core.arrays import Array
from simho_metaheuristics.core.errors import require
from tuner.core.draft import Draft
from tuner.core.history import History
from tuner.core.rounds import Plan
from tuner.core.scope import Scope
from tuner.selectors.incremental import outcome, qualities_by_arm
from tuner.selectors.plans.planned import Planned
from tuner.selectors.shares import (
    check_share,
    portion,
    resumable,
    resumed,
    shortest_step,
    total_units,
)
from tuner.stats.halving import promoted

Bracket = list[tuple[int, int]]
"""For each rung: how many runs reach it, and how many steps they have then had."""

MAX_RUNS = 10_000


@dataclass
class Halving(Planned):
    """A rung's runs are `eta` times as long as those of the rung below.

    One pass through the `brackets` takes `share` of the budget. A budget too small for `rungs`
    rungs gets fewer. `promote: best` resumes the best 1/`eta` of a rung and discards the rest.
    `promote: challengers` discards nothing: see `challengers`.
    """

    eta: int = 3
    rungs: int = 4
    brackets: Literal["all", "first"] = "all"
    promote: Literal["best", "challengers"] = "best"
    share: float = 1.0
    overlaps = True

    def __post_init__(self) -> None:
        require(2 <= self.eta <= 100, "eta", self.eta, "2 to 100")
        most = int(math.log(MAX_RUNS + 1, self.eta)) + 1
        require(2 <= self.rungs <= most, "rungs", self.rungs, f"2 to {most}, with eta={self.eta}")
        check_share(self.share)

    def check(self, scope: Scope) -> None:
        if not scope.distinct:
            super().check(scope)

    def title(self, scope: Scope) -> str:
        return f"bracket{self._fitting_rungs(scope)}"

    def table(self, rungs: int) -> list[Bracket]:
        """Algorithm 1 of Li et al. (2018), from the bracket with the most runs down."""
        eta, table = self.eta, []
        for depth in range(rungs - 1, -1, -1):
            runs, skipped = math.ceil(rungs * eta**depth / (depth + 1)), rungs - 1 - depth
            table.append([(runs // eta**i, eta ** (skipped + i)) for i in range(depth + 1)])
        return table if self.brackets == "all" else table[:1]

    def plan(self, history: History, rng: Generator, lap: int) -> Plan:
        scope = history.scope
        table = self.table(self._fitting_rungs(scope))
        bracket, steps_in_all = table[lap % len(table)], _steps(table)

        def rung(level: int, had: int, why: str) -> Draft:
            length = bracket[level][1]
            stop = portion(scope, self.share, (length - had) / steps_in_all)
            pausable = length < bracket[-1][1]
            if scope.distinct:  # a rung's configurations must see the same tasks
                step = int((scope.budget.units or 0) * self.share) // steps_in_all
                stop = Draft(stop=max(step, 1) * (length - had), partial=pausable)
            why = f"bracket {lap + 1}, rung {level + 1} of {len(bracket)}: {why}"
            return stop.fill(Draft(pausable=pausable, rung=length, why=why))

        count, length = bracket[0]
        runs = [[attempt] for attempt in (yield [rung(0, 0, f"one of {count} new runs")] * count)]
        lengths, chosen = [length] * count, list(range(count))
        for level, (count, length) in enumerate(bracket[1:], 1):
            if self.promote == "best":
                chosen = promoted(chosen, lambda run: outcome(runs[run][-1]), count)
                why = f"among the best {count}"
            else:
                chosen, why = challengers(qualities_by_arm(runs), count)
            going = [run for run in chosen if resumable(runs[run][-1])]
            # In tuning, a configuration is one trial however often it is resumed.
            drafts = [
                resumed(runs[run][-1], rung(level, lengths[run], why)).fill(
                    Draft(counted=not scope.distinct)
                )
                for run in going
            ]
            for run, attempt in zip(going, (yield drafts), strict=True):
                runs[run].append(attempt)
                lengths[run] = length

    def _fitting_rungs(self, scope: Scope) -> int:
        attempts, units = scope.budget.attempts, total_units(scope)
        for rungs in range(self.rungs, 1, -1):
            table = self.table(rungs)
            counted = [bracket[:1] if scope.distinct else bracket for bracket in table]
            needed = sum(runs for bracket in counted for runs, _ in bracket)
            affordable = not units or _steps(table) * shortest_step(scope) <= units * self.share
            if affordable and needed <= (attempts or math.inf):
                return rungs
        return 2


def challengers(qualities: Sequence[Array], most: int) -> tuple[list[int], str]:
    """Sub-sampling (Huang et al. 2020): which runs go on, and why.

    The leader has the most observations. A run with fewer challenges it if its mean is at least
    that of some equally long stretch of the leader's, or if it has had very few. The leader goes
    on only if nobody does.
    """
    leader = max(range(len(qualities)), key=lambda i: (len(qualities[i]), qualities[i].mean()))
    lead, few = qualities[leader], math.sqrt(math.log(sum(map(len, qualities))))

    def challenges(own: Array) -> bool:
        if len(own) >= len(lead) or not own[-1]:
            return False
        stretches = np.lib.stride_tricks.sliding_window_view(lead, len(own)).mean(axis=1)
        return bool(len(own) < few or own.mean() >= stretches.min())

    found = [run for run, own in enumerate(qualities) if challenges(own)]
    found.sort(key=lambda run: -qualities[run].mean())
    return (found[:most], "it challenges the leader") if found else ([leader], "the leader")


def _steps(table: Sequence[Bracket]) -> int:
    """What one pass costs, as a resumed run pays only for its new steps."""
    return sum(
        runs * (length - (bracket[rung - 1][1] if rung else 0))
        for bracket in table
        for rung, (runs, length) in enumerate(bracket)
    )
