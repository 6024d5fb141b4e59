"""CMA-ES, on `cma`."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from simho_metaheuristics.core.errors import require
from simho_metaheuristics.heuristics.continuous.frame import (
    Frame,
    FromPoint,
    Steps,
    Vector,
    is_flat,
)

MAX_FULL_COVARIANCE = 200
FLAT_GENERATIONS = 3


@dataclass(frozen=True)
class CMAES(FromPoint):
    population: int | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        valid = self.population is None or 2 <= self.population <= 10**5
        require(valid, "population", self.population, "from 2 to 100,000, or null")

    def usual_population(self, problem: Any) -> int:
        return usual_size(max(problem.domain.size, 1))

    def steps(self, frame: Frame, point: Vector, cost: float, rng: Generator) -> Steps[None]:
        from cma import CMAEvolutionStrategy

        # `cma` needs two dimensions; a second one has no effect on the cost.
        mean = np.resize(point, max(frame.size, 2))
        options = {
            "popsize": self.population or usual_size(frame.size),
            "randn": lambda *shape: rng.standard_normal(shape),
            "seed": math.nan,
            "verbose": -9,
            "signals_filename": "",
            "CMA_diagonal": frame.size > MAX_FULL_COVARIANCE,
            "CMA_mirrors": 0,  # these two would draw from NumPy's global generator
            "AdaptSigma": _cumulative_adaptation(),
            "maxiter": math.inf,
            "tolfun": 0,  # absolute, so wrong for costs on another scale
            "tolfunhist": 0,
            "tolx": 1e-13,
            "tolflatfitness": 10,
        }
        strategy, flat = CMAEvolutionStrategy(mean, self.step, options), 0
        while flat < FLAT_GENERATIONS and not strategy.stop():
            candidates = strategy.ask()
            costs = yield frame.mirror(np.array(candidates)[:, : frame.size])
            flat = flat + 1 if is_flat(costs) else 0
            strategy.tell(candidates, np.minimum(costs, 1e300).tolist())


def usual_size(dimension: int) -> int:
    return 4 + int(3 * math.log(dimension))


def _cumulative_adaptation() -> type:
    from cma.sigma_adaptation import CMAAdaptSigmaCSA

    return CMAAdaptSigmaCSA
