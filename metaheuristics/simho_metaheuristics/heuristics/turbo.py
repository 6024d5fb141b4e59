"""Bayesian optimization in one trust region, with restarts: TuRBO-1 (Eriksson et al. 2019)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.random import Generator

from simho_metaheuristics.core.errors import require
from simho_metaheuristics.core.protocols import Solution
from simho_metaheuristics.core.search import Search
from simho_metaheuristics.core.threads import one_thread
from simho_metaheuristics.heuristics.bo import ModelBased

LEAST_SIDE, MOST_SIDE = 0.5**7, 1.6
SUCCESSES_TO_GROW = 3
LEAST_GAIN = 1e-3
PERTURBED_AXES = 20


@dataclass(frozen=True)
class TuRBO(ModelBased):
    kernel: Literal["rbf", "matern"] = "matern"
    batch: int = 5
    side: float = 0.8

    def __post_init__(self) -> None:
        super().__post_init__()
        require(0.01 <= self.side <= MOST_SIDE, "side", self.side, "a number from 0.01 to 1.6")

    def _search(self, problem: Any, initial: Sequence[Solution], rng: Generator) -> Search:
        while surrogate := (yield from self._explore(problem, initial, rng)):
            yield from self._descend(surrogate, problem.domain.size, rng)
            initial = ()

    def _descend(self, surrogate: Any, axes: int, rng: Generator) -> Search:
        from simho_metaheuristics.models.proposals import by_thompson_sampling

        side, streak = self.side, 0
        failures_to_shrink = math.ceil(max(4, axes) / self.batch)
        while side >= LEAST_SIDE:
            with one_thread():
                models = surrogate.models()
                candidates = _in_region(models.centre, models.cost.kernel.lengths, side, rng)
                orders = by_thompson_sampling(models, candidates, self.batch, rng)
            batch = [x for order in orders if (x := surrogate.first_new(order)) is not None]
            if not batch:
                return
            best, costs = min(surrogate.costs), (yield batch)
            # Against the spread of the best costs, so that adding a constant changes nothing.
            spread = np.sort(surrogate.costs)[:axes][-1] - best
            surrogate.add(batch, costs)
            gained = best - min(costs) > (LEAST_GAIN * spread if spread < 1e70 else 0)
            streak = max(streak, 0) + 1 if gained else min(streak, 0) - 1
            if streak in (SUCCESSES_TO_GROW, -failures_to_shrink):
                side, streak = min(2 * side, MOST_SIDE) if gained else side / 2, 0


def _in_region(centre: np.ndarray, lengths: np.ndarray, side: float, rng: Generator) -> np.ndarray:
    """The region has the volume of a cube of that side, and the shape of the length scales."""
    axes = len(centre)
    reach = side / 2 * lengths / np.exp(np.log(lengths).mean())
    low, high = np.maximum(centre - reach, 0), np.minimum(centre + reach, 1)
    shape = min(max(200 * axes, 500), 5000), axes
    moved = rng.random(shape) < PERTURBED_AXES / axes
    return np.where(moved, low + (high - low) * rng.random(shape), centre)
