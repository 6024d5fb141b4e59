"""First fit and best fit, for items in decreasing order."""

from heapq import heappop, heappush

import numpy as np
from numpy.typing import NDArray

from simho_metaheuristics.core.jit import kernel

Whole = NDArray[np.int64]

UNPACKED = -1


@kernel
def fit_decreasing(weights: Whole, capacity: int, bins: Whole, tightest: bool) -> int:
    """Give each unpacked item the first bin with room, or the tightest. The weights descend.

    Returns the placements that a scan of the bins would have tried. Heaps take its place: a bin
    waits until the items have become small enough for it.
    """
    room, used = np.full(len(weights), capacity), 0
    for item in range(len(weights)):
        if bins[item] != UNPACKED:
            room[bins[item]] -= weights[item]
            used = max(used, bins[item] + 1)
    waiting = [(0, 0) for _ in range(0)]
    ready = [(0, 0) for _ in range(0)]
    for chosen in range(used):
        heappush(waiting, (-room[chosen], chosen))

    placements = 0
    for item in range(len(weights)):
        if bins[item] != UNPACKED:
            continue
        while waiting and -waiting[0][0] >= weights[item]:
            chosen = heappop(waiting)[1]
            heappush(ready, (room[chosen] if tightest else 0, chosen))
        chosen = heappop(ready)[1] if ready else used
        used = max(used, chosen + 1)
        placements += used if tightest else chosen + 1
        bins[item] = chosen
        room[chosen] -= weights[item]
        heappush(waiting, (-room[chosen], chosen))
    return placements
