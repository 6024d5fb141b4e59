"""A packing under change, and the compiled walk on packings."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from simho_metaheuristics.core.jit import (
    Stream,
    as_record,
    below,
    inlined,
    new_stream,
    part,
    uniform,
    with_methods,
)
from simho_metaheuristics.problems.bpp.fits import UNPACKED, Whole


@dataclass
class Now:
    capacity: int
    bound: int
    used: int
    best_used: int
    placements: int
    moves: int
    allowed: int = 0
    begun: int = 0
    """The moves before the latest action."""
    kept_used: int = 0
    change: float = math.inf


class Packing(NamedTuple):
    """Items count in decreasing order of weight. The bins in use are 0 to `now.used` - 1."""

    weights: Whole
    rank: Whole
    """Where each item of the instance is in that order."""
    now: Now
    stream: Stream
    bins: Whole
    loads: Whole
    best: Whole
    kept: Whole


@inlined
def put(packing: Packing, item: int, target: int) -> None:
    if packing.bins[item] != UNPACKED:
        packing.loads[packing.bins[item]] -= packing.weights[item]
    packing.bins[item] = target
    packing.loads[target] += packing.weights[item]


@part
def dissolve(packing: Packing, gone: int) -> None:
    """Unpack a bin's items, and give its number to the last bin."""
    packing.now.used -= 1
    last, bins = packing.now.used, packing.bins
    for item in range(len(bins)):
        bins[item] = UNPACKED if bins[item] == gone else gone if bins[item] == last else bins[item]
    packing.loads[gone] = packing.loads[last]
    packing.loads[last] = 0


@inlined
def emptiest(packing: Packing) -> int:
    found = 0
    for other in range(packing.now.used):
        if packing.loads[other] < packing.loads[found]:
            found = other
    return found


@inlined
def save_best(packing: Packing) -> None:
    """Call it only when no bin is overloaded."""
    if packing.now.used < packing.now.best_used:
        packing.now.best_used = packing.now.used
        for item in range(len(packing.bins)):
            packing.best[item] = packing.bins[item]


@inlined
def spend(packing: Packing, placements: int) -> None:
    packing.now.moves += placements
    packing.now.placements += placements


@inlined
def squared_fills(packing: Packing) -> float:
    """It grows as full bins get fuller and empty ones emptier, where a count of bins is flat."""
    total = 0.0
    for index in range(packing.now.used):
        total += (packing.loads[index] / packing.now.capacity) ** 2
    return total


@inlined
def shift_or_swap(packing: Packing, limit: float) -> int:
    """Move an item to another item's bin, or swap the two if there is no room, provided that
    the walk's cost rises by less than `limit`. Returns the bin that the item was in."""
    now, weights, loads = packing.now, packing.weights, packing.loads
    spend(packing, 1)
    item, other = below(packing.stream, len(weights)), below(packing.stream, len(weights))
    source, target = packing.bins[item], packing.bins[other]
    swap = loads[target] + weights[item] > now.capacity
    amount = weights[item] - weights[other] * swap
    now.change = math.inf
    if source != target and max(loads[target] + amount, loads[source] - amount) <= now.capacity:
        gap = (loads[source] - loads[target] - amount) / now.capacity
        now.change = 2 * gap * amount / now.capacity - (amount == loads[source])
    if now.change < limit:
        put(packing, item, target)
        if swap:
            put(packing, other, source)
    return source


@with_methods
class PackingWalk(Packing):
    """The part of `Walk` that threshold accepting and the hyper-heuristic need."""

    def going(self) -> bool:
        now = self.now
        if now.moves >= now.allowed or now.best_used <= now.bound:
            return False
        now.begun = now.moves
        return True

    def size(self) -> int:
        return len(self.weights)

    def cost(self) -> float:
        return self.now.used - squared_fills(self)

    def uniform(self) -> float:
        return uniform(self.stream)

    def keep(self) -> None:
        self.now.kept_used = self.now.used
        for item in range(len(self.bins)):
            self.kept[item] = self.bins[item]

    def revert(self) -> None:
        self.now.used = self.now.kept_used
        for item in range(len(self.bins)):
            if self.bins[item] != self.kept[item]:
                put(self, item, self.kept[item])

    def try_move(self, limit: float) -> None:
        source = shift_or_swap(self, limit)
        if not self.loads[source]:
            dissolve(self, source)
            save_best(self)

    def change(self) -> float:
        return self.now.change

    def operate(self, operator: int) -> None:
        """Unpack some bins: 1, 2 or 3 at random, or the emptiest and 1 or 2 others."""
        if operator & 1:
            dissolve(self, emptiest(self))
        for _ in range(min(1 + operator // 2, self.now.used)):
            dissolve(self, below(self.stream, self.now.used))
        spend(self, 1)

    def repair(self) -> bool:
        for item in range(len(self.bins)):
            if self.bins[item] == UNPACKED:
                _place_tightest(self, item)
                return True
        save_best(self)
        return False

    def changing(self) -> Sequence[NDArray[Any]]:
        return self.stream, self.bins, self.loads, self.best, self.kept

    def best_solution(self) -> Whole:
        return self.best[self.rank]


@inlined
def _place_tightest(packing: Packing, item: int) -> None:
    """Where it leaves the least room, if need be in place of a lighter item, which is unpacked."""
    weights, bins, now = packing.weights, packing.bins, packing.now
    target, displaced, least, n = now.used, UNPACKED, now.capacity, len(bins)
    other = below(packing.stream, n)
    for _ in range(n):
        other = other + 1 if other + 1 < n else 0
        if bins[other] == UNPACKED:
            continue
        room = now.capacity - packing.loads[bins[other]] - weights[item]
        if 0 <= room < least:
            target, displaced, least = bins[other], UNPACKED, room
        elif room < 0 <= room + weights[other] < least and weights[other] < weights[item]:
            target, displaced, least = bins[other], other, room + weights[other]
    if displaced != UNPACKED:
        packing.loads[target] -= weights[displaced]
        bins[displaced] = UNPACKED
    put(packing, item, target)
    now.used = max(now.used, target + 1)
    spend(packing, n)


def start_walk(
    weights: Whole, rank: Whole, bins: Whole, known: dict[str, int], rng: Generator
) -> PackingWalk:
    """At a packing without empty bins. `known` has its capacity, bound and placements."""
    used, loads = int(bins.max()) + 1, np.zeros_like(weights)
    np.add.at(loads, bins, weights)
    now = Now(used=used, best_used=used, kept_used=used, moves=len(bins), **known)
    return PackingWalk(
        weights, rank, as_record(now), new_stream(rng), bins, loads, bins.copy(), bins.copy()
    )
