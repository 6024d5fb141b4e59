"""Selectors made of forests: one for each algorithm's cost, or one for each pair of algorithms."""

import math
from collections.abc import Iterable
from itertools import combinations

import numpy as np

from simho_metaheuristics.core.arrays import Array
from tuner.algorithm_selection.portfolio import complementary
from tuner.algorithm_selection.training import LEVELS, Model, Training, levels

MAX_PAIRED = 8
"""Pairs are formed among this many complementary algorithms."""
MAX_REGRESSED = 30
BLOCK = 2**18


def fit_regression(training: Training) -> Model:
    members = np.sort(complementary(training.losses, MAX_REGRESSED))
    tasks = [(training.targets[:, member], np.ones(len(training.x))) for member in members]
    return grow_forests(training, tasks) | {"members": members}


def regression(model: Model, x: Array, algorithms: int) -> Array:
    predicted = forest_values(model, x)
    scores = np.repeat(predicted.max(axis=1, keepdims=True), algorithms, axis=1) + 1e-6
    scores[:, model["members"]] = predicted
    return scores


def fit_pairwise(training: Training) -> Model:
    """Each forest learns which of two is better, and an instance weighs what is at stake on it."""
    pairs = np.array(list(combinations(complementary(training.losses, MAX_PAIRED), 2)))
    gaps = [training.losses[:, a] - training.losses[:, b] for a, b in pairs]
    return grow_forests(training, [(np.sign(gap), np.abs(gap)) for gap in gaps]) | {"pairs": pairs}


def pairwise(model: Model, x: Array, algorithms: int) -> Array:
    """Each algorithm's mean chance of losing a duel."""
    first_loses = (1 + forest_values(model, x)) / 2
    first, second = np.eye(algorithms)[model["pairs"].T]
    duels = (first + second).sum(axis=0)
    lost = first_loses @ first + (1 - first_loses) @ second
    return np.where(duels > 0, lost / np.maximum(duels, 1), 1)


def grow_forests(training: Training, tasks: Iterable[tuple[Array, Array]]) -> Model:
    """One forest for each pair of targets and weights, all in one table of nodes."""
    from simho_metaheuristics.core.jit import new_stream
    from tuner.algorithm_selection.growing import grow

    columns, stream = np.ascontiguousarray(levels(training.x).T), new_stream(training.rng)
    tries = math.ceil(2 * math.sqrt(len(columns)))
    small = max(3, len(training.x) // 500)
    grown = [
        grow(columns, np.ascontiguousarray(targets), weights, training.trees, tries, small, stream)
        for targets, weights in tasks
    ]
    starts = np.cumsum([0, *(len(nodes) for nodes, _ in grown)])[:-1]
    for (nodes, _), start in zip(grown, starts, strict=True):
        nodes[:, 2] += (nodes[:, 2] > 0) * start
    return {
        "roots": starts[:, None] + np.arange(training.trees),
        "nodes": np.concatenate([nodes for nodes, _ in grown]),
        "values": np.concatenate([values for _, values in grown]).astype(np.float32),
    }


def forest_values(model: Model, x: Array) -> Array:
    """For each instance and forest. In NumPy, which checks the indices of a file's nodes."""
    roots, (feature, level, child) = model["roots"], model["nodes"].T
    parts = []
    for block in np.array_split(levels(x), math.ceil(len(x) * roots.size / BLOCK)):
        at = np.tile(roots.ravel(), len(block))
        moving = np.flatnonzero(child[at])
        for _ in range(LEVELS * 4):
            here = at[moving]
            at[moving] = child[here] + (block[moving // roots.size, feature[here]] > level[here])
            if not len(moving := moving[child[at[moving]] > 0]):
                break
        parts.append(model["values"][at].reshape(-1, *roots.shape).mean(axis=2, dtype=float))
    return np.concatenate(parts)
