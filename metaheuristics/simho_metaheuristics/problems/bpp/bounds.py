"""A number of bins that no packing can beat."""

import numpy as np
from numpy.typing import NDArray

STAIRCASES = 20


def lower_bound(weights: NDArray[np.int64], capacity: int) -> int:
    """The best of Martello and Toth's L2 and Fekete and Schepers' bounds, in exact arithmetic.

    Each maps the weights so that what fitted into a bin still does, and adds them up. For a
    threshold t, items below t count as nothing, and those above capacity - t as a whole bin.
    The others count as they are, or rounded down to a staircase of k steps.
    """
    ascending = np.sort(weights)
    thresholds = np.unique(np.append(ascending[2 * ascending <= capacity], [0, capacity // 2]))
    first = np.searchsorted(ascending, thresholds)
    end = np.searchsorted(ascending, capacity - thresholds, side="right")
    overflows = capacity * len(weights) * (STAIRCASES + 1) ** 2 >= 2**63
    sizes = ascending.astype(object) if overflows else ascending

    def bins(values: NDArray[np.int64], full: int) -> int:
        sums = np.append(0, np.cumsum(values))
        return int(np.max(len(weights) - end - (sums[first] - sums[end]) // full))

    best = max(1, bins(sizes, capacity))
    for k in range(1, STAIRCASES + 1):
        steps = (k + 1) * sizes // capacity
        on_edge = steps * capacity == (k + 1) * sizes
        best = max(best, bins(np.where(on_edge, steps * k, steps * (k + 1)), k * (k + 1)))
    return best
