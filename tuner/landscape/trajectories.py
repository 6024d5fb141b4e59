"""Features of runs, from the points that they evaluated, in order."""

import math
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simho_metaheuristics.core.arrays import Array
from tuner.landscape.sample import (
    Features,
    Sample,
    correlation,
    mean,
    normalized,
    ratio,
    standardized,
)

STATISTICS: dict[str, Any] = {"min": np.min, "max": np.max, "mean": np.mean, "std": np.std}
MARKS = 10
LAGS = (1, 2, 5, 10)
REGIONS = 8


def dynamorep(run: Sample, population: int) -> Features:
    """Four statistics of each axis and of the cost, in each iteration."""
    names = [*(f"x{axis}" for axis in range(run.axes)), "y"]
    iterations, starts = np.unique(run.calls // population, return_index=True)
    tables = np.split(np.column_stack([run.x, run.y]), starts[1:])
    return {
        f"dynamorep.{iteration}.{name}.{label}": value
        for iteration, table in zip(iterations, tables, strict=True)
        for label, statistic in STATISTICS.items()
        for name, value in zip(names, statistic(table, axis=0), strict=True)
    }


def probing(costs: Array) -> Features:
    """The series of costs, scaled from 0 to 1: its course in tenths, and time-series statistics."""
    y, size = normalized(costs), len(costs)
    best = np.minimum.accumulate(y)
    improved = np.flatnonzero(np.diff(best) < 0) + 1
    found = {}
    for mark, part in enumerate(np.array_split(np.arange(size), MARKS), 1):
        found[f"best.{mark:02}"] = mean(best[part[-1:]])
        found[f"current.{mark:02}"] = mean(y[part])
    found |= {f"autocorrelation.{lag}": correlation(y[:-lag], y[lag:]) for lag in LAGS}
    found |= {
        "trend": correlation(np.arange(size), y),
        "mean_change": mean(np.abs(np.diff(y))),
        "skewness": mean(standardized(y) ** 3),
        "area": mean(best),
        "improvements": len(improved) / (size - 1),
        "last_improvement": improved.max(initial=0) / (size - 1),
        "longest_stall": np.diff([0, *improved, size]).max() / size,
        "relative_gain": ratio(costs[0] - costs.min(), abs(costs[0])),
    }
    return {f"probing.{name}": value for name, value in found.items()}


@dataclass(frozen=True)
class Regions:
    """ClustOpt: the points of all runs in shared clusters, numbered from the best mean cost."""

    points: Array
    labels: NDArray[np.int64]
    shares: dict[str, Array]
    """For each run, the share of each iteration (rows) in each region (columns)."""

    @classmethod
    def of(cls, runs: Mapping[str, Sample], population: int) -> "Regions":
        from scipy.cluster.vq import kmeans2

        samples = list(runs.values())
        points = normalized(np.vstack([run.x for run in samples]))
        count = min(REGIONS, len(np.unique(points.round(9), axis=0)))
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "One of the clusters is empty")
            labels = kmeans2(points, count, 30, minit="++", rng=samples[0].rng())[1]
        y = np.concatenate([run.y for run in samples])
        costs = [y[labels == k].mean() if k in labels else math.inf for k in range(count)]
        labels = np.argsort(np.argsort(costs))[labels]
        shares, ends = {}, np.cumsum([run.size for run in samples])
        for (name, run), own in zip(runs.items(), np.split(labels, ends[:-1]), strict=True):
            counts = np.zeros((run.calls[-1] // population + 1, REGIONS))
            np.add.at(counts, (run.calls // population, own), 1)
            shares[name] = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        return cls(points, labels, shares)

    def features(self, run: str) -> Features:
        cells = np.ndenumerate(self.shares[run])
        return {f"clustopt.{iteration}.{region}": share for (iteration, region), share in cells}

    def similarities(self) -> Features:
        """The cosine between two runs, over the iterations that both have."""
        found = {}
        for (first, a), (second, b) in combinations(self.shares.items(), 2):
            a, b = a[: len(b)].ravel(), b[: len(a)].ravel()
            cosine = ratio(float(a @ b), math.sqrt((a @ a) * (b @ b)))
            found[f"clustopt.similarity.{first}.{second}"] = cosine
        return found
