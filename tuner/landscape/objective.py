"""An objective with an allowance of evaluations, and a local search that keeps within it."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from simho_metaheuristics.core.arrays import Array
from simho_metaheuristics.core.domains import Box
from tuner.landscape.sample import MAX_VALUE

MAX_ROUNDS, SETTLED = 4, 1e-3


class Spent(Exception):
    """The allowance has run out."""


class Objective:
    def __init__(self, cost: Callable[[Any], float], allowance: int) -> None:
        self._cost, self.allowance = cost, allowance
        self.calls: float = 0

    def __call__(self, solution: Any) -> float:
        """NaN where the evaluation fails."""
        self.charge(1)
        cost = float(np.asarray(self._cost(solution.copy())).item())
        return cost if abs(cost) < MAX_VALUE else math.nan

    def charge(self, evaluations: float) -> None:
        if self.calls + evaluations > self.allowance:
            raise Spent
        self.calls += evaluations


class _Failed(Exception):
    pass


def descend(objective: Objective, box: Box, start: Array) -> tuple[Array, float]:
    """The best point that L-BFGS-B sees. It stops at a failed evaluation."""
    from scipy.optimize import minimize

    best, least, scale = start, objective(start), 0.0
    first = least

    def relative(unit: Array) -> float:
        """Without the objective's offset and unit, on which the stopping rules would depend."""
        nonlocal best, least
        x = box.from_unit(unit)
        if math.isnan(cost := objective(x)):
            raise _Failed
        if cost < least:
            best, least = x, cost
        return (cost - first) / (scale or 1)

    unit = box.to_unit(start)
    try:
        if not math.isnan(first):
            scale = abs(relative(unit + 0.01 * np.sign(0.5 - unit)))
            # A poor curvature estimate can stop it on a slope: start again until it stays put.
            for _ in range(MAX_ROUNDS):
                minimize(relative, unit, method="L-BFGS-B", bounds=[(0, 1)] * box.size)
                before, unit = unit, box.to_unit(best)
                if np.abs(unit - before).max() < SETTLED:
                    break
    except _Failed:
        pass
    return best, least
