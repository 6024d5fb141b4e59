"""ELA from the distribution of the values, and from the principal components of the sample."""

import math
from itertools import pairwise

import numpy as np

from simho_metaheuristics.core.arrays import Array
from tuner.landscape.sample import Features, Sample, standardized

GRID = 512
EXPLAINED = 0.9


def distribution(sample: Sample) -> Features:
    """Skewness and kurtosis are Joanes and Gill's type 3."""
    skewness = kurtosis = math.nan
    peaks = modes = 1
    if np.ptp(sample.y) > 0:
        z = standardized(sample.y) * math.sqrt(1 - 1 / sample.size)
        skewness, kurtosis = (z**3).mean(), (z**4).mean() - 3
        peaks, modes = _peaks(z, float(sample.y.std(ddof=1)))
    return {
        "ela_distr.skewness": skewness,
        "ela_distr.kurtosis": kurtosis,
        "ela_distr.number_of_peaks": peaks,
        "ela_distr.number_of_modes": modes,
    }


def _peaks(z: Array, scale: float) -> tuple[int, int]:
    """Hills of a kernel density estimate: as pflacco counts them, and those with a tenth of the
    mass. pflacco adds a hill's height to its width, so its count depends on the unit of y."""
    bandwidth = len(z) ** -0.2
    grid = np.linspace(z.min() - 3 * bandwidth, z.max() + 3 * bandwidth, GRID)
    density = np.zeros(GRID)
    for start in range(0, len(z), GRID):
        gaps = (grid - z[start : start + GRID, None]) / bandwidth
        density += np.exp(-0.5 * gaps * gaps).sum(axis=0)
    density /= len(z) * bandwidth * math.sqrt(2 * math.pi)
    inner = density[1:-2]
    valleys = 1 + np.flatnonzero((inner < density[:-3]) & (inner < density[2:-1]))
    hills = [
        (density[a : max(b - 1, a + 1)].mean(), grid[b - 1] - grid[a])
        for a, b in pairwise([0, *valleys, GRID])
    ]
    return (
        sum(height / scale + width * scale > 0.1 for height, width in hills),
        sum(height * width > 0.1 for height, width in hills),
    )


def principal_components(sample: Sample) -> Features:
    """The share of the components that explain 90% of the variance, and what the first explains."""
    found = {}
    for name, table in {"x": sample.x, "init": np.column_stack([sample.x, sample.y])}.items():
        for kind, centred in {
            "cov": table - table.mean(axis=0),
            "cor": standardized(table),
        }.items():
            variances = np.linalg.eigvalsh(centred.T @ centred)[::-1]
            needed = first = math.nan
            if variances[0] > 0:
                shares = np.cumsum(variances) / variances.sum()
                needed, first = (np.argmax(shares >= EXPLAINED) + 1) / len(shares), shares[0]
            found[f"pca.expl_var.{kind}_{name}"] = needed
            found[f"pca.expl_var_PC1.{kind}_{name}"] = first
    return found
