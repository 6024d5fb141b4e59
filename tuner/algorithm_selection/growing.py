"""Growing extremely randomized regression trees.

Nested cross-validation fits thousands of small forests, on which scikit-learn spends most of
its time outside the trees.
"""

import numpy as np
from numpy.typing import NDArray

from simho_metaheuristics.core.arrays import Array
from simho_metaheuristics.core.jit import Stream, below, hot, kernel
from tuner.algorithm_selection.scenario import Indices

Levels = NDArray[np.uint8]


@hot
def _split(
    columns: Levels, rows: Indices, sums: Array, weights: Array, tries: int, stream: Stream
) -> tuple[int, int]:
    """The best of some random cuts, each between two of the rows: its feature and level."""
    total = mass = 0.0
    for row in rows:
        total += sums[row]
        mass += weights[row]
    best, chosen, left_to_try = -1.0, (-1, 0), tries
    for _ in range(4 * tries + 16):
        feature = below(stream, len(columns))
        column = columns[feature]
        a, b = column[rows[below(stream, len(rows))]], column[rows[below(stream, len(rows))]]
        if a == b:
            continue
        level = min(a, b) + below(stream, max(a, b) - min(a, b))
        left = left_mass = 0.0
        for row in rows:
            goes_left = column[row] <= level
            left += sums[row] * goes_left
            left_mass += weights[row] * goes_left
        score = left * left / left_mass + (total - left) ** 2 / max(mass - left_mass, 1e-300)
        if score > best:
            best, chosen = score, (feature, level)
        left_to_try -= 1
        if left_to_try == 0:
            break
    return chosen


@kernel
def grow(
    columns: Levels,
    targets: Array,
    weights: Array,
    trees: int,
    tries: int,
    small: int,
    stream: Stream,
) -> tuple[NDArray[np.int32], Array]:
    """Nodes (feature, level, left child) and their values. The roots come first, a right child
    follows its left one, and a leaf has the child 0. Nodes of `small` rows are not split."""
    rows, sums = np.flatnonzero(weights), targets * weights
    nodes = np.zeros((trees * max(2 * len(rows), 1), 3), np.int32)
    values = np.zeros(len(nodes))
    open_nodes, count = np.empty((len(rows) + 1, 3), np.int64), trees
    for root in range(trees if len(rows) else 0):
        open_nodes[0, 0], open_nodes[0, 1], open_nodes[0, 2] = root, 0, len(rows)
        waiting = 1
        while waiting:
            waiting -= 1
            node, start, end = (
                open_nodes[waiting, 0],
                open_nodes[waiting, 1],
                open_nodes[waiting, 2],
            )
            total, mass, varied = 0.0, 0.0, False
            for row in rows[start:end]:
                total += sums[row]
                mass += weights[row]
                varied |= targets[row] != targets[rows[start]]
            values[node] = total / mass
            if end - start <= small or not varied:
                continue
            feature, level = _split(columns, rows[start:end], sums, weights, tries, stream)
            if feature < 0:
                continue
            middle = start
            for place in range(start, end):
                row = rows[place]
                rows[place], rows[middle] = rows[middle], row
                middle += columns[feature, row] <= level
            nodes[node, 0], nodes[node, 1], nodes[node, 2] = feature, level, count
            for first, last in ((start, middle), (middle, end)):
                open_nodes[waiting, 0], open_nodes[waiting, 1] = count, first
                open_nodes[waiting, 2] = last
                waiting += 1
                count += 1
    return nodes[:count].copy(), values[:count].copy()
