"""The moves on a tour: 2-opt, Or-opt and the double bridge.

In Lin and Kernighan's notation, an exchange removes the edges t2-t1, t4-t3 and t6-t5, and adds
t2-t3, t4-t5 and t6-t1. A 2-opt move has t4 = t5 = t6. Only SWAP reverses no path, so it is the
one kind on asymmetric instances, where each of those edges is an arc in the order written.
"""

import math

from simho_metaheuristics.core.jit import below, inlined, part, uniform, wide
from simho_metaheuristics.problems.tsp.tour import (
    Tour,
    add_length,
    arc,
    enqueue,
    flip,
    step,
    steps_between,
    undo,
)

# With the tour running from t1 to t2:
FLIPS = 0  # t4 comes before t3: one 2-opt move, or two in a row, such as a reversed Or-opt move
SWAP = 1  # the paths t2..t5 and t6..t3 change places: an Or-opt move
TURN = 2  # the paths t2..t6 and t5..t3 are each reversed

DEPTH = 5
"""The most exchanges in a chain, of which only the last must shorten the tour."""
DRAWN, SHORTLISTED = DEPTH, DEPTH + 1
"""Rows of `Tour.exchanges`, after those of a chain. A row holds the kind, and t1 to t6."""
TOLERANCE = 1e-12
WANDER = 10
SEGMENT, ASYMMETRIC_SEGMENT = 3, 30
"""The longest path that a random Or-opt move takes."""


@inlined
def _note(tour: Tour, row: int, exchange: tuple[int, int, int, int, int, int, int]) -> None:
    for column in range(7):
        tour.exchanges[row, column] = exchange[column]


@part
def make(tour: Tour, row: int) -> None:
    move = tour.exchanges
    kind, t1, t2, t3 = move[row, 0], move[row, 1], move[row, 2], move[row, 3]
    t4, t5, t6 = move[row, 4], move[row, 5], move[row, 6]
    if kind == FLIPS:
        flip(tour, t1, t2, t4)
        flip(tour, t1, t4, t6)
    elif kind == SWAP:
        flip(tour, t1, t2, t3)
        flip(tour, t1, t3, t6)
        flip(tour, t3, t5, t2)
    else:
        flip(tour, t1, t2, t6)
        flip(tour, t2, t5, t3)


@inlined
def enqueue_ends(tour: Tour, row: int) -> None:
    for column in range(1, 7):
        enqueue(tour, tour.exchanges[row, column])


@inlined
def improve(tour: Tour, t1: int, t2: int) -> bool:
    """Shorten the tour by a chain of exchanges that starts by removing the edge t2-t1."""
    logged, gain = tour.now.logged, arc(tour, t2, t1)
    for depth in range(DEPTH):
        closed, gain = _search(tour, t1, t2, gain, depth)
        if not closed and (gain <= 0 or depth == DEPTH - 1):
            break
        make(tour, depth)
        if closed:
            add_length(tour, -gain)
            for row in range(depth + 1):
                enqueue_ends(tour, row)
            return True
        t2 = tour.exchanges[depth, 6]
    undo(tour, logged)
    return False


@inlined
def _search(tour: Tour, t1: int, t2: int, gain: float, row: int) -> tuple[bool, float]:
    """Note the first exchange that shortens the tour, and return True and by how much.

    Otherwise note the one that gains most before the edge t6-t1 closes it, and return that gain.
    """
    near, now = tour.near, tour.now
    direction = 1 if step(tour, t1, 1) == t2 else -1
    least, most, moves = TOLERANCE * (abs(now.length) + abs(gain)), 0.0, 1
    for i in range(near.city.shape[1]):
        t3, g1 = wide(near.city[t2, i]), gain - near.distance[t2, i]
        if g1 <= 0:
            break
        reach = steps_between(tour, t2, t3, direction)
        if t3 == t1 or (reach == 1 and now.symmetric):
            continue
        for side in range(-1 if now.symmetric else 1, 2, 2):
            t4 = step(tour, t3, side * direction)
            if _was_added(tour, row, t4, t3):
                continue
            g2 = g1 + arc(tour, t4, t3)
            moves += 1
            closed = g2 - arc(tour, t4, t1) if side < 0 else 0.0
            if closed > least:
                _note(tour, row, (FLIPS, t1, t2, t3, t4, t4, t4))
                now.moves += moves
                return True, closed
            for j in range(near.city.shape[1]):
                t5, g3 = wide(near.city[t4, j]), g2 - near.distance[t4, j]
                if g3 <= 0:
                    break
                inside = steps_between(tour, t2, t5, direction) < reach
                if t5 in (t3, t1) or (side > 0 and not inside):
                    continue
                last = FLIPS if side < 0 else TURN if now.symmetric and t5 != t2 else SWAP
                for kind in range(FLIPS if side < 0 else SWAP, last + 1):
                    t6 = step(tour, t5, direction if inside and kind != TURN else -direction)
                    if t6 == t4:
                        continue
                    g4 = g3 + arc(tour, t6, t5)
                    closed = g4 - arc(tour, t6, t1)
                    moves += 1
                    if closed > least or (g4 > most and not _was_added(tour, row, t6, t5)):
                        _note(tour, row, (kind, t1, t2, t3, t4, t5, t6))
                        most = g4
                    if closed > least:
                        now.moves += moves
                        return True, closed
    now.moves += moves
    return False, most


@inlined
def _was_added(tour: Tour, rows: int, a: int, b: int) -> bool:
    for row in range(rows):
        for column in (2, 4):
            c, d = tour.exchanges[row, column], tour.exchanges[row, column + 1]
            if (a == c and b == d) or (a == d and b == c):
                return True
    return False


@inlined
def draw(tour: Tour) -> float:
    """Note a random 2-opt or Or-opt move to a neighbour, and return what it adds to the length."""
    stream, symmetric, n = tour.stream, tour.now.symmetric, len(tour.order)
    tour.now.moves += 1
    t2, shape = below(stream, n), below(stream, 8)
    direction = 1 if symmetric and shape & 1 else -1
    t1 = step(tour, t2, -direction)
    t3 = wide(tour.near.city[t2, int(uniform(stream) ** 2 * tour.near.city.shape[1])])
    reach = steps_between(tour, t2, t3, direction)
    kind = SWAP if shape < 2 or not symmetric else FLIPS
    t4 = step(tour, t3, direction if kind == SWAP else -direction)
    if t3 == t1 or t4 == t2:
        return math.inf
    if shape >= 4 and symmetric:
        _note(tour, DRAWN, (kind, t1, t2, t3, t4, t4, t4))
        return arc(tour, t2, t3) + arc(tour, t4, t1) - arc(tour, t2, t1) - arc(tour, t4, t3)
    longest = min(SEGMENT if symmetric else ASYMMETRIC_SEGMENT, reach - (kind == FLIPS))
    t5 = step(tour, t2, direction * int(uniform(stream) ** 2 * longest))
    t6 = step(tour, t5, direction)
    _note(tour, DRAWN, (kind, t1, t2, t3, t4, t5, t6))
    added = arc(tour, t2, t3) + arc(tour, t4, t5) + arc(tour, t6, t1)
    return added - arc(tour, t2, t1) - arc(tour, t4, t3) - arc(tour, t6, t5)


@inlined
def double_bridge(tour: Tour, city: int) -> int:
    """Cut the tour at four cities, each a random walk of WANDER steps from the one before,
    and put the paths between them in the opposite order. Return the last city."""
    tour.now.moves += 1
    if len(tour.order) < 4:
        return city
    p, q, r, s = -1, -1, -1, -1
    for _ in range(4):
        steps, index = 0, p
        while steps < WANDER or index in (p, q, r):
            city = wide(tour.near.city[city, below(tour.stream, tour.near.city.shape[1])])
            steps, index = steps + 1, wide(tour.place[city])
        p, q, r, s = index, p, q, r
    p, q, r, s = min(p, q), max(p, q), min(r, s), max(r, s)
    p, r, q, s = min(p, r), max(p, r), min(q, s), max(q, s)
    order = tour.order
    a1, a2 = wide(order[p]), wide(order[min(q, r)])
    a3, a4 = wide(order[max(q, r)]), wide(order[s])
    b1, b2, b3, b4 = step(tour, a1, 1), step(tour, a2, 1), step(tour, a3, 1), step(tour, a4, 1)
    change = 0.0
    for a, old, new in ((a1, b1, b3), (a2, b2, b4), (a3, b3, b1), (a4, b4, b2)):
        change += arc(tour, a, new) - arc(tour, a, old)
        enqueue(tour, a)
        enqueue(tour, old)
    for outside, first, last in ((a1, b1, a4), (a1, a4, b3), (a4, a3, b2), (a3, a2, b1)):
        flip(tour, outside, first, last)
    add_length(tour, change)
    return city
