"""New configurations: spread out at first, and then where the model expects most."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from simho_metaheuristics.core.arrays import Array
from simho_metaheuristics.models.design import strata, within
from tuner.core.encoding import Encoding
from tuner.core.tasks import Configuration, TuningScope
from tuner.selectors.racing.incumbent import by_promise
from tuner.selectors.racing.model import Model

STRATA = 4
PARENTS = 6


def spread_out(
    index: int, encoding: Encoding, scope: TuningScope, rng: Generator
) -> Iterator[Configuration | None]:
    """Small Latin hypercubes in turn, so that even the first few cover every axis."""
    block, row = divmod(index, STRATA)
    cells = strata(STRATA, encoding.size, scope.rng("design", block))
    yield encoding.decode(within(cells[row], STRATA, rng), rng)


def near(point: Array, encoding: Encoding, rng: Generator) -> Iterator[Configuration | None]:
    for neighbour in _neighbours(np.tile(point, (8, 1)), encoding, rng, 0.3):
        yield encoding.decode(neighbour, rng)


def promising(model: Model, boldness: float, rng: Generator) -> Iterator[Configuration | None]:
    """Thompson sampling: the best points of one landscape that the model finds plausible.

    Under noise, a confidence bound keeps asking about one spot, from which no slope is learnt.
    Draws spread over all that may be best, and so keep parallel workers apart as well.
    """
    encoding = model.encoding

    def best(points: Array, count: int, optimism: float) -> Array:
        mean, deviation = model.predict(points)
        return points[np.argsort(mean - optimism * deviation, kind="stable")[:count]]

    def offspring(parents: Array, count: int, step: float) -> Array:
        children = parents[rng.integers(len(parents), size=count)]
        return _neighbours(children, encoding, rng, step, model.hyper.relevance)

    leaders = model.points[by_promise(model)[:PARENTS]]
    anywhere = encoding.snapped(rng.random((60, encoding.size)))
    far = best(np.vstack([offspring(leaders, 100, 0.4), anywhere]), 30, 1.5 * boldness)
    bold = best(offspring(far, 120, 0.3), 50, 1.3 * boldness)
    safe = best(offspring(np.vstack([leaders, far[:PARENTS], bold[:PARENTS]]), 80, 0.15), 10, 0)
    points = np.vstack([far, bold, safe, best(offspring(safe, 60, 0.07), 10, 0)])
    for index in np.argsort(model.draw(points, boldness, rng), kind="stable"):
        yield encoding.decode(points[index], rng)


def _neighbours(
    points: Array, encoding: Encoding, rng: Generator, step: float, relevance: Array | None = None
) -> Array:
    """Each differs from its point on a few active axes or on many, mostly those that matter."""
    free = ~np.isnan(points) & (encoding.levels != 1)
    weights = free * (1.0 if relevance is None else np.sqrt(relevance))
    weights = weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-12)
    most = rng.choice([2 + np.sqrt(encoding.size), 1.2 * encoding.size], (len(points), 1))
    changes = most * rng.random(most.shape)
    moved = rng.random(points.shape) < changes * weights
    moved[np.arange(len(points)), (rng.random(points.shape) * free).argmax(axis=1)] = True
    steps = step * np.exp(rng.normal(-0.5, 0.8, (len(points), 1)))
    least = np.where(encoding.levels > 0, 0.7 / np.maximum(encoding.levels, 1), 0)
    shifted = points + np.maximum(steps, least) * rng.normal(size=points.shape)
    changed = np.where(encoding.unordered, rng.random(points.shape), shifted)
    return encoding.snapped(np.where(moved, changed, points))
