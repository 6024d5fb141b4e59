"""ELA from distances between points: dispersion and nearest-better clustering.

Distances are computed in blocks, so that memory stays linear in the size of the sample.
"""

import math
from collections.abc import Iterator

import numpy as np
from scipy.spatial.distance import cdist, pdist

from simho_metaheuristics.core.arrays import Array
from tuner.landscape.sample import Features, Sample, correlation, deviation, mean, ratio

BLOCK = 2**17
BINS = 4096
PERCENTILES = (2, 5, 10, 25)


def dispersion(sample: Sample) -> Features:
    """How close together the best points lie, compared with all of them."""
    overall, found = _mean_and_median(sample.x), {}
    for percentile in PERCENTILES:
        best = sample.x[sample.y <= np.quantile(sample.y, percentile / 100)]
        own = overall if len(best) == sample.size else _mean_and_median(best)
        for name, part, whole in zip(("mean", "median"), own, overall, strict=True):
            found[f"disp.ratio_{name}_{percentile:02}"] = part / whole
            found[f"disp.diff_{name}_{percentile:02}"] = part - whole
    return found


def _mean_and_median(points: Array) -> tuple[float, float]:
    """Of the distances above 0. A histogram tells the second pass where the median lies."""
    if (diameter := float(np.linalg.norm(np.ptp(points, axis=0)))) == 0:
        return math.nan, math.nan
    scale, total, counts = BINS / diameter, 0.0, np.zeros(BINS + 1, np.int64)
    for block in _pair_distances(points):
        total += block.sum()
        counts += np.bincount((block * scale).astype(np.intp), minlength=BINS + 1)
    ends = np.cumsum(counts)
    middle = np.array([(ends[-1] - 1) // 2, ends[-1] // 2])
    first, last = np.searchsorted(ends, middle, side="right")
    values, repeats = [], []
    for block in _pair_distances(points):
        bins = block * scale
        distinct, times = np.unique(block[(bins >= first) & (bins < last + 1)], return_counts=True)
        values.append(distinct)
        repeats.append(times)
    near = np.concatenate(values)
    order = np.argsort(near)
    ranks = ends[first] - counts[first] + np.cumsum(np.concatenate(repeats)[order])
    return total / ends[-1], float(near[order][np.searchsorted(ranks, middle, side="right")].mean())


def _pair_distances(points: Array) -> Iterator[Array]:
    for rows in _blocks(len(points)):
        for block in pdist(points[rows]), cdist(points[rows], points[: rows.start]).ravel():
            yield block if block.all() else block[block > 0]


def _blocks(size: int) -> Iterator[slice]:
    step = max(BLOCK // size, 16)
    return (slice(start, min(start + step, size)) for start in range(0, size, step))


def nearest_better(sample: Sample) -> Features:
    order = np.argsort(sample.y, kind="stable")
    x, y, size = sample.x[order], sample.y[order], sample.size
    better_ones = np.searchsorted(y, y)
    # A best point has no better one. It looks among its equals, and then at its nearest.
    candidates = np.where(better_ones > 0, better_ones, np.count_nonzero(y == y[0]))
    nearest, better, target = np.empty(size), np.empty(size), np.empty(size, np.int64)
    for rows in _blocks(size):
        squares = cdist(x[rows], x, "sqeuclidean")
        np.fill_diagonal(squares[:, rows], math.inf)
        nearest[rows] = squares.min(axis=1)
        squares = squares[:, : candidates[rows].max()]
        squares[np.arange(squares.shape[1]) >= candidates[rows, None]] = math.inf
        better[rows], target[rows] = squares.min(axis=1), squares.argmin(axis=1)
    linked = np.isfinite(better)
    nearest, better = np.sqrt(nearest), np.sqrt(np.where(linked, better, nearest))
    shares = nearest[better > 0] / better[better > 0]
    return {
        "nbc.nn_nb.sd_ratio": ratio(deviation(nearest), deviation(better)),
        "nbc.nn_nb.mean_ratio": ratio(mean(nearest), mean(better)),
        "nbc.nn_nb.cor": correlation(nearest, better),
        "nbc.dist_ratio.coeff_var": ratio(deviation(shares), mean(shares)),
        "nbc.nb_fitness.cor": correlation(np.bincount(target[linked], minlength=size), y),
    }
