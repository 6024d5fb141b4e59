"""Selectors that give an instance the algorithm of those that resemble it."""

import math
import warnings

import numpy as np
from scipy.spatial.distance import cdist

from simho_metaheuristics.core.arrays import Array
from tuner.algorithm_selection.scenario import Indices
from tuner.algorithm_selection.training import Model, Training

MAX_GROUPS, MAX_SIDE = 24, 10
SHRINKAGE = 0.1
EPOCHS = 20
BLOCK = 2**20


def fit_knn(training: Training) -> Model:
    return {"points": training.x, "losses": training.losses}


def knn(model: Model, x: Array, algorithms: int) -> Array:
    """The losses of the √n nearest, the nearer ones weighing more."""
    points, losses = model["points"], model["losses"]
    count = math.ceil(math.sqrt(len(points)))
    weights, parts = 1 / np.arange(1, count + 1), []
    for block in np.array_split(x, math.ceil(len(x) * len(points) / BLOCK)):
        nearest = cdist(block, points, "cityblock").argsort(axis=1, kind="stable")[:, :count]
        parts.append(weights @ losses[nearest] / weights.sum())
    return np.concatenate(parts) + 1e-6 * losses.mean(axis=0)


def fit_clusters(training: Training) -> Model:
    """k-means on features and results together gives groups of like instances with like winners.
    Linear discriminant analysis then tells the groups apart by their features alone."""
    from scipy.cluster.vq import kmeans2

    x, targets = training.x, training.targets
    balance = math.sqrt(x.var(axis=0).sum() / (targets.var(axis=0).sum() or 1))
    both = np.hstack([x, balance * targets])
    count = min(math.ceil(math.sqrt(len(x) / 2)), MAX_GROUPS, len(np.unique(both, axis=0)))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "One of the clusters is empty")
        labels = kmeans2(both, count, minit="++", rng=training.rng)[1]
    labels = np.unique(labels, return_inverse=True)[1]
    members = np.eye(labels.max() + 1)[labels].T
    shares = members / members.sum(axis=1, keepdims=True)
    centres = shares @ x
    within = x - centres[labels]
    covariance = within.T @ within / len(x)
    covariance += (SHRINKAGE * covariance.diagonal().mean() + 1e-9) * np.eye(len(covariance))
    slopes = np.linalg.solve(covariance, centres.T)
    offsets = np.log(members.mean(axis=1)) - (centres * slopes.T).sum(axis=1) / 2
    return {"slopes": slopes, "offsets": offsets, "losses": shares @ training.losses}


def clusters(model: Model, x: Array, algorithms: int) -> Array:
    """The groups' mean losses, weighted by the chance of belonging to each."""
    scores = x @ model["slopes"] + model["offsets"]
    chances = np.exp(scores - scores.max(axis=1, keepdims=True))
    return chances @ model["losses"] / chances.sum(axis=1, keepdims=True)


def fit_som(training: Training) -> Model:
    """Kohonen's batch map on a square grid. Each unit keeps the losses of the instances near it."""
    x = training.x
    side = min(math.ceil(math.sqrt(3 * math.sqrt(len(x)))), MAX_SIDE)
    grid = np.array(list(np.ndindex(side, side)))
    apart = cdist(grid, grid, "sqeuclidean")
    units = x[training.rng.integers(len(x), size=len(grid))]
    for radius in np.geomspace(side / 2, 0.5, EPOCHS):
        pull = np.exp(-apart / (2 * radius**2))[:, _nearest(x, units)] + 1e-12
        pull /= pull.sum(axis=1, keepdims=True)
        units = pull @ x
    return {"units": units, "losses": pull @ training.losses}


def som(model: Model, x: Array, algorithms: int) -> Array:
    return model["losses"][_nearest(x, model["units"])]


def _nearest(x: Array, units: Array) -> Indices:
    return (np.square(units).sum(axis=1) - 2 * x @ units.T).argmin(axis=1)
