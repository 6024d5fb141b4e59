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

    def score(self, seconds: float, cap: float, stopped: bool) -> tuple[float, RunState]:
        if seconds >= self.cutoff or (stopped and cap >= self.cutoff):
            return self.penalty * self.cutoff, "timeout"
        return (max(seconds, cap), "capped") if stopped or seconds >= cap else (seconds, "complete")
