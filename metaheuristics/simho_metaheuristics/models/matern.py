"""The Matérn 5/2 kernel (Rasmussen and Williams 2006, equation 4.17)."""

import numpy as np

from simho_metaheuristics.core.arrays import Array

LEAST_EXPONENT = -80
"""Arithmetic on subnormal numbers is very slow."""


def matern(squares: Array, signal: float, with_slope: bool = False) -> tuple[Array, Array]:
    """The covariances at these squared distances, in length scales.

    `with_slope` asks for the second array: minus twice their derivative in the squares.
    """
    r = np.sqrt(5 * squares)
    decay = signal * np.exp(np.maximum(-r, LEAST_EXPONENT))
    linear = (1 + r) * decay
    return linear + 5 / 3 * squares * decay, 5 / 3 * linear if with_slope else linear
