"""A Gaussian process over configurations that knows about noise and shared tasks.

    score = f(configuration) + quirk(configuration) + instance effect + task effect + noise

The effects are integrated out, which leaves one estimate for each configuration and their
joint error. So the cost depends on the number of configurations, however many runs they had.
"""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from scipy.linalg import cho_solve, cholesky, lapack, solve_triangular
from scipy.optimize import minimize

from simho_metaheuristics.core.arrays import Array
from simho_metaheuristics.models.matern import matern
from tuner.core.encoding import Encoding
from tuner.selectors.racing.run_table import RunTable

INSTANCE_EFFECT, TASK_EFFECTS = 30.0, (0.02, 0.3, 3.0, 50.0)
"""Variances, as multiples of the noise's."""


class Estimates:
    """Generalized least squares. The estimates' covariance is the noise times `errors`."""

    def __init__(self, table: RunTable, task_effect: float) -> None:
        config, task, scores = table.config, table.task, table.scores
        members = np.zeros((config.max() + 1, task.max() + 1))
        members[config, task] = 1
        sizes, sums = members.sum(axis=0), np.bincount(task, scores)
        # Effects are nested, so Sherman-Morrison takes out first the tasks', then the instances'.
        by_task = task_effect / (1 + task_effect * sizes)
        nesting = np.zeros((len(sizes), table.instance.max() + 1))
        nesting[task, table.instance] = (1 - by_task * sizes)[task]
        by_instance = INSTANCE_EFFECT / (1 + INSTANCE_EFFECT * (sizes @ nesting))
        cells = np.vstack([members, sums])
        nested = cells @ nesting
        removed = (cells * by_task) @ cells.T + (nested * by_instance) @ nested.T
        totals = np.bincount(config, scores) - removed[-1, :-1]
        factor = _factor(np.diag(table.counts) - removed[:-1, :-1])
        self.errors = _inverse(factor)
        self.means = self.errors @ totals
        self.repeats = len(scores) - len(totals)
        self.residual = max(scores @ scores - removed[-1, -1] - totals @ self.means, 0)
        self._volume = (
            np.log(task_effect / by_task).sum()
            + np.log(INSTANCE_EFFECT / by_instance).sum()
            + 2 * np.log(np.diag(factor)).sum()
        )

    def misfit(self) -> float:
        """Twice the negative log likelihood of the repeated runs, at their best noise."""
        return float(self._volume + (self.repeats + 2) * np.log(self.residual + 0.2))


@dataclass(frozen=True, eq=False)
class Hyperparameters:
    relevance: Array
    """For each axis, one over its squared length scale."""
    smooth: float
    additive: float
    quirk: float
    noise: float
    task_effect: float

    @classmethod
    def from_logs(cls, logs: Array, task_effect: float) -> "Hyperparameters":
        smooth, additive, quirk, noise = np.exp(logs[-4:])
        return cls(np.exp(logs[:-4]), smooth, additive, quirk, noise, task_effect)


class Basis:
    """Points as the kernel sees them: Matérn 5/2, plus a cubic in each parameter on its own."""

    def __init__(self, points: Array, encoding: Encoding) -> None:
        self.axis_of = encoding.axis_of
        self.features = x = encoding.features(points)
        ordered = ~encoding.unordered[self.axis_of]
        t = 2 * x[:, ordered]
        self.terms = np.hstack([x, 0.25 * (3 * t * t - 1), 0.12 * t * (5 * t * t - 3)])
        self.term_axis = np.concatenate([self.axis_of, *[self.axis_of[ordered]] * 2])

    def squares(self, other: "Basis", relevance: Array) -> Array:
        weights, a, b = relevance[self.axis_of], self.features, other.features
        squares = (a * a @ weights)[:, None] + b * b @ weights - 2 * (a * weights) @ b.T
        return np.asarray(np.maximum(squares, 0))

    def products(self, other: "Basis", relevance: Array) -> Array:
        return np.asarray((self.terms * relevance[self.term_axis]) @ other.terms.T)

    def covariance(self, other: "Basis", hyper: Hyperparameters) -> Array:
        smooth = matern(self.squares(other, hyper.relevance), hyper.smooth)[0]
        return np.asarray(1 + smooth + hyper.additive * self.products(other, hyper.relevance))

    def variance(self, hyper: Hyperparameters) -> Array:
        own = self.terms**2 @ hyper.relevance[self.term_axis]
        return np.asarray(1 + hyper.smooth + hyper.additive * own)


class Model:
    def __init__(self, table: RunTable, encoding: Encoding, hyper: Hyperparameters) -> None:
        self.table, self.encoding, self.hyper = table, encoding, hyper
        self.points = encoding.points(table.standings)
        self._basis = Basis(self.points, encoding)
        estimates = Estimates(table, hyper.task_effect)
        errors = hyper.noise * estimates.errors
        prior = self._basis.covariance(self._basis, hyper) + hyper.quirk * np.eye(len(errors))
        self._factor = _factor(prior + errors)
        self._weights = cho_solve((self._factor, True), estimates.means, check_finite=False)
        self.means = prior @ self._weights
        """Of the configurations that have run."""
        self._prior, self._explained = prior, self._solve(prior)

    def gaps(self, index: int) -> Array:
        """The standard deviation of each run configuration's difference from this one."""
        prior, explained = self._prior, self._explained
        before = np.diag(prior) + prior[index, index] - 2 * prior[index]
        learnt = ((explained - explained[:, [index]]) ** 2).sum(axis=0)
        return np.sqrt(np.maximum(before - learnt, 1e-12))

    def predict(self, points: Array) -> tuple[Array, Array]:
        """Means and standard deviations."""
        basis = Basis(points, self.encoding)
        cross = self._basis.covariance(basis, self.hyper)
        variance = basis.variance(self.hyper) - (self._solve(cross) ** 2).sum(axis=0)
        return self._weights @ cross, np.sqrt(np.maximum(variance, 1e-12))

    def draw(self, points: Array, boldness: float, rng: Generator) -> Array:
        """One plausible landscape, whose departure from the mean is scaled by `boldness`."""
        basis = Basis(points, self.encoding)
        cross = self._basis.covariance(basis, self.hyper)
        explained = self._solve(cross)
        covariance = basis.covariance(basis, self.hyper) - explained.T @ explained
        factor = _factor(covariance + 1e-6 * np.eye(len(points)))
        return np.asarray(self._weights @ cross + boldness * factor @ rng.normal(size=len(points)))

    def _solve(self, columns: Array) -> Array:
        return np.asarray(solve_triangular(self._factor, columns, lower=True, check_finite=False))


def fit(table: RunTable, encoding: Encoding) -> Hyperparameters:
    """The hyperparameters of greatest posterior density, under log-normal priors."""
    options = {effect: Estimates(table, effect) for effect in TASK_EFFECTS}
    effect = min(options, key=lambda e: options[e].misfit() + 0.3 * np.log(e / 0.3) ** 2)
    basis = Basis(encoding.points(table.standings), encoding)
    centre = np.log([*[4 / encoding.size] * encoding.size, 0.7, 0.7, 0.02, 0.15])
    spread = np.array([*[2.0] * encoding.size, 1.5, 1.5, 1.5, 2.0])

    def loss(logs: Array) -> tuple[float, Array]:
        value, gradient = misfit(Hyperparameters.from_logs(logs, effect), basis, options[effect])
        z = (logs - centre) / spread
        return value + z @ z / 2, gradient + z / spread

    bounds = np.log([*[(1e-4, 300)] * encoding.size, (1e-3, 30), (1e-3, 30), (1e-4, 2), (1e-4, 3)])
    limits = {"maxiter": 25, "ftol": 3e-4}
    return Hyperparameters.from_logs(
        minimize(loss, centre, jac=True, bounds=bounds, options=limits).x, effect
    )


def misfit(hyper: Hyperparameters, basis: Basis, estimates: Estimates) -> tuple[float, Array]:
    """The negative log likelihood up to a constant, and its gradient in the logarithms."""
    smooth, slopes = matern(basis.squares(basis, hyper.relevance), hyper.smooth, with_slope=True)
    parts = (
        smooth,
        hyper.additive * basis.products(basis, hyper.relevance),
        hyper.quirk * np.eye(len(smooth)),
        hyper.noise * estimates.errors,
    )
    factor = _factor(1 + np.sum(parts, axis=0))
    inverse = _inverse(factor)
    weights = inverse @ estimates.means
    slack = (inverse - np.outer(weights, weights)) / 2
    slope, x, terms = slack * slopes, basis.features, basis.terms
    by_feature = (x * (slope @ x)).sum(axis=0) - slope.sum(axis=1) @ x**2
    by_term = hyper.additive * (terms * (slack @ terms)).sum(axis=0)
    by_axis = np.bincount(basis.axis_of, by_feature) + np.bincount(basis.term_axis, by_term)
    gradient = np.array([*hyper.relevance * by_axis, *(np.vdot(slack, part) for part in parts)])
    gradient[-1] += (estimates.repeats - estimates.residual / hyper.noise) / 2
    repeats = estimates.repeats * np.log(hyper.noise) + estimates.residual / hyper.noise
    return (estimates.means @ weights + repeats) / 2 + np.log(np.diag(factor)).sum(), gradient


def _factor(matrix: Array) -> Array:
    return np.asarray(cholesky(matrix, lower=True, check_finite=False))


def _inverse(factor: Array) -> Array:
    lower = lapack.dpotri(factor, lower=True)[0]
    return np.asarray(lower + lower.T - np.diag(np.diag(lower)))
