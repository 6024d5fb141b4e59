"""The compiled walk on tours."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from simho_metaheuristics.core.jit import (
    as_record,
    below,
    inlined,
    new_stream,
    uniform,
    wide,
    with_methods,
)
from simho_metaheuristics.problems.tsp import exchanges
from simho_metaheuristics.problems.tsp.construction import (
    UNVISITED,
    begin,
    nearest_neighbour_tour,
    nearest_unvisited,
)
from simho_metaheuristics.problems.tsp.distances import Distances, tour_length
from simho_metaheuristics.problems.tsp.exchanges import DEPTH, DRAWN, SHORTLISTED
from simho_metaheuristics.problems.tsp.neighbours import Cities, Neighbours
from simho_metaheuristics.problems.tsp.tour import (
    LOG_SIZE,
    Now,
    Tour,
    add_length,
    arc,
    dequeue,
    enqueue,
    measure,
    save_best,
    step,
    undo,
)


@with_methods
class TourWalk(Tour):
    """See `Walk` and `CompiledWalk`. A stored row holds the city after each city."""

    def going(self) -> bool:
        return self.now.moves < self.now.allowed

    def size(self) -> int:
        return len(self.order)

    def cost(self) -> float:
        return self.now.length

    def uniform(self) -> float:
        return uniform(self.stream)

    def keep(self) -> None:
        self.now.kept_at, self.now.kept_length = self.now.logged, self.now.length

    def revert(self) -> None:
        """After more reversals than the log holds, the walk stays where it is."""
        save_best(self)
        if self.now.logged - self.now.kept_at <= LOG_SIZE - 3 * DEPTH:
            undo(self, self.now.kept_at)
            self.now.length = self.now.kept_length

    def store(self, row: Cities) -> None:
        """A symmetric tour is stored in one of its two directions, so that copies are equal."""
        backwards = self.now.symmetric and step(self, 0, -1) < step(self, 0, 1)
        for city in range(len(row)):
            row[city] = step(self, city, -1 if backwards else 1)

    def restart(self) -> None:
        save_best(self)
        now = self.now
        if now.starts_used < len(self.starts):
            for index in range(len(self.order)):
                city = self.starts[now.starts_used, index]
                self.order[index], self.place[city] = city, index
            now.starts_used += 1
        else:
            nearest_neighbour_tour(self.distances, self.near, self.order, self.place, self.stream)
        _arrive(self)
        # In a random order, so that descents from one tour differ.
        for count in range(len(self.queue)):
            other = below(self.stream, count + 1)
            self.queue[count], self.queued[count] = self.queue[other], True
            self.queue[other] = count
        now.queue_start, now.queue_size = 0, len(self.queue)

    def descend(self) -> bool:
        if not self.now.queue_size:
            return False
        city = dequeue(self)
        for direction in range(-1, 2 if self.now.symmetric else 0, 2):
            if exchanges.improve(self, city, step(self, city, direction)):
                break
        return True

    def kick(self, strength: int) -> None:
        """A chain of exchanges undoes most single bridges, so the mildest kick has several."""
        _bridge(self, 2 * strength + below(self.stream, 6))

    def cross(self, mother: Cities, father: Cities, mutation: float) -> None:
        """Follow the shorter of the parents' edges. Only new edges call for a descent."""
        save_best(self)
        city = begin(self.order, self.place, self.stream)
        for index in range(1, len(self.order)):
            a, b = wide(mother[city]), wide(father[city])
            if self.place[a] != UNVISITED or (
                self.place[b] == UNVISITED and arc(self, city, b) < arc(self, city, a)
            ):
                a = b
            if self.place[a] != UNVISITED:
                a = nearest_unvisited(self.distances, self.near, self.place, city)
            self.order[index], self.place[a] = a, index
            city = a
        _arrive(self)
        for city in range(len(self.order)):
            after = step(self, city, 1)
            if mother[city] != after and mother[after] != city:
                enqueue(self, city)
                enqueue(self, after)
        if uniform(self.stream) < mutation:
            self.kick(1)

    def try_move(self, limit: float) -> None:
        self.now.change = exchanges.draw(self)
        if self.now.change < limit:
            _take(self, DRAWN, self.now.change)

    def change(self) -> float:
        return self.now.change

    def moved(self) -> tuple[int, int]:
        return self.exchanges[DRAWN, 2], self.exchanges[DRAWN, 3]

    def shortlist(self) -> None:
        self.now.shortlisted_change = self.now.change
        for column in range(self.exchanges.shape[1]):
            self.exchanges[SHORTLISTED, column] = self.exchanges[DRAWN, column]

    def take_shortlisted(self) -> None:
        _take(self, SHORTLISTED, self.now.shortlisted_change)

    def operate(self, operator: int) -> None:
        """1, 2, 4, 8 or 16 double bridges."""
        _bridge(self, 1 << operator)

    def repair(self) -> bool:
        return self.descend()

    def changing(self) -> Sequence[NDArray[Any]]:
        tours = self.order, self.place, self.best
        return (*tours, self.stream, self.queue, self.queued, self.log, self.exchanges)

    def best_solution(self) -> NDArray[np.int64]:
        now: Any = self.now
        return (self.order if now["length"] < now["best_length"] else self.best).astype(np.int64)


@inlined
def _arrive(tour: Tour) -> None:
    """At a whole new tour, which costs one evaluation and cannot be reverted."""
    tour.now.length = measure(tour.distances, tour.order)
    tour.now.moves += len(tour.order)
    tour.now.logged += LOG_SIZE


@inlined
def _take(tour: Tour, row: int, change: float) -> None:
    if change > 0:
        save_best(tour)
    exchanges.make(tour, row)
    add_length(tour, change)


@inlined
def _bridge(tour: Tour, count: int) -> None:
    save_best(tour)
    city = below(tour.stream, len(tour.order))
    for _ in range(count):
        city = exchanges.double_bridge(tour, city)


def start_walk(
    distances: Distances, near: Neighbours, symmetric: bool, starts: Cities, rng: Generator
) -> TourWalk:
    """At the first of `starts`, or else at a nearest-neighbour tour."""
    n, stream = len(near.city), new_stream(rng)
    order, place = np.empty((2, n), np.int32)
    if len(starts):
        order[:], place[starts[0]] = starts[0], np.arange(n)
    else:
        nearest_neighbour_tour(distances, near, order, place, stream)
    length = tour_length(distances, order.astype(np.int64))
    now = Now(symmetric, moves=n, length=length, kept_at=-LOG_SIZE, queue_size=n, starts_used=1)
    return TourWalk(
        distances=distances,
        near=near,
        now=as_record(now),
        stream=stream,
        order=order,
        place=place,
        best=order.copy(),
        queue=rng.permutation(n).astype(np.int32),
        queued=np.ones(n, bool),
        log=np.zeros((LOG_SIZE, 2), np.int32),
        exchanges=np.zeros((SHORTLISTED + 1, 7), np.int64),
        starts=starts,
    )
