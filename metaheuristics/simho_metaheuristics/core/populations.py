"""What the heuristics that keep a population of points in a box share."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from simho_metaheuristics.core.domains import Box
from simho_metaheuristics.core.errors import require
from simho_metaheuristics.core.protocols import Run, Solution
from simho_metaheuristics.core.search import Search, SearchRun

MAX_POPULATION = 1_000_000
RESOLUTION = 1e-14


@dataclass(frozen=True)
class PopulationBased:
    population: int | None = None
    usual: ClassVar[int] = 100
    least: ClassVar[int] = 2

    def __post_init__(self) -> None:
        check_population(self.population, self.least)

    def usual_population(self, problem: Any) -> int:
        return self.usual

    def start(self, problem: Any, initial: Sequence[Solution], rng: Generator) -> Run:
        members = first_population(problem.domain, initial, self.population or self.usual, rng)
        return SearchRun(problem, self.evolve(problem.domain, members, rng))

    def evolve(self, box: Box, members: NDArray[np.float64], rng: Generator) -> Search:
        raise NotImplementedError


def check_population(size: int | None, least: int) -> None:
    allowed = f"a whole number from {least} to {MAX_POPULATION:,}"
    require(size is None or least <= size <= MAX_POPULATION, "population", size, allowed)


def first_population(
    box: Box, initial: Sequence[Solution], size: int, rng: Generator
) -> NDArray[np.float64]:
    """The initial points, then uniform ones."""
    members = box.from_unit(rng.random((size, box.size)))
    for index, point in enumerate(initial[:size]):
        members[index] = point
    return members


def collapsed(members: NDArray[np.float64], box: Box) -> bool:
    """Whether all members are the same point, as far as floats can tell."""
    width = box.high - box.low
    floor = RESOLUTION * np.maximum(np.abs(members[0]), RESOLUTION * width)
    return bool(np.all(np.ptp(members, axis=0) <= floor))
