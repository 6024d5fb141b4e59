"""Solutions as a table of choices, for heuristics that build them from weights.

A row is one decision: the value of a bit, the item at a position, or the city after a city.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from simho_metaheuristics.core.domains import Bits
from simho_metaheuristics.core.errors import InputError, check_range
from simho_metaheuristics.core.jit import Stream, below, hot, new_stream, uniform
from simho_metaheuristics.core.populations import check_population
from simho_metaheuristics.core.protocols import Run, Solution
from simho_metaheuristics.core.search import Search, SearchRun
from simho_metaheuristics.problems.tsp.construction import weighted_tours
from simho_metaheuristics.problems.tsp.static import TSP
from simho_metaheuristics.walks.heuristic import USUAL_LENGTH

Table = NDArray[np.float64]

USUAL_POPULATION = 10
MAX_ITEMS = 2000
"""Of a permutation that is no tour, whose table has a row and a column for each."""


class Choices(Protocol):
    @property
    def closeness(self) -> Table:
        """How good each option looks beforehand, up to 1. Only a tour's differ."""

    def made_by(self, solution: Solution) -> NDArray[np.bool_]: ...

    def build(self, weights: Table, count: int, rng: Generator) -> list[Solution]:
        """Solutions that take each open option with a chance in proportion to its weight."""


class ChoiceHeuristic:
    """The base of the heuristics that use a table of choices."""

    def check(self, problem: Any) -> None:
        linear = isinstance(problem, TSP) or isinstance(problem.domain, Bits)
        if not linear and problem.domain.size > MAX_ITEMS:
            raise InputError(
                f"paco, sso and compact_ga take permutations of at most {MAX_ITEMS:,} items, as "
                f"their tables grow with the square; {problem.name} has {problem.domain.size:,}"
            )

    def length(self, problem: Any) -> int | None:
        return USUAL_LENGTH if isinstance(problem, TSP) else None

    def choices(self, problem: Any) -> Choices:
        self.check(problem)
        if isinstance(problem, TSP):
            choices: Choices = Edges(problem)
        else:
            choices = (Values if isinstance(problem.domain, Bits) else Places)(problem.domain.size)
        choices.build(choices.closeness, 0, np.random.default_rng(0))  # compiles
        return choices


@dataclass(frozen=True, kw_only=True)
class Colony(ChoiceHeuristic, ABC):
    """A population that builds its solutions from weights on the choices."""

    population: int | None = None
    novelty: float
    beta: float = 3.0

    def __post_init__(self) -> None:
        check_population(self.population, 1)
        check_range(self, ["novelty"], 0.01, 10**6)
        check_range(self, ["beta"], 0, 20)

    @property
    def size(self) -> int:
        return self.population or USUAL_POPULATION

    def usual_population(self, problem: Any) -> int:
        return USUAL_POPULATION

    def start(self, problem: Any, initial: Sequence[Solution], rng: Generator) -> Run:
        return SearchRun(problem, self.search(self.choices(problem), initial, rng))

    @abstractmethod
    def search(self, choices: Choices, initial: Sequence[Solution], rng: Generator) -> Search: ...


@dataclass(frozen=True)
class Values:
    size: int

    @property
    def closeness(self) -> Table:
        return np.ones((self.size, 2))

    def made_by(self, solution: Solution) -> NDArray[np.bool_]:
        return np.asarray(np.asarray(solution)[:, None] == (0, 1))

    def build(self, weights: Table, count: int, rng: Generator) -> list[Solution]:
        chance = weights[:, 1] / (weights[:, 0] + weights[:, 1])
        return list((rng.random((count, self.size)) < chance).astype(np.int64))


@dataclass(frozen=True)
class Places:
    size: int

    @property
    def closeness(self) -> Table:
        return np.ones((self.size, self.size))

    def made_by(self, solution: Solution) -> NDArray[np.bool_]:
        return np.asarray(np.asarray(solution)[:, None] == np.arange(self.size))

    def build(self, weights: Table, count: int, rng: Generator) -> list[Solution]:
        solutions, scratch = np.empty((count, self.size), np.int64), np.empty((2, self.size), int)
        _assign(weights, solutions, scratch[0], scratch[1], new_stream(rng))
        return list(solutions)


@hot
def _assign(
    weights: Table,
    solutions: NDArray[np.int64],
    positions: NDArray[np.int64],
    items: NDArray[np.int64],
    stream: Stream,
) -> None:
    """The positions choose in a random order, so that the last ones are not always forced."""
    n = len(weights)
    for solution in range(len(solutions)):
        for index in range(n):
            positions[index] = items[index] = index
        for left in range(n, 0, -1):
            turn = below(stream, left)
            position, positions[turn] = positions[turn], positions[left - 1]
            total = 0.0
            for index in range(left):
                total += weights[position, items[index]]
            draw, index = uniform(stream) * total - weights[position, items[0]], 0
            while draw >= 0 and index < left - 1:
                index += 1
                draw -= weights[position, items[index]]
            solutions[solution, position], items[index] = items[index], items[left - 1]


@dataclass(frozen=True)
class Edges:
    """The options are a city's neighbours. If all are visited, the nearest city left is next."""

    problem: TSP

    @property
    def closeness(self) -> Table:
        lengths = self.problem.neighbours.distance
        lengths = lengths - min(lengths.min(), 0)
        lengths = lengths + (1e-6 * lengths[:, -1:] + 1e-100)  # cities may coincide
        return np.asarray(lengths[:, :1] / lengths)

    def made_by(self, solution: Solution) -> NDArray[np.bool_]:
        tour, near = np.asarray(solution), self.problem.neighbours.city
        following = np.empty_like(tour)
        following[tour[:-1]], following[tour[-1]] = tour[1:], tour[0]
        made = near == following[:, None]
        if self.problem.symmetric:
            made |= following[near] == np.arange(len(tour))[:, None]
        return np.asarray(made)

    def build(self, weights: Table, count: int, rng: Generator) -> list[Solution]:
        problem = self.problem
        tours, place = np.empty((count, problem.size), np.int32), np.empty(problem.size, np.int32)
        weighted_tours(
            problem.distances, problem.neighbours, weights, tours, place, new_stream(rng)
        )
        return list(tours.astype(np.int64))
