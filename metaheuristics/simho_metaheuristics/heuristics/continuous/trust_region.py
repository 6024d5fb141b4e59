"""COBYQA: a trust region on quadratic models that interpolate the costs."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.random import Generator

from simho_metaheuristics.core.protocols import Problem
from simho_metaheuristics.heuristics.continuous.frame import (
    MARGIN,
    Frame,
    FromPoint,
    Steps,
    Vector,
    parts,
    require_at_most,
)
from simho_metaheuristics.heuristics.continuous.inversion import Evaluate, inverted

SMALLEST_RADIUS = 1e-10
FAILED = 10.0
"""What a failure counts as, in typical changes over a first step."""


@dataclass(frozen=True)
class TrustRegion(FromPoint):
    def check(self, problem: Problem) -> None:
        require_at_most(100, problem, "trust_region")

    def steps(self, frame: Frame, point: Vector, cost: float, rng: Generator) -> Steps[None]:
        return inverted(partial(self._minimize, frame, point, cost))

    def _minimize(self, frame: Frame, point: Vector, cost: float, evaluate: Evaluate) -> None:
        # SciPy's copy holds a global lock while it runs, so a paused run would block all others.
        from cobyqa import minimize
        from scipy.optimize import NonlinearConstraint

        probes = frame.clip(
            point + self.step * np.vstack([np.eye(frame.size), -np.eye(frame.size)])
        )
        costs = evaluate(probes)
        known = {x.tobytes(): c for x, c in zip([point, *probes], [cost, *costs], strict=True)}
        start = np.array(parts(cost))
        changes = np.abs([parts(c) - start for c in (cost, *costs) if c < math.inf])
        spans = np.array([np.median(c[c > 0]) if c.any() else 0.0 for c in changes.T])
        scales = np.where(spans > 0, spans, np.abs(start) + 1e-300)
        levels = np.r_[start[0], -MARGIN * scales[1:]]

        def values(x: Vector) -> Vector:
            if (key := x.tobytes()) not in known:
                [known[key]] = evaluate(x[None])
                if len(known) > 4 * frame.size + 4:
                    del known[next(iter(known))]
            failed = known[key] == math.inf
            return np.full(len(start), FAILED) if failed else (parts(known[key]) - levels) / scales

        limits = [NonlinearConstraint(lambda x: values(x)[1:], -math.inf, 0)] * (len(start) > 1)
        bounds = np.c_[frame.low, frame.high]
        options = {
            "radius_init": self.step,
            "radius_final": min(SMALLEST_RADIUS, self.step),
            "maxfev": 10**9,
            "feasibility_tol": MARGIN,
            "maxiter": 10**9,
        }
        with np.errstate(all="ignore"):
            minimize(lambda x: values(x)[0], point, (), bounds, limits, options=options)
