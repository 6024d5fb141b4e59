"""Run time as the cost: penalized timeouts (PAR10), and adaptive capping."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from simho_metaheuristics.core.errors import require
from tuner.core.rows import RunState
from tuner.core.standings import Standing
from tuner.core.tasks import TaskOrder

LEAST_CAP = 0.05
"""Seconds. Below this, times are mostly the clock's own noise."""


@dataclass(frozen=True)
class Runtime:
    cutoff: float = math.inf
    penalty: float = 10
    """A run that reaches the cutoff costs this many cutoffs."""
    capping: bool = True
    slack: float = 2
    """A run is stopped once its configuration has taken this many times the leader's time.

    It is scored at that time, which is a lower bound, and already enough to lose.
    """

    def __post_init__(self) -> None:
        require(self.cutoff > 0, "cutoff", self.cutoff, "seconds above 0")
        require(1 <= self.penalty < math.inf, "penalty", self.penalty, "a number from 1 up")
        require(1 < self.slack < math.inf, "slack", self.slack, "a number above 1")

    def allowance(
        self, standing: Standing | None, leader: Standing, tasks: range, order: TaskOrder
    ) -> list[float] | None:
        """An attempt's `caps`."""
        if not self.capping or standing is leader or not leader.values:
            return None
        by_instance: dict[int, list[float]] = {}
        for task, seconds in leader.values.items():
            by_instance.setdefault(order.instance(task), []).append(seconds)
        slowest = max(leader.values.values())

        def allowed(task: int) -> float:
            # One lucky run of the leader's must not set the pace for a whole heat.
            usual = median(by_instance.get(order.instance(task), [slowest]))
            return self.slack * max(leader.values.get(task, 0), usual)

        own = standing.values if standing else {}
        credit = max(sum(allowed(task) - seconds for task, seconds in own.items()), 0)
        return [allowed(task) + credit * (task == tasks[0]) for task in tasks]

    def cap(self, caps: Sequence[float] | None, times: Sequence[float]) -> float:
        if caps is None:
            return self.cutoff
        left = sum(caps[: len(times) + 1]) - sum(times)
        return float(min(max(left, LEAST_CAP), self.cutoff))

    def score(self, cost: float, cap: float, stopped: bool) -> tuple[float, RunState]:
        if cost >= self.cutoff or (stopped and cap >= self.cutoff):
            return self.penalty * self.cutoff, "timeout"
        return (max(cost, cap), "capped") if stopped or cost >= cap else (cost, "complete")


@dataclass(frozen=True)
class RuntimeBesideCost(Runtime):
    """irace's rules, for a target that prints both. Its cost may be a quality, or its own PAR10."""

    digits: int = 0
    """A cap is rounded up to these decimal places."""
    capped_as_timeout: bool = True

    def allowance(
        self, standing: Standing | None, leader: Standing, tasks: range, order: TaskOrder
    ) -> list[float] | None:
        """None unless the costs are times, as a slow run may otherwise be the best."""
        alike = [
            math.isclose(cost, leader.seconds[task], rel_tol=0.1, abs_tol=LEAST_CAP)
            for task, cost in leader.values.items()
            if cost < self.cutoff
        ]
        return super().allowance(standing, leader, tasks, order) if alike and all(alike) else None

    def cap(self, caps: Sequence[float] | None, times: Sequence[float]) -> float:
        scale = 10.0**self.digits
        return min(math.ceil(super().cap(caps, times) * scale) / scale, self.cutoff)

    def score(self, cost: float, cap: float, stopped: bool) -> tuple[float, RunState]:
        if cost >= self.cutoff and self.penalty != 1:
            cost = self.penalty * self.cutoff
        elif cap <= cost < self.cutoff and self.capped_as_timeout:
            cost = self.cutoff
        return cost, "complete" if not stopped else "timeout" if cap >= self.cutoff else "capped"
