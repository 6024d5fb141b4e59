"""For each city, the few cities that a move may connect it to."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simho_metaheuristics.problems.tsp import distances as metrics
from simho_metaheuristics.problems.tsp.distances import Distances, pair_distances

WIDTH, ASYMMETRIC_WIDTH = 8, 12
ALWAYS = 4
"""This many nearest cities are always neighbours."""
MAX_TRIANGULATED = 300_000
"""Triangulating takes about 0.7 kB a city."""
ROWS_AT_ONCE = 256
NORMS = {metrics.MANHATTAN: 1, metrics.MAXIMUM: np.inf, metrics.XRAY1: np.inf}
NORMS[metrics.XRAY2] = np.inf

Cities = NDArray[np.int32]


class Neighbours(NamedTuple):
    city: Cities
    """One row per city, nearest first."""
    distance: NDArray[np.float64]
    curve: Cities
    """All cities, in an order that tends to keep near ones together."""
    rank: Cities
    """Each city's index in `curve`."""


def find_neighbours(distances: Distances, symmetric: bool) -> Neighbours:
    n = len(distances.table)
    width = min(WIDTH if symmetric else ASYMMETRIC_WIDTH, n - 1)
    if distances.metric == metrics.EXPLICIT:
        near, curve = _from_matrix(distances.table, width), np.arange(n)
    else:
        near, curve = _from_coordinates(distances, width)
    lengths = pair_distances(distances, np.ascontiguousarray(near, np.int32))
    order = np.argsort(lengths, axis=1, kind="stable")
    return Neighbours(
        np.take_along_axis(near, order, axis=1).astype(np.int32),
        np.take_along_axis(lengths, order, axis=1),
        curve.astype(np.int32),
        np.argsort(curve).astype(np.int32),
    )


def _from_matrix(matrix: NDArray[np.float64], width: int) -> NDArray[np.int64]:
    blocks = []
    for first in range(0, len(matrix), ROWS_AT_ONCE):
        rows = matrix[first : first + ROWS_AT_ONCE].copy()
        np.fill_diagonal(rows[:, first:], np.inf)
        blocks.append(np.argpartition(rows, width - 1, axis=1)[:, :width].copy())
    return np.concatenate(blocks)


def _from_coordinates(
    distances: Distances, width: int
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    from scipy.spatial import KDTree

    points = _on_sphere(distances.table) if distances.metric == metrics.GEO else distances.table
    # A tree cannot split cities at one position, and would compare all their pairs.
    extent = np.ptp(points, axis=0).max() or 1.0
    jitter = np.random.default_rng(0).uniform(-1e-9, 1e-9, points.shape)
    points = (points - points.min(axis=0)) / extent + jitter
    tree = KDTree(points)
    near = tree.query(points, width + 1, p=NORMS.get(distances.metric, 2))[1][:, 1:]
    if points.shape[1] == 2 and width + 1 < len(points) <= MAX_TRIANGULATED:
        near = _with_delaunay_edges(points, near)
    return near, tree.indices


def _on_sphere(table: NDArray[np.float64]) -> NDArray[np.float64]:
    degrees = np.trunc(table)
    latitude, longitude = np.radians(degrees + 5 * (table - degrees) / 3).T
    ring = np.cos(latitude)
    return np.column_stack([ring * np.cos(longitude), ring * np.sin(longitude), np.sin(latitude)])


def _with_delaunay_edges(points: NDArray[np.float64], near: NDArray[np.int64]) -> NDArray[np.int64]:
    """They take the place of the farther ones in `near`, which never leave a cluster."""
    from scipy.spatial import Delaunay

    n, width = near.shape
    starts, adjacent = Delaunay(points, qhull_options="QJ Qbb").vertex_neighbor_vertices
    city = np.repeat(np.arange(n), np.diff(starts))
    listed = near[city] == adjacent[:, None]
    preferred = np.tile(np.arange(width) < ALWAYS, (n, 1))
    edge, column = np.nonzero(listed)
    preferred[city[edge], column] = True

    new = ~listed.any(axis=1)
    city = np.concatenate([np.repeat(np.arange(n), width), city[new]])
    other = np.concatenate([near.ravel(), adjacent[new]])
    spare = np.concatenate([~preferred.ravel(), np.zeros(new.sum(), bool)])
    # Lengths in the unit square are below 2, so this sorts by city, preference and length.
    order = np.argsort(4.0 * city + 2 * spare + np.hypot(*(points[city] - points[other]).T))
    first = np.searchsorted(city[order], np.arange(n))
    return np.asarray(other[order][first[:, None] + np.arange(width)])
