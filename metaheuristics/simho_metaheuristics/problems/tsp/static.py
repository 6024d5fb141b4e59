"""The travelling salesperson problem."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

from simho_metaheuristics.core.domains import Permutation
from simho_metaheuristics.core.errors import InputError
from simho_metaheuristics.core.info import ProblemInfo, portrayed
from simho_metaheuristics.problems.tsp.distances import (
    EXPLICIT,
    GEO,
    Distances,
    full_matrix,
    tour_length,
)
from simho_metaheuristics.problems.tsp.neighbours import Neighbours, find_neighbours
from simho_metaheuristics.problems.tsp.walk import TourWalk, start_walk

MAX_TABULATED = 2000
"""Up to this size, moves look geographical distances up, as each takes four trigonometric calls."""


@dataclass(frozen=True, eq=False)
class TSP:
    name: str
    distances: Distances
    optimum: float | None = None
    display: NDArray[np.float64] | None = None
    """Where to draw the cities of an explicit instance, if its file says."""

    @property
    def size(self) -> int:
        return len(self.distances.table)

    @property
    def traits(self) -> frozenset[str]:
        return frozenset({"tsp", "permutation"})

    @property
    def domain(self) -> Permutation:
        return Permutation(self.size)

    @property
    def info(self) -> ProblemInfo:
        return ProblemInfo(long_runs=True, portrait=self._portrait)

    @property
    def coordinates(self) -> NDArray[np.float64] | None:
        return self.display if self.distances.metric == EXPLICIT else self.distances.table

    @cached_property
    def symmetric(self) -> bool:
        metric, table, _ = self.distances
        return metric != EXPLICIT or np.array_equal(table, table.T)

    @cached_property
    def matrix(self) -> NDArray[np.float64]:
        """All distances. Takes 8 n^2 bytes."""
        return full_matrix(self.distances)

    @cached_property
    def neighbours(self) -> Neighbours:
        return find_neighbours(self.distances, self.symmetric)

    @property
    def moves_per_evaluation(self) -> int:
        return self.size

    def walk(self, initial: Sequence[ArrayLike], rng: Generator) -> TourWalk:
        starts = np.array(sorted(initial, key=self.cost), np.int32).reshape(-1, self.size)
        tabulate = self.distances.metric == GEO and self.size <= MAX_TABULATED
        distances = Distances(EXPLICIT, self.matrix) if tabulate else self.distances
        return start_walk(distances, self.neighbours, self.symmetric, starts, rng)

    def cost(self, x: ArrayLike) -> float:
        """The length of the closed tour `x`, whose cities count from 0."""
        tour = np.asarray(x)
        if tour.ndim != 1 or not np.array_equal(np.sort(tour), np.arange(self.size)):
            raise InputError(f"a tour of {self.name} lists each city 0 to {self.size - 1} once")
        return tour_length(self.distances, tour.astype(np.int64))

    def _portrait(self) -> dict[str, Any]:
        return {"coordinates": portrayed(self.coordinates)}
