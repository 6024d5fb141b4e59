"""Costs that know more than their value. Heuristics may treat them as plain numbers."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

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


class Constrained(float):
    """Orders solutions by Deb's rule: the feasible by objective, then the rest by violation."""

    objective: float
    constraints: tuple[float, ...]
    """Each holds if it is at most 0."""

    def __new__(cls, objective: float, constraints: Sequence[float]) -> "Constrained":
        violation = sum(value for value in constraints if value > 0)
        rank = min(objective, INFEASIBLE / 2)
        if violation:
            bounded = min(max(violation, LEAST_VIOLATION), MOST_VIOLATION)
            rank = 2 * INFEASIBLE * bounded / LEAST_VIOLATION
        cost = super().__new__(cls, rank)
        cost.objective, cost.constraints = objective, tuple(constraints)
        return cost

    def __reduce__(self) -> tuple[type, tuple[float, tuple[float, ...]]]:
        return Constrained, (self.objective, self.constraints)


def particulars(cost: float) -> dict[str, Any]:
    """What its value alone does not tell, as JSON."""
    if not isinstance(cost, Constrained):
        return {}
    return {"objective": cost.objective, "constraints": list(cost.constraints)}


def pack(costs: Sequence[float]) -> NDArray[np.float64]:
    """For storage. Under constraints, a row has the objective and then their values."""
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
