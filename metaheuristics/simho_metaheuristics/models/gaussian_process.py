"""Gaussian process regression on the unit cube (Rasmussen and Williams 2006, chapters 2 and 5)."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator
from scipy.linalg import cho_solve, cholesky, solve_triangular
from scipy.linalg.lapack import dpotri
from scipy.optimize import minimize
from scipy.spatial.distance import cdist

from simho_metaheuristics.core.arrays import Array
from simho_metaheuristics.models.matern import LEAST_EXPONENT, matern

FEATURES = 512
"""Waves in a sample of the prior."""


@dataclass(frozen=True, eq=False)
class Kernel:
    """Matérn 5/2 with one length scale per axis, for standardized values."""

    lengths: Array
    signal: float = 1.0
    noise: float = 1e-2
    smooth: bool = False
    """The squared exponential (RBF) instead."""

    def __call__(self, a: Array, b: Array) -> Array:
        return self.with_slope(a, b, False)[0]

    def with_slope(self, a: Array, b: Array, wanted: bool = True) -> tuple[Array, Array]:
        """The covariances, and s such that their gradient in b is s (a - b) / lengths²."""
        squares = cdist(a / self.lengths, b / self.lengths, "sqeuclidean")
        if self.smooth:
            values = self.signal * np.exp(np.maximum(-0.5 * squares, LEAST_EXPONENT))
            return values, values
        return matern(squares, self.signal, wanted)


class GaussianProcess:
    def __init__(
        self, x: Array, y: Array, kernel: Kernel | None = None, wary: bool = False
    ) -> None:
        """Without a kernel, fit the one of greatest posterior density.

        Far from the data it expects their mean or, if `wary`, their maximum. That keeps a
        search out of the corners of the cube.
        """
        self._x = x
        standard, self._shift, self._scale = standardized(y, wary)
        self.kernel = kernel or fit_kernel(x, standard)
        self._factor = _factorize(self.kernel(x, x), self.kernel.noise)
        self._weights = self._solve(standard)

    def predict(self, x: Array) -> tuple[Array, Array]:
        """The mean and standard deviation of the noiseless function."""
        return self._belief(self.kernel(self._x, x))[:2]

    def predict_with_gradients(self, x: Array) -> tuple[Array, Array, Array, Array]:
        """The mean, the deviation, and a row of each one's gradient for each point."""
        cross, slope = self.kernel.with_slope(self._x, x)
        mean, deviation, explained = self._belief(cross)

        def gradient(weights: Array) -> Array:
            pulls = (weights * slope).T
            return (pulls @ self._x - pulls.sum(axis=1)[:, None] * x) / self.kernel.lengths**2

        solved = solve_triangular(self._factor, explained, trans=1, lower=True, check_finite=False)
        of_deviation = gradient(solved) * (-(self._scale**2) / deviation[:, None])
        return mean, deviation, self._scale * gradient(self._weights[:, None]), of_deviation

    def sample(self, x: Array, count: int, rng: Generator) -> Array:
        """A column for each draw from the posterior, in time linear in the number of points.

        Draws of the prior, made of random waves, are corrected by the data (Matheron's rule).
        """
        kernel, known = self.kernel, len(self._x)
        waves = rng.standard_normal((x.shape[1], FEATURES)) / kernel.lengths[:, None]
        if not kernel.smooth:
            waves /= np.sqrt(rng.chisquare(5, FEATURES) / 5)
        phases = np.vstack([self._x, x]) @ waves + rng.uniform(0, 2 * np.pi, FEATURES)
        amplitudes = rng.normal(0, np.sqrt(2 * kernel.signal / FEATURES), (FEATURES, count))
        prior = np.cos(phases, out=phases) @ amplitudes
        observed = prior[:known] + rng.normal(0, np.sqrt(kernel.noise), (known, count))
        correction = kernel(x, self._x) @ (self._weights[:, None] - self._solve(observed))
        return np.asarray(self._shift + self._scale * (prior[known:] + correction))

    def _belief(self, cross: Array) -> tuple[Array, Array, Array]:
        explained = solve_triangular(self._factor, cross, lower=True, check_finite=False)
        variance = np.maximum(self.kernel.signal - (explained**2).sum(axis=0), 1e-12)
        mean = self._shift + self._scale * (self._weights @ cross)
        return mean, self._scale * np.sqrt(variance), explained

    def _solve(self, values: Array) -> Array:
        return np.asarray(cho_solve((self._factor, True), values, check_finite=False))


def standardized(y: Array, wary: bool = False) -> tuple[Array, float, float]:
    shift, scale = float(y.max() if wary else y.mean()), float(y.std()) or 1.0
    return (y - shift) / scale, shift, scale


def usual_kernel(axes: int, smooth: bool = False) -> Kernel:
    """The centre of the priors: lengths grow with the dimension."""
    return Kernel(np.full(axes, 0.3 * np.sqrt(axes)), smooth=smooth)


def fit_kernel(
    x: Array, y: Array, start: Kernel | None = None, least_noise: float = 1e-6
) -> Kernel:
    """To standardized values. Log-normal priors keep the fit sane on few points."""
    axes = x.shape[1]
    first, centre = start or usual_kernel(axes), _logs(usual_kernel(axes))
    spread = np.array([*[1.0] * axes, 1, 3])
    bounds = np.log([*[(1e-2, 1e2)] * axes, (1e-2, 1e2), (least_noise, 2)])

    def kernel_at(logs: Array) -> Kernel:
        values = np.exp(logs)
        return replace(first, lengths=values[:-2], signal=values[-2], noise=values[-1])

    def loss(logs: Array) -> tuple[float, Array]:
        value, gradient = negative_log_likelihood(kernel_at(logs), x, y)
        z = (logs - centre) / spread
        return value + z @ z / 2, gradient + z / spread

    options = {"maxiter": 40, "ftol": 1e-5}
    return kernel_at(minimize(loss, _logs(first), jac=True, bounds=bounds, options=options).x)


def negative_log_likelihood(kernel: Kernel, x: Array, y: Array) -> tuple[float, Array]:
    """Up to a constant, with its gradient in the logs of lengths, signal and noise."""
    covariance, slope = kernel.with_slope(x, x)
    factor = _factorize(covariance, kernel.noise)
    weights, lower = cho_solve((factor, True), y, check_finite=False), dpotri(factor, lower=1)[0]
    residual = lower + np.tril(lower, -1).T - np.outer(weights, weights)
    pulls, scaled = residual * slope, x / kernel.lengths
    lengths = pulls.sum(axis=1) @ scaled**2 - np.sum(scaled * (pulls @ scaled), axis=0)
    signal, noise = np.vdot(residual, covariance) / 2, np.trace(residual) * kernel.noise / 2
    return y @ weights / 2 + np.log(np.diag(factor)).sum(), np.array([*lengths, signal, noise])


def _logs(kernel: Kernel) -> Array:
    return np.log([*kernel.lengths, kernel.signal, kernel.noise])


def _factorize(covariance: Array, noise: float) -> Array:
    noisy = covariance.copy(order="F")
    noisy[np.diag_indices_from(noisy)] += noise
    return np.asarray(cholesky(noisy, lower=True, overwrite_a=True, check_finite=False))
