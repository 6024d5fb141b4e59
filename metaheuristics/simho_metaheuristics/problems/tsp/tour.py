"""A tour in an array, changed by reversals that can be undone."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simho_metaheuristics.core.jit import Stream, inlined, part, wide
from simho_metaheuristics.problems.tsp.distances import EUCLIDEAN, EXPLICIT, Distances, distance
from simho_metaheuristics.problems.tsp.neighbours import Cities, Neighbours

LOG_SIZE = 2048
"""So many reversals can be undone."""


@dataclass
class Now:
    symmetric: bool
    moves: int = 0
    """Examined so far."""
    allowed: int = 0
    length: float = math.inf
    best_length: float = math.inf
    """Of `best`, which is brought up to date only before the tour gets longer."""
    kept_length: float = math.inf
    logged: int = 0
    kept_at: int = 0
    queue_start: int = 0
    queue_size: int = 0
    starts_used: int = 0
    change: float = math.inf
    shortlisted_change: float = math.inf


class Tour(NamedTuple):
    distances: Distances
    near: Neighbours
    now: Now
    stream: Stream
    order: Cities
    place: Cities
    """Each city's index in `order`."""
    best: Cities
    queue: Cities
    """A ring of the cities around which an improvement may be found."""
    queued: NDArray[np.bool_]
    log: NDArray[np.int32]
    """A ring of the latest reversals: their first index and their length."""
    exchanges: NDArray[np.int64]
    """One row for each move under consideration."""
    starts: Cities
    """The given tours, shortest first."""


@part
def any_distance(distances: Distances, a: int, b: int) -> float:
    return distance(distances, a, b)


@inlined
def arc(tour: Tour, a: int, b: int) -> float:
    """The distance from a to b. Only the usual metrics are inlined, to keep kernels small."""
    metric, table, rounded = tour.distances
    i, j = np.uint32(a), np.uint32(b)
    if metric == EXPLICIT:
        return table[i, j]
    if metric != EUCLIDEAN or table.shape[1] != 2:
        return any_distance(tour.distances, a, b)
    dx, dy = table[i, 0] - table[j, 0], table[i, 1] - table[j, 1]
    exact = math.sqrt(dx * dx + dy * dy)
    return np.floor(exact + 0.5) if rounded else exact


@inlined
def step(tour: Tour, city: int, offset: int) -> int:
    """The city so many places on. Unsigned indices spare numba's test for negative ones."""
    index, n = tour.place[np.uint32(city)] + offset, len(tour.order)
    index += n if index < 0 else -n if index >= n else 0
    return wide(tour.order[np.uint32(index)])


@inlined
def steps_between(tour: Tour, start: int, end: int, direction: int) -> int:
    steps = (tour.place[np.uint32(end)] - tour.place[np.uint32(start)]) * direction
    return steps + len(tour.order) if steps < 0 else steps


@part
def _reverse(order: Cities, place: Cities, first: int, count: int) -> None:
    n = len(order)
    left, right = first, (first + count - 1) % n
    for _ in range(count // 2):
        i, j = np.uint32(left), np.uint32(right)
        a, b = order[i], order[j]
        order[i], order[j] = b, a
        place[np.uint32(b)], place[np.uint32(a)] = left, right
        left = left + 1 if left + 1 < n else 0
        right = right - 1 if right else n - 1


@part
def flip(tour: Tour, outside: int, first: int, last: int) -> None:
    """Reverse the path from `first`, which is next to `outside`, to `last`."""
    if step(tour, outside, 1) != first:
        first, last = last, first
    n, now = len(tour.order), tour.now
    start, count = wide(tour.place[first]), steps_between(tour, first, last, 1) + 1
    if now.symmetric and 2 * count > n:  # reversing the rest gives the same cycle
        start, count = (start + count) % n, n - count
    _reverse(tour.order, tour.place, start, count)
    entry = now.logged % LOG_SIZE
    tour.log[entry, 0], tour.log[entry, 1] = start, count
    now.logged += 1


@inlined
def undo(tour: Tour, logged: int) -> None:
    """Go back to when so many reversals had been logged."""
    while tour.now.logged > logged:
        tour.now.logged -= 1
        entry = tour.now.logged % LOG_SIZE
        start, count = wide(tour.log[entry, 0]), wide(tour.log[entry, 1])
        _reverse(tour.order, tour.place, start, count)


@inlined
def enqueue(tour: Tour, city: int) -> None:
    if not tour.queued[city]:
        tour.queued[city] = True
        tour.queue[(tour.now.queue_start + tour.now.queue_size) % len(tour.queue)] = city
        tour.now.queue_size += 1


@inlined
def dequeue(tour: Tour) -> int:
    now = tour.now
    city = wide(tour.queue[now.queue_start])
    now.queue_start, now.queue_size = (now.queue_start + 1) % len(tour.queue), now.queue_size - 1
    tour.queued[city] = False
    return city


@inlined
def save_best(tour: Tour) -> None:
    if tour.now.length < tour.now.best_length:
        tour.now.best_length = tour.now.length
        for index in range(len(tour.order)):
            tour.best[index] = tour.order[index]


@part
def measure(distances: Distances, order: Cities) -> float:
    length = 0.0
    for index in range(len(order)):
        length += any_distance(distances, wide(order[index - 1]), wide(order[index]))
    return length


@inlined
def add_length(tour: Tour, change: float) -> None:
    tour.now.length += change
    # Dropping a prohibitively long edge would leave only rounding errors of the sum.
    if abs(change) > 1e3 * abs(tour.now.length):
        tour.now.length = measure(tour.distances, tour.order)
