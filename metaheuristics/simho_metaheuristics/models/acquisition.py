"""What a point promises, given a model's normal belief about its cost. Higher is better."""

import numpy as np
from scipy.special import erfcx, log_ndtr, ndtr

from simho_metaheuristics.core.arrays import Array

Slopes = tuple[Array, Array, Array]
"""Values, and their derivatives in the mean and in the deviation."""


def probability_of_improvement(mean: Array, deviation: Array, target: float) -> Array:
    return np.asarray(ndtr((target - mean) / np.maximum(deviation, 1e-12)))


def expected_improvement(mean: Array, deviation: Array, target: float) -> Array:
    deviation = np.maximum(deviation, 1e-12)
    z = (target - mean) / deviation
    return np.asarray(deviation * (z * ndtr(z) + np.exp(-z * z / 2) / np.sqrt(2 * np.pi)))


def log_expected_improvement(mean: Array, deviation: Array, target: float) -> Slopes:
    """Unlike the plain one, it has a gradient far from any promise (Ament et al. 2023)."""
    # Where the improvement is all but certain, the deviation no longer matters.
    deviation = np.maximum(deviation, (target - mean) / 20)
    z = np.maximum((target - mean) / deviation, -1e5)
    mills = _mills_ratio(z)
    share = deviation * (1 + z * mills)
    return np.log(share) - z * z / 2 - np.log(2 * np.pi) / 2, -mills / share, 1 / share


def log_probability_below(mean: Array, deviation: Array, target: float) -> Slopes:
    z = np.clip((target - mean) / deviation, -1e5, 30)
    slope = -1 / (_mills_ratio(z) * deviation)
    return log_ndtr(z), slope, slope * z


def _mills_ratio(z: Array) -> Array:
    """The normal distribution function over its density."""
    return np.asarray(np.sqrt(np.pi / 2) * erfcx(-z / np.sqrt(2)))
