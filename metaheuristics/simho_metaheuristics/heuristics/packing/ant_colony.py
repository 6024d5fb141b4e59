"""An ant colony whose pheromone says which sizes go well together in a bin."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simho_metaheuristics.core.errors import InputError, require
from simho_metaheuristics.core.jit import hot, inlined, uniform
from simho_metaheuristics.core.populations import check_population
from simho_metaheuristics.problems.bpp.fits import Whole
from simho_metaheuristics.problems.bpp.packing import PackingWalk, save_best, squared_fills
from simho_metaheuristics.problems.bpp.problem import BinPacking
from simho_metaheuristics.walks.heuristic import WalkHeuristic

MAX_ITEMS = 20_000
MAX_CLASSES = 128
"""With more different weights, neighbouring ones share their pheromone."""
LEAST_PHEROMONE = 0.01
USUAL_POPULATION, USUAL_ANTS = 10, 500


class Colony(NamedTuple):
    """Items of one weight are a kind."""

    pheromone: NDArray[np.float64]
    size_class: Whole
    appeal: NDArray[np.float64]
    first: Whole
    """Each kind's first item, and at the end the number of items."""
    following: Whole
    """Each kind's next unpacked item."""
    attraction: NDArray[np.float64]
    """Of the open bin's items on each class."""
    sequence: Whole
    """The kinds in the order of packing, with -1 for each new bin."""
    leader: Whole
    """The sequence of the best ant of this generation."""


@dataclass
class Memory:
    ants: int = 0
    fitness: float = 0.0
    """The leader's mean squared fill."""


@hot
def forage(walk: PackingWalk, params: Any, memory: Memory, colony: Colony) -> None:
    while walk.going():
        _pack(walk, colony)
        save_best(walk)
        walk.now.moves += walk.size()
        fitness = squared_fills(walk) / walk.now.used
        if fitness > memory.fitness:
            memory.fitness = fitness
            for index in range(len(colony.leader)):
                colony.leader[index] = colony.sequence[index]
        memory.ants += 1
        if memory.ants % params.population == 0:
            _deposit(colony, walk.size(), memory.fitness, params.evaporation)
            memory.fitness = 0.0


@inlined
def _pack(walk: PackingWalk, colony: Colony) -> None:
    """Each bin starts with the largest item left, and is filled until nothing fits."""
    first, following, attraction = colony.first, colony.following, colony.attraction
    for kind in range(len(following)):
        following[kind] = first[kind]
    walk.now.used, largest, length, kind = 0, 0, 0, -1
    for _ in range(walk.size()):
        if kind < 0:
            while following[largest] == first[largest + 1]:
                largest += 1
            kind, walk.loads[walk.now.used], colony.sequence[length] = largest, 0, -1
            walk.now.used, length = walk.now.used + 1, length + 1
            for other in range(len(attraction)):
                attraction[other] = 0
        target = walk.now.used - 1
        walk.bins[following[kind]], colony.sequence[length] = target, kind
        walk.loads[target] += walk.weights[following[kind]]
        following[kind], length = following[kind] + 1, length + 1
        for other in range(len(attraction)):
            attraction[other] += colony.pheromone[colony.size_class[kind], other]
        kind = _choose(walk, colony, walk.now.capacity - walk.loads[target])


@inlined
def _choose(walk: PackingWalk, colony: Colony, room: int) -> int:
    """A kind that fits, or -1. The first pass adds the weights up, and the second draws."""
    chosen, total, left = -1, 0.0, np.inf
    for drawing in range(2):
        for kind in range(len(colony.following) - 1, -1, -1):
            if walk.weights[colony.first[kind]] > room or left < 0:
                break
            count = colony.first[kind + 1] - colony.following[kind]
            if count:
                weight = count * colony.appeal[kind] * colony.attraction[colony.size_class[kind]]
                chosen, total, left = kind, total + weight, left - weight
                walk.now.placements += 1 - drawing
        left = uniform(walk.stream) * total
    return chosen


@inlined
def _deposit(colony: Colony, items: int, amount: float, evaporation: float) -> None:
    pheromone, leader, size_class = colony.pheromone, colony.leader, colony.size_class
    for a in range(len(pheromone)):
        for b in range(len(pheromone)):
            pheromone[a, b] = max(pheromone[a, b] * (1 - evaporation), LEAST_PHEROMONE)
    index = opened = 0
    while items:
        if leader[index] < 0:
            opened = index + 1
        else:
            items -= 1
            for earlier in range(opened, index):
                a, b = size_class[leader[earlier]], size_class[leader[index]]
                pheromone[a, b] = pheromone[b, a] = pheromone[a, b] + amount
        index += 1


@dataclass(frozen=True)
class AntColony(WalkHeuristic):
    population: int | None = None
    beta: float = 5.0
    evaporation: float = 0.1

    steer = forage
    memory = Memory

    def __post_init__(self) -> None:
        check_population(self.population, 1)
        require(0 <= self.beta <= 20, "beta", self.beta, "0 to 20")
        require(0 <= self.evaporation <= 1, "evaporation", self.evaporation, "a share from 0 to 1")

    def usual_population(self, problem: BinPacking) -> int:
        return USUAL_POPULATION

    def length(self, problem: BinPacking) -> int:
        return USUAL_ANTS

    def check(self, problem: BinPacking) -> None:
        if problem.size > MAX_ITEMS:
            raise InputError(
                f"ant_colony takes at most {MAX_ITEMS:,} items, as an ant's time grows with their "
                f"square; {problem.name} has {problem.size:,}"
            )

    def tables(self, problem: BinPacking) -> tuple[Colony]:
        negated, first = np.unique(-problem.descending, return_index=True)
        kinds, classes = len(first), min(len(first), MAX_CLASSES)
        colony = Colony(
            pheromone=np.ones((classes, classes)),
            size_class=np.arange(kinds) * classes // kinds,
            appeal=np.maximum((negated / negated[0]) ** self.beta, 1e-200),
            first=np.append(first, problem.size),
            following=first.copy(),
            attraction=np.zeros(classes),
            sequence=np.zeros(2 * problem.size, np.int64),
            leader=np.zeros(2 * problem.size, np.int64),
        )
        return (colony,)
