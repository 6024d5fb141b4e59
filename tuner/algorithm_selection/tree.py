"""A decision tree whose rules can be read. Its splits lessen the loss, not the count of errors."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from simho_metaheuristics.core.arrays import Array
from tuner.algorithm_selection.scenario import Indices
from tuner.algorithm_selection.training import LEVELS, Model, Training, levels, quantiles

MAX_DEPTH = 6
WORTH = 0.005
"""A subtree is kept if each of its further leaves saves this share of the single best's loss."""


def fit_tree(training: Training) -> Model:
    """Grown by the variance of the losses, which sees past one split; pruned by the loss."""
    x, losses = levels(training.x), training.losses
    smallest = max(2, round(math.sqrt(len(x)) / 2))
    price = WORTH * losses.sum(axis=0).min()
    nodes, means, sizes = [[0, 0, 0]], [losses.mean(axis=0)], [len(x)]

    def grow(node: int, rows: Indices, depth: int) -> float:
        as_leaf = losses[rows].sum(axis=0).min() + price
        if depth == MAX_DEPTH or as_leaf <= 2 * price:
            return as_leaf
        if not (cut := _best_cut(x[rows], losses[rows], smallest)):
            return as_leaf
        left, child = x[rows, cut[0]] <= cut[1], len(nodes)
        for part in rows[left], rows[~left]:
            nodes.append([0, 0, 0])
            means.append(losses[part].mean(axis=0))
            sizes.append(len(part))
        split = grow(child, rows[left], depth + 1) + grow(child + 1, rows[~left], depth + 1)
        if split >= as_leaf:
            del nodes[child:], means[child:], sizes[child:]
            return as_leaf
        nodes[node] = [*cut, child]
        return split

    grow(0, np.arange(len(x)), 0)
    return {"nodes": np.array(nodes), "losses": np.array(means), "sizes": np.array(sizes)}


def _best_cut(x: NDArray[np.uint8], losses: Array, smallest: int) -> tuple[int, int] | None:
    size = len(x)
    gaps = losses - losses.mean(axis=1, keepdims=True)
    gaps -= gaps.mean(axis=0)
    counts = np.arange(1, size)
    weights = ((counts >= smallest) & (size - counts >= smallest)) / (counts * (size - counts))
    best, cut = 0.0, None
    step = max(2**20 // gaps.size, 1)
    for start in range(0, x.shape[1], step):
        columns = x[:, start : start + step].T
        order = columns.argsort(axis=1, kind="stable")
        ordered, sums = np.take_along_axis(columns, order, 1), gaps[order].cumsum(axis=1)[:, :-1]
        gains = np.einsum("fra,fra->fr", sums, sums) * weights * (ordered[:, :-1] < ordered[:, 1:])
        feature, place = np.unravel_index(gains.argmax(), gains.shape)
        if gains[feature, place] > best:
            low, high = map(int, ordered[feature, place : place + 2])
            best, cut = (
                gains[feature, place],
                (start + int(feature), (low + high) // 2 if low else 0),
            )
    return cut


def tree(model: Model, x: Array, algorithms: int) -> Array:
    (feature, level, child), at, steps = model["nodes"].T, np.zeros(len(x), np.int64), levels(x)
    for _ in range(MAX_DEPTH):
        right = steps[np.arange(len(x)), feature[at]] > level[at]
        at = np.where(child[at] > 0, child[at] + right, at)
    return model["losses"][at]


def rules(model: Model, scale: Model, features: list[str], algorithms: list[str]) -> list[str]:
    """In the features' own units. A missing value passes every test."""

    def lines(node: int, indent: str) -> Iterator[str]:
        feature, level, child = model["nodes"][node]
        if not child:
            name = algorithms[model["losses"][node].argmin()]
            yield f"{indent}{name}  ({model['sizes'][node]:,} instances)"
            return
        name, knots = features[scale["columns"][feature]], scale["knots"][feature]
        yield f"{indent}if {name} {_test(knots, level)}:"
        yield from lines(child, indent + "  ")
        yield f"{indent}else:"
        yield from lines(child + 1, indent + "  ")

    return list(lines(0, ""))


def _test(knots: Array, level: int) -> str:
    """The knot at the cut passes, or is the first value to fail."""
    if level == 0:
        return "is missing"
    knot = knots[min(level, LEVELS - 1)]
    own = levels(quantiles({"columns": np.array([0]), "knots": knots[None]}, np.array([[knot]])))
    return f"{'<=' if own.item() <= level else '<'} {float(knot)!r}"
