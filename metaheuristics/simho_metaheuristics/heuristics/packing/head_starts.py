"""Filling some bins well, before first fit or best fit packs the rest. Weights descend."""

import numpy as np

from simho_metaheuristics.core.jit import inlined, kernel
from simho_metaheuristics.problems.bpp.fits import Whole


@kernel
def match(weights: Whole, capacity: int, bins: Whole, width: int) -> int:
    """Hold the large items in complementary bins, one for each range of sizes of that `width`.

    A small item shares a bin with the largest held item that fits, if that is in the range of
    the room that the small one leaves. Returns the placements tried.
    """
    large = 0
    while large < len(weights) and 2 * weights[large] > capacity:
        large += 1
    fitting, count, waiting, used = np.empty(large, np.int64), 0, large, 0
    for item in range(large, len(weights)):
        room = capacity - weights[item]
        while waiting and weights[waiting - 1] <= room:
            waiting -= 1
            fitting[count] = waiting
            count += 1
        if count and weights[fitting[count - 1]] // width == room // width:
            count -= 1
            bins[item] = bins[fitting[count]] = used
            used += 1
    return len(weights)


@kernel
def fill_well(weights: Whole, capacity: int, bins: Whole, slack: int, tries: int) -> int:
    """For each item, search depth first for lighter ones that leave at most `slack` of its bin.

    Returns the placements tried, of which each search may take `tries`.
    """
    n, used, placements = len(weights), 0, 0
    unpacked = np.empty(n + 1, np.int64)
    for item in range(n + 1):
        unpacked[item] = item
    chosen = np.empty(n, np.int64)
    for first in range(n):
        if unpacked[first] != first:
            continue
        chosen[0], depth, room, start = first, 1, capacity - weights[first], first + 1
        tried = 1
        while room > slack and tried < tries:
            item = _next_unpacked(unpacked, max(start, _first_within(weights, room)))
            if item < n:
                chosen[depth], depth = item, depth + 1
                room, start, tried = room - weights[item], item + 1, tried + 1
            elif depth == 1:
                break
            else:
                depth -= 1
                room += weights[chosen[depth]]
                start = _first_within(weights, weights[chosen[depth]] - 1)
        placements += tried
        if room <= slack:
            for item in chosen[:depth]:
                bins[item], unpacked[item] = used, item + 1
            used += 1
    return placements


@inlined
def _first_within(weights: Whole, room: int) -> int:
    low, high = 0, len(weights)
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if weights[middle] <= room else (middle + 1, high)
    return low


@inlined
def _next_unpacked(unpacked: Whole, item: int) -> int:
    """Each packed item points to a later one. The paths are halved on the way."""
    while unpacked[item] != item:
        unpacked[item] = unpacked[unpacked[item]]
        item = unpacked[item]
    return item
