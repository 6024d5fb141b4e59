"""A real-coded genetic algorithm, with Deb's bounded crossover (SBX) and polynomial mutation."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from simho_metaheuristics.core.arrays import Array
from simho_metaheuristics.core.domains import Box
from simho_metaheuristics.core.errors import check_range, require
from simho_metaheuristics.core.populations import PopulationBased
from simho_metaheuristics.core.search import Search

MAX_BARREN = 50
"""Generations in a row without a new point, after which the run has converged."""


@dataclass(frozen=True)
class GeneticAlgorithm(PopulationBased):
    crossover: float = 1.0
    crossover_index: float = 2.0
    mutations: float = 1.0
    mutation_index: float = 20.0

    def __post_init__(self) -> None:
        super().__post_init__()
        require(0 <= self.crossover <= 1, "crossover", self.crossover, "a number from 0 to 1")
        check_range(self, ("crossover_index", "mutations", "mutation_index"), 0, 1000)

    def evolve(self, box: Box, members: np.ndarray, rng: Generator) -> Search:
        size = len(members)
        members, costs, barren = box.to_unit(members), np.array((yield list(members))), 0
        while barren < MAX_BARREN:
            rivals = rng.integers(size, size=(2, 2, (size + 1) // 2))
            parents = members[np.where(costs[rivals[0]] <= costs[rivals[1]], *rivals)]
            children = self._cross(parents, rng)
            children = mutate(children, self.mutations / box.size, self.mutation_index, rng)
            is_new = (children[:, None] != parents).any(axis=-1).all(axis=1)
            children = children[is_new][:size]
            barren = 0 if len(children) else barren + 1
            costs = np.append(costs, (yield list(box.from_unit(children))))
            survivors = np.argsort(costs, kind="stable")[:size]
            members, costs = np.vstack([members, children])[survivors], costs[survivors]

    def _cross(self, parents: Array, rng: Generator) -> Array:
        """A pair that crosses does so on half of the axes."""
        shape = parents.shape[1:]
        crossing = (rng.random((shape[0], 1)) < self.crossover) & (rng.random(shape) < 0.5)
        children = simulated_binary(parents, self.crossover_index, rng)
        return np.where(crossing, children, parents)


def simulated_binary(parents: Array, index: float, rng: Generator) -> Array:
    """Two children of each pair along the first axis, within the unit cube."""
    low, high = parents.min(axis=0), parents.max(axis=0)
    gap, draw = high - low, rng.random(low.shape)
    room = gap / np.maximum(gap + 2 * np.array([low, 1 - high]), 1e-300)
    share = draw * (2 - room ** (index + 1))
    spread = np.where(share <= 1, share, 1 / (2 - share)) ** (1 / (index + 1))
    children = (low + high + gap * np.array([-spread[0], spread[1]])) / 2
    return np.clip(np.where(rng.random(low.shape) < 0.5, children, children[::-1]), 0, 1)


def mutate(points: Array, rate: float, index: float, rng: Generator) -> Array:
    draw, power = rng.random(points.shape), index + 1
    down = draw < 0.5
    share, room = 2 * np.minimum(draw, 1 - draw), np.where(down, points, 1 - points)
    step = 1 - (share + (1 - share) * (1 - room) ** power) ** (1 / power)
    moved = np.clip(points + np.where(down, -step, step), 0, 1)
    return np.where(rng.random(points.shape) < rate, moved, points)
