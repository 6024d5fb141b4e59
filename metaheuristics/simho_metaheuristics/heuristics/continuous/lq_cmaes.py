"""lq-CMA-ES (Hansen 2019): a quadratic model ranks the candidates whenever it can be trusted.

Beyond the paper, the model's curvature also shapes the covariance.
"""

import math
from collections import deque
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from simho_metaheuristics.core.errors import require
from simho_metaheuristics.core.protocols import Problem
from simho_metaheuristics.heuristics.continuous.cmaes import CMAES, usual_size
from simho_metaheuristics.heuristics.continuous.frame import (
    Frame,
    Indices,
    Steps,
    Vector,
    is_flat,
    require_at_most,
)
from simho_metaheuristics.heuristics.continuous.gaussian import Gaussian
from simho_metaheuristics.heuristics.continuous.quadratic import Quadratic

TRUSTED, PLAUSIBLE = 0.85, 0.7
"""Rank correlations between the model and the latest costs."""
LATEST = 15
SHAPING_RATE = 0.1
SMALLEST_STEP = 1e-13


@dataclass(frozen=True)
class LQCMAES(CMAES):
    batch: int = 1
    """The fewest candidates to evaluate at once."""

    def __post_init__(self) -> None:
        super().__post_init__()
        require(self.batch >= 1, "batch", self.batch, "at least 1")

    def check(self, problem: Problem) -> None:
        require_at_most(100, problem, "lq_cmaes")

    def steps(self, frame: Frame, point: Vector, cost: float, rng: Generator) -> Steps[None]:
        gaussian = Gaussian(point, self.step, self.population or usual_size(frame.size))
        model, optimum = Quadratic(gaussian), None
        leaders: deque[float] = deque(maxlen=10)
        patience, idle = 100 + 100 * frame.size**1.5 / gaussian.population, 0
        while gaussian.reach > SMALLEST_STEP and idle < patience:
            candidates = frame.mirror(gaussian.sample(rng))
            if optimum is not None:
                candidates[0] = frame.clip(optimum)
            ranking, least = yield from _rank(candidates, model, self.batch)
            optimum = model.optimum()
            stretch = _stretch(gaussian, model)
            gaussian.update(candidates[ranking])
            if stretch is not None:
                gaussian.stretch(stretch)
            leaders.append(least)
            idle, cost = (0, least) if least < cost else (idle + 1, cost)
            if len(leaders) == leaders.maxlen and is_flat(leaders):
                return


def _stretch(gaussian: Gaussian, model: Quadratic) -> Vector | None:
    """A map that keeps the volume, and takes the covariance towards the model's inverse Hessian."""
    if not model.is_full or model.agreement(LATEST) < PLAUSIBLE:
        return None
    values, vectors = model.curvature()
    if not values[-1] > 0:
        return None
    logs = -0.5 * np.log(np.maximum(np.abs(values), 1e-8 * values[-1]))
    axes = gaussian.axes @ vectors
    return (axes * np.exp(SHAPING_RATE * (logs - logs.mean()))) @ axes.T


def _rank(candidates: Vector, model: Quadratic, batch: int) -> Steps[tuple[Indices, float]]:
    """Evaluate more and more of the most promising candidates, until the model ranks well."""
    size = len(candidates)
    costs, waiting = np.full(size, math.inf), np.ones(size, dtype=bool)
    model.look_at(candidates)
    done, wanted = 0, int(1 + max(0.02 * size, 4 - len(model.costs)))
    while done < size:
        order = model.predict().argsort()
        chosen = order[waiting[order]][: max(wanted - done, batch)]
        costs[chosen], waiting[chosen] = (yield candidates[chosen]), False
        model.add(chosen, costs[chosen])
        done, wanted = done + len(chosen), wanted + math.ceil(wanted / 2)
        latest = int(max(LATEST, min(1.2 * done, 0.75 * size)))
        feasible = np.isfinite(costs).sum() == done
        if done < size and feasible and model.agreement(latest) >= TRUSTED:
            return model.predict().argsort(), costs.min()
    return costs.argsort(), costs.min()
