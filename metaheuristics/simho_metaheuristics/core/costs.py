"""Costs that know more than their value. Heuristics may treat them as plain numbers."""

import math
from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import NDArray

from simho_metaheuristics.core.protocols import Findings, Metrics

INFEASIBLE = 1e80
"""Under constraints, feasible solutions cost less than this and all others more."""

LEAST_VIOLATION, MOST_VIOLATION = 1e-30, 1e30


class Failure(float):
    """The infinite cost of an evaluation that failed."""

    error: str

    def __new__(cls, error: str) -> "Failure":
        failure = super().__new__(cls, math.inf)
        failure.error = error
        return failure

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return Failure, (self.error,)


class Printed(float):
    """A cost that was read from a program's output."""

    line: str

    def __new__(cls, cost: float, line: str) -> Self:
        printed = super().__new__(cls, cost)
        printed.line = line
        return printed

    def __reduce__(self) -> tuple[type, tuple[float, str]]:
        return Printed, (float(self), self.line)


class Measured(float):
    """A cost that came with metrics."""

    metrics: Metrics

    def __new__(cls, cost: float, metrics: Metrics) -> Self:
        measured = super().__new__(cls, cost)
        measured.metrics = metrics
        return measured

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Measured, (float(self), self.metrics)


class Constrained(Measured):
    """Orders solutions by Deb's rule: the feasible by objective, then the rest by violation."""

    objective: float
    constraints: tuple[float, ...]
    """Each holds if it is at most 0."""

    def __new__(
        cls, objective: float, constraints: Sequence[float], metrics: Metrics | None = None
    ) -> Self:
        violation = sum(value for value in constraints if value > 0)
        rank = min(objective, INFEASIBLE / 2)
        if violation:
            bounded = min(max(violation, LEAST_VIOLATION), MOST_VIOLATION)
            rank = 2 * INFEASIBLE * bounded / LEAST_VIOLATION
        cost = super().__new__(cls, rank, metrics or {})
        cost.objective, cost.constraints = objective, tuple(constraints)
        return cost

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Constrained, (self.objective, self.constraints, self.metrics)


def objective_of(cost: float) -> float:
    """Without the penalty for breaking a constraint."""
    return cost.objective if isinstance(cost, Constrained) else float(cost)


def metrics_of(cost: float) -> Metrics:
    return cost.metrics if isinstance(cost, Measured) else {}


def line_of(cost: float) -> str | None:
    return cost.line if isinstance(cost, Printed) else None


def with_metrics(cost: float, metrics: Metrics) -> float:
    if isinstance(cost, Constrained):
        return Constrained(cost.objective, cost.constraints, metrics)
    return Measured(cost, metrics) if metrics else cost


def error_of(cost: float) -> str:
    """Of a cost that is not finite."""
    return cost.error if isinstance(cost, Failure) else f"a cost was {cost}"


def findings_of(best: float) -> Findings:
    """What the value of the best cost does not tell."""
    if not isinstance(best, Constrained):
        return Findings(metrics=metrics_of(best), line=line_of(best))
    return Findings(0, None, best.objective, list(best.constraints), best.metrics)


def pack(costs: Sequence[float]) -> NDArray[np.float64]:
    """For storage. Under constraints, a row has the objective and then their values. No metrics."""
    finite = next((cost for cost in costs if cost < math.inf), None)
    if not isinstance(finite, Constrained):
        return np.array(costs, dtype=float)
    rows = [(c.objective, *c.constraints) if isinstance(c, Constrained) else (c,) for c in costs]
    width = max(map(len, rows))
    return np.array([(*row, *[0.0] * (width - len(row))) for row in rows])


def unpack(packed: NDArray[np.float64]) -> list[float]:
    if packed.ndim == 1:
        return packed.tolist()
    return [Constrained(cost, rest) if cost < math.inf else cost for cost, *rest in packed.tolist()]
