"""Differential evolution (Storn and Price 1997)."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.random import Generator

from simho_metaheuristics.core.domains import Box
from simho_metaheuristics.core.errors import require
from simho_metaheuristics.core.populations import PopulationBased, collapsed
from simho_metaheuristics.core.search import Search


@dataclass(frozen=True)
class DifferentialEvolution(PopulationBased):
    scale: float = 0.5
    crossover: float = 0.9
    base: Literal["rand", "best", "current_to_best"] = "rand"
    least = 4

    def __post_init__(self) -> None:
        super().__post_init__()
        require(0 < self.scale <= 2, "scale", self.scale, "a number above 0, at most 2")
        require(0 <= self.crossover <= 1, "crossover", self.crossover, "a number from 0 to 1")

    def evolve(self, box: Box, members: np.ndarray, rng: Generator) -> Search:
        size = len(members)
        costs = np.array((yield list(members)))
        while not collapsed(members, box):
            taken = rng.random(members.shape) < self.crossover
            taken[np.arange(size), rng.integers(box.size, size=size)] = True
            trials = np.where(taken, self._mutants(members, costs, rng), members)
            # Half stop on the bound, where many optima lie; all would pile up on it for good.
            bounded = np.clip(trials, box.low, box.high)
            stays = (bounded == trials) | (rng.random(trials.shape) < 0.5)
            trials = np.where(stays, bounded, bounded + (members - bounded) / 2)
            trial_costs = np.array((yield list(trials)))
            kept = trial_costs <= costs
            members = np.where(kept[:, None], trials, members)
            costs = np.minimum(trial_costs, costs)

    def _mutants(self, members: np.ndarray, costs: np.ndarray, rng: Generator) -> np.ndarray:
        base, plus, minus = members[_three_others(len(members), rng)]
        if self.base != "rand":
            best = members[costs.argmin()]
            base = best if self.base == "best" else members + self.scale * (best - members)
        return base + self.scale * (plus - minus)


def _three_others(size: int, rng: Generator) -> np.ndarray:
    """For each member, three different ones that are not itself."""
    chosen = [np.arange(size)]
    for count in (1, 2, 3):
        draw = rng.integers(size - count, size=size)
        for taken in np.sort(chosen, axis=0):
            draw += draw >= taken
        chosen.append(draw)
    return np.array(chosen[1:])
