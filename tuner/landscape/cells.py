"""Cell mapping: features of a grid of three blocks along each axis."""

import math

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from simho_metaheuristics.core.arrays import Array
from tuner.landscape.sample import Features, Sample, deviation, mean, ratio

BLOCKS = 3
MAX_GRID_AXES = 7
"""Features that compare neighbouring cells need all 3^d of them."""
ANGLES = ("dist_ctr2best", "dist_ctr2worst", "angle", "y_ratio_best2worst")
SHAPES = ("convex.hard", "concave.hard", "convex.soft", "concave.soft")
FLOWS = ("attractors", "pcells", "tcells", "uncertain", "best_attr.prob", "basin_prob.max")


def cell_mapping(sample: Sample) -> Features:
    places = np.minimum((sample.unit * BLOCKS).astype(np.int64), BLOCKS - 1)
    cells, which = np.unique(places, axis=0, return_inverse=True)
    order = np.argsort(which.ravel(), kind="stable")
    members = np.split(order, np.cumsum(np.bincount(which.ravel()))[:-1])
    centres = _centres(sample, cells)
    angles = np.array([_angle(sample, *cell) for cell in zip(members, centres, strict=True)])
    alignment = np.array([_alignment(sample.x[m], sample.y[m]) for m in members if len(m) > 2])
    found = {"cm_grad.mean": mean(alignment), "cm_grad.sd": deviation(alignment)}
    for name, column in zip(ANGLES, angles.T, strict=True):
        found |= {f"cm_angle.{name}_mean": mean(column), f"cm_angle.{name}_sd": deviation(column)}

    shapes, flows = [math.nan] * len(SHAPES), [math.nan] * len(FLOWS)
    if sample.axes <= MAX_GRID_AXES:
        shape = (BLOCKS,) * sample.axes
        all_cells = np.array(list(np.ndindex(shape)))
        grid = sample.y[KDTree(sample.x).query(_centres(sample, all_cells))[1]].reshape(shape)
        shapes, flows = _shapes(grid), _flows(grid.ravel(), all_cells)
    found |= {f"cm_conv.{name}": value for name, value in zip(SHAPES, shapes, strict=True)}
    return found | {f"gcm.near.{name}": value for name, value in zip(FLOWS, flows, strict=True)}


def _centres(sample: Sample, cells: NDArray[np.int64]) -> Array:
    return sample.box.from_unit((cells + 0.5) / BLOCKS)


def _angle(sample: Sample, members: NDArray[np.int64], centre: Array) -> tuple[float, ...]:
    """Where the best and the worst point of a cell lie, seen from its centre."""
    y = sample.y[members]
    best, worst = sample.x[members[[y.argmin(), y.argmax()]]] - centre
    near, far = math.hypot(*best), math.hypot(*worst)
    cosine = np.clip(best @ worst / (near * far), -1, 1) if near * far and np.ptp(y) else 1
    return near, far, math.degrees(math.acos(cosine)), ratio(np.ptp(y), np.ptp(sample.y))


def _alignment(x: Array, y: Array) -> float:
    """The length of the mean uphill direction between nearest neighbours."""
    lengths, neighbours = (found[:, 1] for found in KDTree(x).query(x, 2))
    uphill = np.where(y > y[neighbours], -1, 1) / np.where(lengths > 0, lengths, math.inf)
    return float(np.linalg.norm(uphill @ (x[neighbours] - x)) / len(y))


def _shapes(grid: Array) -> list[float]:
    """Of three cells in a row: how often the middle lies below or above the others."""
    rows = [np.moveaxis(grid, axis, 0).reshape(BLOCKS, -1) for axis in range(grid.ndim)]
    left, middle, right = np.hstack(rows)
    return [
        mean(middle < np.minimum(left, right)),
        mean(middle > np.maximum(left, right)),
        mean(middle < (left + right) / 2),
        mean(middle > (left + right) / 2),
    ]


def _flows(values: Array, cells: NDArray[np.int64]) -> list[float]:
    """A Markov chain that moves to a better adjacent cell, with a chance in proportion to the
    gain. It ends in the attractors: the cells without one."""
    gains = [
        np.maximum(value - values, 0) * (np.abs(cells - cell).sum(axis=1) == 1)
        for value, cell in zip(values, cells, strict=True)
    ]
    attractors = np.flatnonzero([not gain.any() for gain in gains])
    ends = np.zeros((len(values), len(attractors)))
    ends[attractors, np.arange(len(attractors))] = 1
    for cell in np.argsort(values):
        if len(better := np.flatnonzero(gains[cell])):
            ends[cell] = gains[cell][better] @ ends[better] / gains[cell].sum()
    basins, share = ends.mean(axis=0), len(attractors) / len(values)
    uncertain = mean(np.count_nonzero(ends, axis=1) > 1)
    best = basins[values[attractors] == values.min()].sum()
    return [len(attractors), share, 1 - share, uncertain, best, basins.max()]
