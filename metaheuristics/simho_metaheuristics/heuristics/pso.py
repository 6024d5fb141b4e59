"""Particle swarm optimization, with the constriction coefficients of Clerc and Kennedy (2002)."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.random import Generator

from simho_metaheuristics.core.domains import Box
from simho_metaheuristics.core.errors import check_range
from simho_metaheuristics.core.populations import PopulationBased, collapsed, first_population
from simho_metaheuristics.core.search import Search


@dataclass(frozen=True)
class ParticleSwarm(PopulationBased):
    inertia: float = 0.7298
    cognitive: float = 1.49618
    social: float = 1.49618
    topology: Literal["global", "ring"] = "global"
    usual = 40

    def __post_init__(self) -> None:
        super().__post_init__()
        for key, most in (("inertia", 1), ("cognitive", 4), ("social", 4)):
            check_range(self, [key], 0, most)

    def evolve(self, box: Box, members: np.ndarray, rng: Generator) -> Search:
        size = len(members)
        bests = positions = members
        velocities = (first_population(box, (), size, rng) - positions) / 2
        best_costs = np.array((yield list(positions)))
        while not collapsed(positions, box):
            own, shared = rng.random((2, *positions.shape))
            velocities = (
                self.inertia * velocities
                + self.cognitive * own * (bests - positions)
                + self.social * shared * (bests[self._leaders(best_costs)] - positions)
            )
            unbounded = positions + velocities
            positions = np.clip(unbounded, box.low, box.high)
            velocities[positions != unbounded] *= -0.5
            costs = np.array((yield list(positions)))
            bests = np.where((costs <= best_costs)[:, None], positions, bests)
            best_costs = np.minimum(costs, best_costs)

    def _leaders(self, costs: np.ndarray) -> Any:
        if self.topology == "global":
            return costs.argmin()
        places = np.arange(len(costs))
        neighbours = (places[:, None] + (-1, 0, 1)) % len(costs)
        return neighbours[places, costs[neighbours].argmin(axis=1)]
