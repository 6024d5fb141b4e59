"""TSPLIB's distance functions, computed on demand so that memory stays linear."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simho_metaheuristics.core.jit import hot, kernel, wide

EXPLICIT, EUCLIDEAN, CEILING, MANHATTAN, MAXIMUM, ATT, GEO, XRAY1, XRAY2 = range(9)

# TSPLIB's optima for GEO instances were computed with these two values.
TSPLIB_PI = 3.141592
EARTH_RADIUS = 6378.388


class Distances(NamedTuple):
    metric: int
    table: NDArray[np.float64]
    """The matrix if the metric is EXPLICIT; otherwise two or three coordinates per city."""
    rounded: bool = True


@hot
def _radians(degrees_and_minutes: float) -> float:
    degrees = math.trunc(degrees_and_minutes)
    return TSPLIB_PI * (degrees + 5 * (degrees_and_minutes - degrees) / 3) / 180


@hot
def _geographical(table: NDArray[np.float64], i: int, j: int) -> float:
    latitude_i, latitude_j = _radians(table[i, 0]), _radians(table[j, 0])
    q1 = math.cos(_radians(table[i, 1]) - _radians(table[j, 1]))
    q2, q3 = math.cos(latitude_i - latitude_j), math.cos(latitude_i + latitude_j)
    return EARTH_RADIUS * math.acos(max(-1.0, min(1.0, ((1 + q1) * q2 - (1 - q1) * q3) / 2)))


@hot
def distance(distances: Distances, i: int, j: int) -> float:
    metric, table, rounded = distances
    if i == j:
        return 0.0
    if metric == EXPLICIT:
        return float(table[i, j])
    if metric == GEO:
        exact = _geographical(table, i, j)
        return float(np.floor(exact + 1)) if rounded else exact

    dx, dy = abs(table[i, 0] - table[j, 0]), abs(table[i, 1] - table[j, 1])
    dz = abs(table[i, 2] - table[j, 2]) if table.shape[1] == 3 else 0.0
    if metric in (EUCLIDEAN, CEILING):
        exact = math.sqrt(dx * dx + dy * dy + dz * dz)
    elif metric == ATT:
        exact = math.sqrt((dx * dx + dy * dy) / 10)
    elif metric == MANHATTAN:
        exact = dx + dy + dz
    elif metric == MAXIMUM:
        exact = max(dx, dy, dz)
    elif metric == XRAY1:  # a diffractometer's three motors; the first turns full circle
        exact = 100 * max(min(dx, abs(dx - 360)), dy, dz)
    else:
        exact = 100 * max(min(dx, abs(dx - 360)) / 1.25, dy / 1.5, dz / 1.15)
    if not rounded:
        return exact
    return float(np.ceil(exact) if metric in (CEILING, ATT) else np.floor(exact + 0.5))


@kernel
def tour_length(distances: Distances, tour: NDArray[np.int64]) -> float:
    length = 0.0
    for position in range(len(tour)):
        length += distance(distances, tour[position - 1], tour[position])
    return length


@kernel
def full_matrix(distances: Distances) -> NDArray[np.float64]:
    n = len(distances.table)
    matrix = np.empty((n, n))
    for i in range(n):
        for j in range(n):
            matrix[i, j] = distance(distances, i, j)
    return matrix


@kernel
def pair_distances(distances: Distances, others: NDArray[np.int32]) -> NDArray[np.float64]:
    """From each city to the cities in its row."""
    lengths = np.empty(others.shape)
    for city in range(len(others)):
        for column in range(others.shape[1]):
            lengths[city, column] = distance(distances, city, wide(others[city, column]))
    return lengths
