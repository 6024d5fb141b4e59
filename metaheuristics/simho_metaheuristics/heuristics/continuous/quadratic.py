"""A linear, separable or full quadratic model of the latest evaluations (Hansen 2019)."""

import math

import numpy as np
from scipy.linalg.blas import dsyrk
from scipy.linalg.lapack import dposv, dsyev

from simho_metaheuristics.heuristics.continuous.frame import Indices, Vector
from simho_metaheuristics.heuristics.continuous.gaussian import Gaussian

MAX_FULL_MODEL = 24
KEPT, SURPLUS, MAX_WEIGHT = 0.75, 1.1, 20


class Quadratic:
    """Fitted in the distribution's whitened coordinates, where it is well conditioned."""

    def __init__(self, gaussian: Gaussian) -> None:
        self._gaussian, n = gaussian, len(gaussian.mean)
        self._pairs = np.triu_indices(n, 1)
        self._sizes = [n + 1, 2 * n + 1] + [(n + 1) * (n + 2) // 2] * (n <= MAX_FULL_MODEL)
        self._capacity = max(2 * self._sizes[-1], gaussian.population, 15)
        self._points, self.costs = np.empty((0, n)), np.empty(0)
        self._terms = n + 1

    @property
    def is_full(self) -> bool:
        return len(self._sizes) == 3 and self._terms == self._sizes[-1]

    def look_at(self, candidates: Vector) -> None:
        """Begin a generation."""
        self._candidates = candidates
        self._rows: Vector | None = None

    def add(self, chosen: Indices, costs: Vector) -> None:
        """Take in evaluated candidates, by index, and fit the model again."""
        order = np.argsort(costs)[: np.isfinite(costs).sum()]
        chosen, kept = chosen[order], self._capacity
        self._points = np.concatenate([self._candidates[chosen], self._points])[:kept]
        self.costs = np.concatenate([costs[order], self.costs])[:kept]
        if self._rows is not None:
            self._rows = np.concatenate([self._candidate_rows[chosen], self._rows])[:kept]
        if len(self.costs) > 2:
            self._fit()

    def predict(self) -> Vector:
        """Of the candidates, on a scale of the model's own."""
        if len(self.costs) <= 2:
            return np.zeros(len(self._candidates))
        if self._rows is None:
            self._fit()
        return self._candidate_rows @ self._coefficients

    def agreement(self, latest: int) -> float:
        """Kendall's tau between the model and the latest costs."""
        if self._rows is None:
            return 0.0
        true, modelled = self.costs[:latest], self._rows[:latest] @ self._coefficients
        signs = np.sign(true[:, None] - true) * np.sign(modelled[:, None] - modelled)
        return signs.sum() / (len(true) * (len(true) - 1))

    def curvature(self) -> tuple[Vector, Vector]:
        """The eigenvalues and eigenvectors of a full model's Hessian, in whitened coordinates."""
        n = len(self._gaussian.mean)
        hessian = np.diag(2 * self._coefficients[n + 1 : 2 * n + 1])
        hessian[self._pairs] = self._coefficients[2 * n + 1 :]
        return dsyev(hessian)[:2]

    def optimum(self) -> Vector | None:
        """Where the model curves down or not at all, this is a few standard deviations downhill."""
        if self._rows is None:
            return None
        gaussian, n = self._gaussian, len(self._gaussian.mean)
        slope = self._coefficients[1 : n + 1]
        if self.is_full:
            values, vectors = self.curvature()
            return gaussian.colour(vectors @ _descent(slope @ vectors, values))
        values = 2 * self._coefficients[n + 1 :] if self._terms > n + 1 else np.zeros(n)
        return gaussian.mean + self._deviations() * _descent(slope, values)

    def _deviations(self) -> Vector:
        return self._gaussian.sigma * np.sqrt(np.abs(self._gaussian.covariance.diagonal()))

    def _expand(self, points: Vector) -> Vector:
        n, gaussian = points.shape[1], self._gaussian
        # A separable model has to keep the box's axes.
        z = (
            gaussian.whiten(points)
            if self.is_full
            else (points - gaussian.mean) / self._deviations()
        )
        rows = np.empty((len(z), self._terms))
        rows[:, 0], rows[:, 1 : n + 1] = 1, z
        if self._terms > n + 1:
            rows[:, n + 1 : 2 * n + 1] = z * z
        if self.is_full:
            rows[:, 2 * n + 1 :] = z[:, self._pairs[0]] * z[:, self._pairs[1]]
        return rows

    def _fit(self) -> None:
        count = len(self.costs)
        affordable = [size for size in self._sizes if size * SURPLUS <= count * KEPT]
        terms = max(affordable, default=self._sizes[0])
        if self._rows is None or terms != self._terms:
            self._terms = terms
            rows = self._expand(np.concatenate([self._points, self._candidates]))
            self._rows, self._candidate_rows = rows[:count], rows[count:]
        used = min(count, max(math.ceil(count * KEPT), terms + 1))
        best = self.costs.argsort()[:used]
        weights = MAX_WEIGHT - np.arange(used) * ((MAX_WEIGHT - 1) / used)
        rises = self.costs[best] - self.costs[best[0]]
        design = self._rows[best] * weights[:, None]
        gram = dsyrk(1.0, design.T)
        gram.flat[:: terms + 1] = gram.diagonal() * (1 + 1e-13) + 1e-30
        _, solution, failed = dposv(gram, (rises / (rises[-1] or 1) * weights) @ design)
        self._coefficients = np.zeros(terms) if failed else solution


def _descent(slope: Vector, curvature: Vector) -> Vector:
    least = math.sqrt(slope @ slope / len(slope)) / 2 + 1e-300
    return -slope / np.where(curvature > 1e-6 * least, curvature, np.maximum(-curvature, least))
