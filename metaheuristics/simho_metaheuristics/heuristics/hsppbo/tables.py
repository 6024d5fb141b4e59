"""The distance term (1/d)^beta, arranged for fast and exact draws."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simho_metaheuristics.core.jit import hot, kernel

HEAD = 6
"""This many nearest cities are weighed one by one; all others form a city's tail."""

COINCIDENT = 1e-3
"""Cities at one position count as this share of the shortest real distance apart."""

LEAST_WEIGHT = 1e-280


class Tables(NamedTuple):
    """One row per city. City n is a stand-in for "none": always visited, with weight 0."""

    weight: NDArray[np.float64]
    row_weight: NDArray[np.float64]
    head: NDArray[np.uint16]
    head_weight: NDArray[np.float64]
    tail_weight: NDArray[np.float64]
    threshold: NDArray[np.float32]
    alias: NDArray[np.uint16]
    """With `threshold`, Walker's alias table of the tail."""


def build_tables(matrix: NDArray[np.float64], beta: float) -> Tables:
    n = len(matrix)
    tables = Tables(
        weight=np.zeros((n, n + 1)),
        row_weight=np.zeros(n),
        head=np.full((n, HEAD), n, np.uint16),
        head_weight=np.zeros((n, HEAD)),
        tail_weight=np.zeros(n),
        threshold=np.ones((n, n), np.float32),
        alias=np.zeros((n, n), np.uint16),
    )
    _fill(tables, matrix, float(beta))
    return tables


@kernel
def _fill(tables: Tables, matrix: NDArray[np.float64], beta: float) -> None:
    n = len(matrix)
    tail, stack = np.empty(n), np.empty(n, np.int64)
    for city in range(n):
        _weigh(matrix[city], beta, tail)
        tail[city] = 0
        tables.row_weight[city] = tail.sum()
        for other in range(n):
            tables.weight[city, other] = tail[other]
        for rank in range(min(HEAD, n - 1)):
            nearest = np.argmax(tail)
            tables.head[city, rank], tables.head_weight[city, rank] = nearest, tail[nearest]
            tail[nearest] = 0
        tables.tail_weight[city] = total = tail.sum()
        if total > 0:
            _fill_alias(tail, total, tables.threshold[city], tables.alias[city], stack)


@hot
def _weigh(distances: NDArray[np.float64], beta: float, weights: NDArray[np.float64]) -> None:
    """Scaled by the row's shortest distance, which keeps high powers within range."""
    shortest = 1e300
    for distance in distances:
        if 0 < distance < shortest:
            shortest = distance
    for other, distance in enumerate(distances):
        relative = distance / shortest if distance > 0 else COINCIDENT
        weights[other] = max(relative**-beta, LEAST_WEIGHT)


@hot
def _fill_alias(
    weights: NDArray[np.float64],
    total: float,
    threshold: NDArray[np.float32],
    alias: NDArray[np.uint16],
    stack: NDArray[np.int64],
) -> None:
    """Vose's method. It uses up `weights`; light cells stack from the left, heavy ones right."""
    n = len(weights)
    light, heavy = 0, n
    for cell in range(n):
        weights[cell] *= n / total
        if weights[cell] < 1:
            stack[light] = cell
            light += 1
        else:
            heavy -= 1
            stack[heavy] = cell
    while light > 0 and heavy < n:
        cell, donor = stack[light - 1], stack[heavy]
        threshold[cell], alias[cell] = weights[cell], donor
        weights[donor] -= 1 - weights[cell]
        if weights[donor] < 1:
            stack[light - 1] = donor
            heavy += 1
        else:
            light -= 1
