"""The tree of solution-creating entities (SCEs), and its iterations."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simho_metaheuristics.core.jit import Stream, below, hot, kernel
from simho_metaheuristics.heuristics.hsppbo.construction import Successors, Unvisited, construct
from simho_metaheuristics.heuristics.hsppbo.tables import Tables

TOLERANCE = 1e-11
"""Lengths closer than this share are equal: only their order of summation differs."""


class Rules(NamedTuple):
    children: int
    swap_limit: float
    pause: int
    first_reset: int
    """A reaction replaces the best tours from this place of the tree on."""


class Population(NamedTuple):
    """All that changes during a run. Places in the tree count breadth-first from the root."""

    previous: Successors
    best: Successors
    best_length: NDArray[np.float64]
    occupant: NDArray[np.int64]
    """The SCE at each place."""
    record: Successors
    """The shortest tour ever built, which no reaction or change takes away."""
    record_length: NDArray[np.float64]
    last_reaction: NDArray[np.int64]
    stream: Stream


@hot
def measure(matrix: NDArray[np.float64], tour: Successors) -> float:
    n = len(matrix)
    length = 0.0
    for city in range(n):
        length += matrix[city, tour[n] if tour[city] == n else tour[city]]
    return length


@hot
def _shorter(length: float, other: float) -> bool:
    return length + TOLERANCE * abs(length) < other


@hot
def _copy(source: Successors, target: Successors) -> None:
    for city in range(len(source)):
        target[city] = source[city]


@hot
def randomize(tour: Successors, order: NDArray[np.uint16], stream: Stream) -> None:
    n = len(order)
    for count in range(n):
        other = below(stream, count + 1)
        order[count] = order[other]
        order[other] = count
    city = n
    for following in order:
        tour[city] = following
        city = following
    tour[city] = n


@hot
def _swap_upwards(population: Population, children: int) -> int:
    """In the order before any swap, as an SCE moves only when it or a later one is visited."""
    occupant, length = population.occupant, population.best_length
    swaps = 0
    for place in range(1, len(occupant)):
        above = (place - 1) // children
        if _shorter(length[occupant[place]], length[occupant[above]]):
            occupant[place], occupant[above] = occupant[above], occupant[place]
            swaps += 1
    return swaps


@kernel
def build_tours(
    population: Population,
    rules: Rules,
    matrix: NDArray[np.float64],
    tables: Tables,
    bonus: NDArray[np.float64],
    unvisited: Unvisited,
    tours: tuple[int, int],
    trace: NDArray[np.float64],
) -> None:
    """Build the tours numbered `range(*tours)`; each iteration has one per SCE.

    Iterations that `trace` has a row for record the root's length, the swaps and a reaction.
    """
    previous, best, best_length, occupant, record, record_length, last_reaction, stream = population
    size = len(occupant)
    for number in range(*tours):
        iteration, turn = divmod(number, size)
        # Children go first, so that each sees its parent's best of the iteration before.
        place = size - 1 - turn
        sce, parent = occupant[place], occupant[max(place - 1, 0) // rules.children]
        tour = previous[sce]
        construct(tables, bonus, (tour, best[sce], best[parent]), tour, unvisited, stream)
        length = measure(matrix, tour)
        if _shorter(length, best_length[sce]):
            best_length[sce] = length
            _copy(tour, best[sce])
        if _shorter(length, record_length[0]):
            record_length[0] = length
            _copy(tour, record)
        if place > 0:
            continue

        swaps = _swap_upwards(population, rules.children)
        react = swaps > rules.swap_limit and iteration - last_reaction[0] >= rules.pause
        if react:
            last_reaction[0] = iteration
            for sce in occupant[rules.first_reset :]:
                randomize(best[sce], unvisited.cities, stream)
                best_length[sce] = measure(matrix, best[sce])
        if iteration < len(trace):
            trace[iteration, 0] = best_length[occupant[0]]
            trace[iteration, 1], trace[iteration, 2] = swaps, react
