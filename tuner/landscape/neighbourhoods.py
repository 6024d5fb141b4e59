"""What a local optimum is, on each kind of domain."""

import math
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any, Protocol

import numpy as np
from numpy.random import Generator

from simho_metaheuristics.core.arrays import Array
from simho_metaheuristics.core.domains import Bits, Box, Permutation
from simho_metaheuristics.core.errors import InputError
from simho_metaheuristics.problems.tsp.static import TSP
from tuner.landscape.objective import Objective, descend
from tuner.landscape.probes import SAME_OPTIMUM

HOP = 0.15
MAX_ORDER = 1000


class Neighbourhood(Protocol):
    def descend(self, start: Any) -> tuple[Any, float]: ...

    def kick(self, optimum: Any) -> Any: ...

    def key(self, optimum: Any) -> object:
        """The same for solutions that count as one optimum."""


def neighbourhood_of(problem: Any, objective: Objective, rng: Generator) -> Neighbourhood:
    domain = problem.domain
    if isinstance(domain, Box):
        return Basins(objective, rng, domain)
    if isinstance(domain, Bits):
        return Flips(objective, rng)
    if not isinstance(domain, Permutation) or not 4 <= domain.size <= MAX_ORDER:
        raise InputError("the group lon needs a box, bits, or a permutation of 4 to 1,000 items")
    if isinstance(problem, TSP) and problem.symmetric:
        return TwoOpt(objective, rng, problem.matrix)
    return Swaps(objective, rng)


@dataclass
class Basins:
    objective: Objective
    rng: Generator
    box: Box
    known: list[Array] = field(default_factory=list)

    def descend(self, start: Array) -> tuple[Array, float]:
        return descend(self.objective, self.box, start)

    def kick(self, optimum: Array) -> Array:
        step = self.rng.uniform(-HOP, HOP, self.box.size)
        return self.box.from_unit(self.box.to_unit(optimum) + step)

    def key(self, optimum: Array) -> int:
        self.known.append(unit := self.box.to_unit(optimum))
        first = int(np.argmax(np.abs(np.array(self.known) - unit).max(axis=1) <= SAME_OPTIMUM))
        if first < len(self.known) - 1:
            self.known.pop()
        return first


@dataclass
class Flips:
    """First improvement. A kick is three moves."""

    objective: Objective
    rng: Generator

    def moves(self, size: int) -> Any:
        return np.arange(size)

    def moved(self, x: Any, move: Any) -> Any:
        return x ^ (np.arange(len(x)) == move)

    def descend(self, start: Any) -> tuple[Any, float]:
        moves = self.rng.permutation(self.moves(len(start)))
        x, cost, tried, last_gain = start, self.objective(start), 0, 0
        while tried - last_gain < len(moves) and not math.isnan(cost):
            neighbour = self.moved(x, moves[tried % len(moves)])
            tried += 1
            if (found := self.objective(neighbour)) < cost:
                x, cost, last_gain = neighbour, found, tried
        return x, cost

    def kick(self, optimum: Any) -> Any:
        for move in self.rng.choice(self.moves(len(optimum)), 3):
            optimum = self.moved(optimum, move)
        return optimum

    def key(self, optimum: Any) -> object:
        return optimum.tobytes()


class Swaps(Flips):
    def moves(self, size: int) -> Any:
        return np.array(list(combinations(range(size), 2)))

    def moved(self, x: Any, move: Any) -> Any:
        swapped = x.copy()
        swapped[move] = x[move[::-1]]
        return swapped


@dataclass
class TwoOpt:
    """Best improvement, with double-bridge kicks. n moves count as one evaluation."""

    objective: Objective
    rng: Generator
    matrix: Array

    def descend(self, start: Any) -> tuple[Any, float]:
        tour, size = start.copy(), len(start)
        while True:
            self.objective.charge(size / 2)
            closed = np.append(tour, tour[0])
            between = self.matrix[np.ix_(closed, closed)]
            edges = np.diagonal(between, 1)
            gains = np.triu(edges[:, None] + edges - between[:-1, :-1] - between[1:, 1:], 2)
            i, j = divmod(int(gains.argmax()), size)
            if gains[i, j] <= 1e-12 * np.abs(edges).sum():
                return tour, math.fsum(edges)
            tour[i + 1 : j + 1] = tour[i + 1 : j + 1][::-1]

    def kick(self, optimum: Any) -> Any:
        cuts = np.sort(self.rng.choice(np.arange(1, len(optimum)), 3, replace=False))
        a, b, c, d = np.split(optimum, cuts)
        return np.concatenate([a, c, b, d])

    def key(self, optimum: Any) -> object:
        tour = np.roll(optimum, -optimum.argmin())[1:]
        return min(tour.tobytes(), tour[::-1].tobytes())
