"""Building one tour, with exactly the formula's probabilities.

The formula's weight of an edge splits into its distance term, and a bonus if a stored tour
has that edge. At most three edges from a city have a bonus. A draw weighs those and the
head exactly, but takes the tail at its full weight, visited cities included, and starts
over when it hits a visited one. After a few misses it weighs every unvisited city instead.
Every stage is rejection sampling of the same distribution, so their mixture is exact too.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simho_metaheuristics.core.jit import Stream, below, hot, uniform
from simho_metaheuristics.heuristics.hsppbo.tables import HEAD, Tables

Successors = NDArray[np.uint16]
"""The city after each city; n after the last one. Entry n holds the first city."""

CITIES_PER_TRY = 40
"""One more try in the tail costs about as much as weighing this many cities."""


class Unvisited(NamedTuple):
    """Scratch space of the tour under construction."""

    free: NDArray[np.float64]
    """1 for an unvisited city and 0 for a visited one, to multiply weights by."""
    cities: NDArray[np.uint16]
    place: NDArray[np.uint16]
    """Each unvisited city's index in `cities`."""
    sums: NDArray[np.float64]


def new_unvisited(n: int) -> Unvisited:
    return Unvisited(
        np.zeros(n + 1), np.zeros(n, np.uint16), np.zeros(n, np.uint16), np.zeros(n + HEAD)
    )


def bonus_factors(weights: tuple[float, float, float], alpha: float, n: int) -> NDArray[np.float64]:
    """What a stored tour adds to an edge's factor, given the earlier tours that have it too.

    The index is a bit set of tours, whose highest bit is the one that adds. The factors of
    an edge telescope to ((w_rand + its weights) / w_rand)^alpha - 1.
    """
    sets = np.arange(8)
    members = (sets[:, None] >> np.arange(3)) & 1
    factor = (1 + (n - 1) * members @ np.array(weights, dtype=float)) ** alpha
    return np.asarray(factor - factor[[0, 0, 0, 1, 0, 1, 2, 3]])


@hot
def construct(
    tables: Tables,
    bonus: NDArray[np.float64],
    guides: tuple[Successors, Successors, Successors],
    tour: Successors,
    unvisited: Unvisited,
    stream: Stream,
) -> None:
    """Fill `tour`, which may be one of the guides: a city's entry is read before it is set."""
    n = len(tables.head)
    free, cities, place, _ = unvisited
    for index in range(n):
        free[index], cities[index], place[index] = 1.0, index, index
    city = tour[n] = np.uint16(below(stream, n))
    for left in range(n - 1, 0, -1):
        last = cities[np.uint16(left)]
        free[city], cities[place[city]], place[last] = 0.0, last, place[city]
        suggested = guides[0][city], guides[1][city], guides[2][city]
        following = _next_city(tables, bonus, city, suggested, unvisited, left, stream)
        tour[city] = following
        city = following
    tour[city] = n


@hot
def _next_city(
    tables: Tables,
    bonus: NDArray[np.float64],
    city: np.uint16,
    suggested: tuple[np.uint16, np.uint16, np.uint16],
    unvisited: Unvisited,
    left: int,
    stream: Stream,
) -> np.uint16:
    free, _, _, sums = unvisited
    a, b, c = suggested
    up_to_a = bonus[1] * tables.weight[city, a] * free[a]
    up_to_b = up_to_a + bonus[2 + (a == b)] * tables.weight[city, b] * free[b]
    guided = up_to_b + bonus[4 + (a == c) + 2 * (b == c)] * tables.weight[city, c] * free[c]

    # Once the stored tours have settled, most draws end here, without a look at the head.
    # The head's visited cities would only shrink the total, so this chance is a lower bound.
    chance = uniform(stream)
    if a == b == c and chance * (guided + tables.row_weight[city]) < guided:
        return a

    known = guided
    for rank in range(HEAD):
        known += tables.head_weight[city, rank] * free[tables.head[city, rank]]
        sums[rank] = known
    total = known + tables.tail_weight[city]

    for _ in range(1 + left // CITIES_PER_TRY):
        draw = chance * total
        if draw < guided:
            return a if draw < up_to_a else b if draw < up_to_b else c
        if draw < known:
            rank = 0
            for earlier in range(HEAD - 1):
                rank += int(sums[earlier] <= draw)
            return np.uint16(tables.head[city, np.uint16(rank)])
        candidate = _draw_from_tail(tables, city, stream)
        if free[candidate]:
            return candidate
        chance = uniform(stream)

    draw = uniform(stream) * _weigh_all(tables.weight[city], unvisited, left, guided)
    if draw < guided:
        return a if draw < up_to_a else b if draw < up_to_b else c
    return _city_at(tables.weight[city], unvisited, left, draw)


@hot
def _weigh_all(row: NDArray[np.float64], unvisited: Unvisited, left: int, total: float) -> float:
    """Notes the running total before each block of four, so few additions wait for each other."""
    _, cities, _, sums = unvisited
    one, two, three = np.uint64(1), np.uint64(2), np.uint64(3)  # unsigned indices need no check
    for block in range(left // 4):
        sums[block], i = total, np.uint64(4 * block)
        pair = row[cities[i]] + row[cities[i + one]]
        total += pair + (row[cities[i + two]] + row[cities[i + three]])
    sums[left // 4] = total
    for index in range(left // 4 * 4, left):
        total += row[cities[np.uint64(index)]]
    return total


@hot
def _city_at(row: NDArray[np.float64], unvisited: Unvisited, left: int, draw: float) -> np.uint16:
    """Counting vectorizes, and so beats a binary search's mispredicted branches."""
    _, cities, _, sums = unvisited
    block = 0
    for later in range(1, (left + 3) // 4):
        block += int(sums[np.uint64(later)] <= draw)
    total, passed = sums[block], 4 * block
    for index in range(4 * block, min(4 * block + 3, left - 1)):
        total += row[cities[np.uint64(index)]]
        passed += int(total <= draw)
    return np.uint16(cities[np.uint64(passed)])


@hot
def _draw_from_tail(tables: Tables, city: np.uint16, stream: Stream) -> np.uint16:
    spot = uniform(stream) * len(tables.head)
    cell = np.uint16(int(spot))
    keep = spot - cell < tables.threshold[city, cell]
    return np.uint16(keep * cell + (1 - keep) * tables.alias[city, cell])
