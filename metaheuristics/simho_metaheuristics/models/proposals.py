"""Where to evaluate next, given the models. Candidates come in order, the best first."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from scipy.optimize import Bounds, minimize

from simho_metaheuristics.core.arrays import Array
from simho_metaheuristics.models.acquisition import (
    Slopes,
    log_expected_improvement,
    log_probability_below,
)
from simho_metaheuristics.models.gaussian_process import GaussianProcess
from simho_metaheuristics.models.surrogate import Models

CANDIDATES, STARTS, STEPS = 128, 2, 20
RUNNERS_UP = 200
Term = tuple[GaussianProcess, Callable[[Array, Array, float], Slopes], float]


def by_improvement(models: Models, rng: Generator) -> Array:
    """Expected improvement times the chance of being feasible, climbed from several starts."""
    terms: list[Term] = [(model, log_probability_below, 0.0) for model in models.constraints]
    if models.target is not None or not terms:
        terms.append((models.cost, log_expected_improvement, models.target or 0.0))
    shape = CANDIDATES, len(models.centre)
    steps = rng.standard_normal(shape) * 10 ** rng.uniform(-3, -0.5, (CANDIDATES, 1))
    near = np.clip(models.centre + steps * (rng.random(shape) < rng.random((CANDIDATES, 1))), 0, 1)
    groups = [(points, _promise(terms, points)) for points in (rng.random(shape), near)]
    starts = np.vstack([points[np.argsort(-values)[:STARTS]] for points, values in groups])
    climbed = _climb(terms, starts)
    groups.append((climbed, _promise(terms, climbed)))
    points, values = map(np.concatenate, zip(*groups, strict=True))
    return np.asarray(points[np.argsort(-values, kind="stable")])


def by_thompson_sampling(models: Models, points: Array, count: int, rng: Generator) -> list[Array]:
    """An order for each draw of the models: the feasible by cost, then the rest by violation."""
    costs = models.cost.sample(points, count, rng)
    violations = np.zeros_like(costs)
    for model in models.constraints:
        violations += np.maximum(model.sample(points, count, rng), 0)
    return [points[order[:RUNNERS_UP]] for order in np.lexsort((costs.T, violations.T))]


def _promise(terms: list[Term], points: Array) -> Array:
    return np.sum(
        [rate(*model.predict(points), target)[0] for model, rate, target in terms], axis=0
    )


def _climb(terms: list[Term], starts: Array) -> Array:
    """All starts as one problem, since a call of the models costs more than its arithmetic."""

    def loss(flat: Array) -> tuple[float, Array]:
        points = flat.reshape(starts.shape)
        total, gradient = np.zeros(len(starts)), np.zeros(starts.shape)
        for model, rate, target in terms:
            mean, deviation, of_mean, of_deviation = model.predict_with_gradients(points)
            value, by_mean, by_deviation = rate(mean, deviation, target)
            total += value
            gradient += by_mean[:, None] * of_mean + by_deviation[:, None] * of_deviation
        # The logarithm keeps one hopeless start from setting the step of all the others.
        shortfall = np.maximum(10 - total, 1)
        return np.log(shortfall).sum(), -(gradient / shortfall[:, None]).ravel()

    bounds = Bounds(np.zeros(starts.size), np.ones(starts.size))
    options = {"maxfun": STEPS, "maxls": 10}
    found = minimize(loss, starts.ravel(), jac=True, bounds=bounds, options=options)
    return np.asarray(found.x.reshape(starts.shape))
