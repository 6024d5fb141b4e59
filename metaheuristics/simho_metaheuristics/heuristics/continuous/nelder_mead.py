"""SciPy's Nelder-Mead."""

import math
from collections import deque
from dataclasses import dataclass
from functools import partial
from operator import le

import numpy as np
from numpy.random import Generator

from simho_metaheuristics.core.protocols import Problem
from simho_metaheuristics.core.search import Search
from simho_metaheuristics.heuristics.continuous.frame import (
    Frame,
    FromPoint,
    Vector,
    is_flat,
    require_at_most,
)
from simho_metaheuristics.heuristics.continuous.inversion import Converged, Evaluate, inverted

SMALLEST_MOVE = 1e-14


@dataclass(frozen=True)
class NelderMead(FromPoint):
    adaptive: bool = True
    """Gao and Han's coefficients, which depend on the dimension."""

    def check(self, problem: Problem) -> None:
        require_at_most(2000, problem, "nelder_mead")

    def moves(self, frame: Frame, point: Vector, cost: float, rng: Generator) -> Search:
        return inverted(partial(self._minimize, frame, point, cost))

    def _minimize(self, frame: Frame, point: Vector, cost: float, evaluate: Evaluate) -> None:
        """In the box's own units, which this method does not mind, as that saves time."""
        from scipy.optimize import minimize

        box, free, has_fixed = frame.box, frame.free, not frame.free.all()
        simplex = frame.outside(
            np.vstack([point, point + np.diag(frame.inwards(point, self.step))])
        )
        low, high = box.low.tolist(), box.high.tolist()
        known, window = deque([cost, *evaluate(simplex[1:])]), 2 * frame.size + 6
        recent: list[float] = []
        earlier = point

        def objective(x: Vector) -> float:
            nonlocal earlier
            if known:
                return known.popleft()
            if has_fixed:
                x, values = box.low.copy(), x
                x[free] = values
            if len(recent) == window:
                moved = np.abs(frame.inside(x) - earlier).max()
                if is_flat(recent) or moved < SMALLEST_MOVE:
                    raise Converged
                earlier = frame.inside(x)
                recent.clear()
            place = x.tolist()
            if not (all(map(le, low, place)) and all(map(le, place, high))):
                # SciPy's own bounds would flatten the simplex against a face for good.
                x = np.array([*map(_mirrored, place, low, high)])
            recent.extend(evaluate([x]))
            return recent[-1]

        options = {
            "initial_simplex": simplex[:, free],
            "adaptive": self.adaptive and frame.size > 1,
            "xatol": -1,
            "maxiter": math.inf,
            "maxfev": math.inf,
        }
        minimize(objective, simplex[0, free], method="Nelder-Mead", options=options)


def _mirrored(value: float, low: float, high: float) -> float:
    if low <= value <= high:
        return value
    width = high - low
    return max(low, high - abs((value - low) % (2 * width) - width))
