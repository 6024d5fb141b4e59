"""The search distribution of CMA-ES and its update, as in Hansen's tutorial (2016).

A generation of `cma` takes several times as long. That matters where a surrogate lets a
generation cost a single evaluation.
"""

import math

import numpy as np
from numpy.random import Generator
from scipy.linalg.lapack import dsyev

from simho_metaheuristics.heuristics.continuous.frame import Vector

MAX_CONDITION = 1e15


class Gaussian:
    def __init__(self, mean: Vector, sigma: float, population: int) -> None:
        n = len(mean)
        self.mean, self.sigma, self.population, self.generation = mean, sigma, population, 0
        self.covariance, self._path, self._sigma_path = np.eye(n), np.zeros(n), np.zeros(n)
        self.axes, self.lengths = np.eye(n), np.ones(n)

        raw = math.log((population + 1) / 2) - np.log(np.arange(1, population + 1))
        self._parents = population // 2
        good, bad = raw[: self._parents], raw[self._parents :]
        self._mu = mu = good.sum() ** 2 / (good @ good)
        self._cs = (mu + 2) / (n + mu + 3)
        self._damping = 1 + 2 * max(0, math.sqrt((mu - 1) / (n + 1)) - 1) + self._cs
        self._cc = (4 + mu / n) / (n + 4 + 2 * mu / n)
        self._c1 = c1 = 2 / ((n + 1.3) ** 2 + mu)
        self._cmu = cmu = min(1 - c1, 2 * (0.25 + mu - 2 + 1 / mu) / ((n + 2) ** 2 + mu))
        mu_bad = bad.sum() ** 2 / (bad @ bad)
        negative = min(1 + c1 / cmu, 1 + 2 * mu_bad / (mu + 2), (1 - c1 - cmu) / (n * cmu))
        self._weights = np.concatenate([good / good.sum(), bad * negative / -bad.sum()])
        self._decay = 1 - c1 - cmu * self._weights.sum()
        self._chi = math.sqrt(n) * (1 - 1 / (4 * n) + 1 / (21 * n * n))
        self._lag = max(1, int(0.5 / (n * (c1 + cmu))))

    @property
    def reach(self) -> float:
        """The standard deviation along the longest axis."""
        return self.sigma * self.lengths[-1]

    def sample(self, rng: Generator) -> Vector:
        return self.colour(rng.standard_normal((self.population, len(self.mean))))

    def colour(self, normal: Vector) -> Vector:
        return self.mean + (normal * (self.sigma * self.lengths)) @ self.axes.T

    def whiten(self, points: Vector) -> Vector:
        return (points - self.mean) @ self.axes / (self.sigma * self.lengths)

    def update(self, ranked: Vector) -> None:
        """Points that were injected or repaired may lie far out, so long steps are shortened."""
        n, parents, cs, cc = len(self.mean), self._parents, self._cs, self._cc
        normal = self.whiten(ranked)
        norms = np.sqrt((normal * normal).sum(axis=1)) + 1e-100
        shortened = np.minimum(1, (math.sqrt(n) + 2 * n / (n + 2)) / norms)
        shortened[parents:] = math.sqrt(n) / norms[parents:]
        normal *= shortened[:, None]
        steps = (normal * self.lengths) @ self.axes.T
        shift = self._weights[:parents] @ steps[:parents]
        self.mean = self.mean + self.sigma * shift
        self.generation += 1

        white = self.axes @ (self._weights[:parents] @ normal[:parents])
        self._sigma_path = (1 - cs) * self._sigma_path + math.sqrt(cs * (2 - cs) * self._mu) * white
        length = math.sqrt(self._sigma_path @ self._sigma_path) / self._chi
        steady = length / math.sqrt(1 - (1 - cs) ** (2 * self.generation)) < 1.4 + 2 / (n + 1)
        self._path = (1 - cc) * self._path + steady * math.sqrt(cc * (2 - cc) * self._mu) * shift
        self.covariance *= self._decay + (not steady) * self._c1 * cc * (2 - cc)
        self.covariance += self._c1 * self._path[:, None] * self._path
        self.covariance += (steps.T * (self._cmu * self._weights)) @ steps
        self.sigma *= math.exp(min(1, cs / self._damping * (length - 1)))
        if self.generation % self._lag == 0:
            self._decompose()
        self.sigma = min(self.sigma, 0.5 / self.lengths[-1])

    def stretch(self, factor: Vector) -> None:
        """Apply a symmetric map to the normal vectors from which samples are made."""
        root = (self.axes * self.lengths) @ self.axes.T @ factor
        self.covariance = root @ root.T
        self._decompose()

    def _decompose(self) -> None:
        values, self.axes, _ = dsyev(self.covariance)
        self.lengths = np.sqrt(np.maximum(values, values[-1] / MAX_CONDITION))
