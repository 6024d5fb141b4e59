"""SciPy's SLSQP and L-BFGS-B, on finite differences that are evaluated as batches."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from numpy.random import Generator

from simho_metaheuristics.core.costs import Constrained
from simho_metaheuristics.core.errors import require
from simho_metaheuristics.core.protocols import Problem
from simho_metaheuristics.heuristics.continuous.differences import Differences
from simho_metaheuristics.heuristics.continuous.frame import (
    Frame,
    FromPoint,
    Steps,
    Vector,
    gains,
    require_at_most,
)
from simho_metaheuristics.heuristics.continuous.inversion import Evaluate, inverted

BOLDNESS = 3e4
"""BFGS updates soon correct a first step that is too long, but only slowly a short one."""


@dataclass(frozen=True)
class QuasiNewton(FromPoint):
    difference: float = 1e-9
    """The width of a finite difference, as a share of each axis."""

    def __post_init__(self) -> None:
        super().__post_init__()
        require(0 < self.difference <= 0.1, "difference", self.difference, "above 0, up to 0.1")

    takes_constraints = False

    def arguments(self, local: Differences) -> dict[str, Any]:
        """For `scipy.optimize.minimize`."""
        raise NotImplementedError

    def steps(self, frame: Frame, point: Vector, cost: float, rng: Generator) -> Steps[None]:
        return inverted(partial(self._minimize, frame, point, cost))

    def _minimize(self, frame: Frame, point: Vector, cost: float, evaluate: Evaluate) -> None:
        from scipy.optimize import Bounds, minimize

        constrained = self.takes_constraints and isinstance(cost, Constrained)
        local = Differences(frame, point, cost, self.difference, evaluate, constrained)
        while True:
            point, before, was_central = local.restart(), local.least, local.central
            minimize(x0=point, bounds=Bounds(frame.low, frame.high), **self.arguments(local))
            if was_central and not gains(local.least, before):
                return
            local.central = True


@dataclass(frozen=True)
class SLSQP(QuasiNewton):
    takes_constraints = True

    def check(self, problem: Problem) -> None:
        require_at_most(200, problem, "slsqp")

    def arguments(self, local: Differences) -> dict[str, Any]:
        scale = self.step * (1 if local.constrained else BOLDNESS)
        limits = {
            "type": "ineq",
            "fun": lambda x: -local.values(x)[1:],
            "jac": lambda x: -local.slopes(x)[1:],
        }
        return {
            "method": "SLSQP",
            "fun": lambda x: scale * local.values(x)[0],
            "jac": lambda x: scale * local.slopes(x)[0],
            "constraints": [limits] if local.constrained else [],
            "options": {"ftol": 1e-14 if local.constrained else 1e-30, "maxiter": 10**9},
        }


@dataclass(frozen=True)
class BFGS(QuasiNewton):
    def check(self, problem: Problem) -> None:
        require_at_most(2000, problem, "bfgs")

    def arguments(self, local: Differences) -> dict[str, Any]:
        return {
            "method": "L-BFGS-B",
            "fun": lambda x: self.step * local.values(x)[0],
            "jac": lambda x: self.step * local.slopes(x)[0],
            "options": {"ftol": 0, "gtol": 0, "maxcor": 30, "maxiter": 10**9, "maxfun": 10**9},
        }
