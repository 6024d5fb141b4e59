"""Topological landscape analysis: the components and loops of the cloud of evaluated points."""

import math

import numpy as np
from scipy.spatial.distance import pdist, squareform
from scipy.special import entr
from scipy.stats import rankdata

from simho_metaheuristics.core.arrays import Array
from simho_metaheuristics.core.errors import InputError
from tuner.landscape.sample import Features, Sample, deviation, mean, normalized

MAX_POINTS = 500
WEIGHT_OF_VALUES = 0.7
PIXELS = 4


def require_ripser() -> None:
    from importlib.util import find_spec

    if find_spec("ripser") is None:
        raise InputError('the group topology needs ripser: pip install ".[features]"')


def topology(sample: Sample) -> Features:
    """Statistics and a coarse image of each persistence diagram."""
    from ripser import ripser

    chosen = sample.rng().permutation(sample.size)[:MAX_POINTS]
    in_space = pdist(sample.unit[chosen]) / math.sqrt(sample.axes)
    in_value = pdist(normalized(rankdata(sample.y[chosen]))[:, None])
    distances = (1 - WEIGHT_OF_VALUES) * in_space + WEIGHT_OF_VALUES * in_value
    diagrams = ripser(squareform(distances), distance_matrix=True, maxdim=1)["dgms"]
    diagrams = [diagram[np.isfinite(diagram[:, 1])] for diagram in diagrams]
    reach = max(diagram.max(initial=1e-12) for diagram in diagrams)
    found: Features = {}
    for order, diagram in enumerate(diagrams):
        births, lives = diagram[:, 0], diagram[:, 1] - diagram[:, 0]
        own = {
            "count": len(lives) / len(chosen),
            "life.mean": mean(lives),
            "life.sd": deviation(lives),
            "life.max": lives.max(initial=0),
            "entropy": entr(lives / lives.sum()).sum(),
        }
        # All components are born at 0, so their image has one row.
        rows = _blurred(births / reach) if order else np.ones((len(births), 1))
        image = rows.T @ (_blurred(lives / reach) * lives[:, None]) / (reach * len(chosen))
        own |= {f"image.{row}_{column}": value for (row, column), value in np.ndenumerate(image)}
        found |= {f"tla.h{order}.{name}": value for name, value in own.items()}
    return found


def _blurred(values: Array) -> Array:
    """Each value from 0 to 1 as a Gaussian over the pixels."""
    return np.exp(-2 * (values[:, None] * PIXELS - np.arange(PIXELS) - 0.5) ** 2)
