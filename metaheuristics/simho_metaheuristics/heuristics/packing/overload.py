"""Tabu search on packings with one bin too few, until no bin is overloaded."""

from dataclasses import dataclass

import numpy as np

from simho_metaheuristics.core.errors import require
from simho_metaheuristics.core.jit import below, hot, inlined
from simho_metaheuristics.problems.bpp.fits import UNPACKED, Whole
from simho_metaheuristics.problems.bpp.packing import (
    PackingWalk,
    dissolve,
    emptiest,
    put,
    save_best,
    shift_or_swap,
    spend,
)
from simho_metaheuristics.problems.bpp.problem import BinPacking
from simho_metaheuristics.walks.heuristic import WalkHeuristic

NOTHING = -1
MOST_MEMBERS = 12
"""Of a bin with more items, a sample may leave."""
MOST_PAIRED = 5
"""Two items leave together only from a bin with at most so many."""
USUAL_LENGTH = 200_000


@dataclass
class Memory:
    step: int = 0


@hot
def squeeze(
    walk: PackingWalk, params: "OverloadSearch", memory: Memory, frozen: Whole, members: Whole
) -> None:
    while walk.going():
        memory.step += 1
        source = _overloaded_bin(walk)
        if source == NOTHING:
            while not walk.loads[emptiest(walk)]:
                dissolve(walk, emptiest(walk))
            save_best(walk)
            if walk.now.used > walk.now.bound:
                _drop_a_bin(walk)
            continue
        count = _sample_members(walk, source, frozen, memory.step, members)
        first, second, incoming, target = _best_exchange(
            walk, source, members, count, frozen, memory.step
        )
        for item, destination in ((first, target), (second, target), (incoming, source)):
            if item != NOTHING:
                put(walk, item, destination)
                frozen[item] = memory.step + 1 + int(params.tenure ** walk.uniform())
        # Room that is spread over many bins is of use to no item. These moves gather it.
        limit = params.threshold * walk.uniform() ** 8
        for _ in range(int(params.gathering * walk.size())):
            shift_or_swap(walk, limit)


@inlined
def _overloaded_bin(walk: PackingWalk) -> int:
    found, count = NOTHING, 0
    for index in range(walk.now.used):
        if walk.loads[index] > walk.now.capacity:
            count += 1
            found = found if below(walk.stream, count) else index
    return found


@inlined
def _drop_a_bin(walk: PackingWalk) -> None:
    dissolve(walk, emptiest(walk))
    for item in range(walk.size()):
        if walk.bins[item] == UNPACKED:
            put(walk, item, emptiest(walk))
            spend(walk, walk.now.used)


@inlined
def _sample_members(
    walk: PackingWalk, source: int, frozen: Whole, step: int, members: Whole
) -> int:
    count = 0
    for item in range(walk.size()):
        if walk.bins[item] == source and frozen[item] <= step:
            count += 1
            slot = count - 1 if count <= MOST_MEMBERS else below(walk.stream, count)
            members[min(slot, MOST_MEMBERS)] = item
    spend(walk, 1)
    return min(count, MOST_MEMBERS)


@inlined
def _best_exchange(
    walk: PackingWalk, source: int, members: Whole, count: int, frozen: Whole, step: int
) -> tuple[int, int, int, int]:
    """One or two members leave for a bin, and one of its items or none comes back.

    The exchange that leaves the least total overload wins, and chance breaks ties.
    """
    weights, bins, loads, capacity = walk.weights, walk.bins, walk.loads, walk.now.capacity
    excess = loads[source] - capacity
    best, least, ties = (NOTHING, NOTHING, NOTHING, NOTHING), 2**63 - 1, 0
    for i in range(count):
        for j in range(-1, i if count <= MOST_PAIRED else 0):
            first, second = members[i], members[j] if j >= 0 else NOTHING
            leaving = weights[first] + (weights[second] if j >= 0 else 0)
            # An index below 0 stands for a bin from which nothing comes back.
            start = -walk.now.used if j < 0 else 0
            for other in range(start, len(weights)):
                target = bins[other] if other >= 0 else -other - 1
                amount = leaving - (weights[other] if other >= 0 else 0)
                over = loads[target] - capacity
                total = max(excess - amount, 0) + max(over + amount, 0) - max(over, 0)
                if total > least or target == source or (amount == 0 and j < 0):
                    continue
                if other >= 0 and frozen[other] > step:
                    continue
                ties = ties + 1 if total == least else 1
                if not below(walk.stream, ties):
                    best, least = (first, second, max(other, NOTHING), target), total
            spend(walk, len(weights) - start)
    return best


@dataclass(frozen=True)
class OverloadSearch(WalkHeuristic):
    tenure: int = 20
    gathering: float = 0.5
    threshold: float = 0.05

    steer = squeeze
    memory = Memory

    def __post_init__(self) -> None:
        require(1 <= self.tenure <= 10**6, "tenure", self.tenure, "1 to 10^6")
        require(0 <= self.gathering <= 100, "gathering", self.gathering, "0 to 100")
        require(0 <= self.threshold <= 1, "threshold", self.threshold, "0 to 1")

    def length(self, problem: BinPacking) -> int:
        return USUAL_LENGTH

    def tables(self, problem: BinPacking) -> tuple[Whole, Whole]:
        """Until which step each item stays where it is, and room for a bin's members."""
        return np.zeros(problem.size, np.int64), np.zeros(MOST_MEMBERS + 1, np.int64)
