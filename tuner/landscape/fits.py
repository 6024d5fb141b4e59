"""ELA from how well simple models fit: regressions on the values, classifiers on level sets."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import lstsq

from simho_metaheuristics.core.arrays import Array
from tuner.landscape.sample import Features, Sample, ratio, standardized

MAX_DESIGN = 30_000_000
"""Entries of a regression's matrix."""
LEVELS, FOLDS = (10, 25, 50), 10
RIDGE = ROUNDING = 1e-12


def meta_models(sample: Sample) -> Features:
    # Each model spans the same functions after an affine change of the axes.
    z, y, axes = standardized(sample.x), sample.y, sample.axes
    scale = np.where(np.ptp(sample.x, axis=0) > 0, sample.x.std(axis=0), math.inf)
    squares = np.hstack([z, z * z])
    linear_fit, slopes = _regression(z, y)
    quadratic_fit, terms = _regression(squares, y)
    slopes, curvatures = slopes / scale, np.abs(terms[axes:]) / scale**2
    if np.abs(terms[axes:]).max() < ROUNDING * y.std():
        curvatures[:] = 0
    least, most = np.abs(slopes).min(), np.abs(slopes).max()
    return {
        "ela_meta.lin_simple.adj_r2": linear_fit,
        "ela_meta.lin_simple.intercept": y.mean() - slopes @ sample.x.mean(axis=0),
        "ela_meta.lin_simple.coef.min": least,
        "ela_meta.lin_simple.coef.max": most,
        "ela_meta.lin_simple.coef.max_by_min": ratio(most, least),
        "ela_meta.lin_w_interact.adj_r2": _fit_with_interactions(z, y),
        "ela_meta.quad_simple.adj_r2": quadratic_fit,
        "ela_meta.quad_simple.cond": ratio(curvatures.max(), curvatures.min()),
        "ela_meta.quad_w_interact.adj_r2": _fit_with_interactions(squares, y),
    }


def _fit_with_interactions(columns: Array, y: Array) -> float:
    size, count = columns.shape
    terms = count * (count + 1) // 2
    if terms >= size - 1 or terms * size > MAX_DESIGN:
        return math.nan
    left, right = np.triu_indices(count, 1)
    return _regression(np.hstack([columns, columns[:, left] * columns[:, right]]), y)[0]


def _regression(design: Array, y: Array) -> tuple[float, Array]:
    """The adjusted R² and the coefficients."""
    size, terms = design.shape
    if terms >= size - 1:
        return math.nan, np.full(terms, math.nan)
    if np.ptp(y) == 0:
        return math.nan, np.zeros(terms)
    design, y = design - design.mean(axis=0), y - y.mean()
    coefficients = lstsq(design, y, cond=1e-12, lapack_driver="gelsy", check_finite=False)[0]
    unexplained = np.square(y - design @ coefficients).sum() / (y @ y)
    return 1 - unexplained * (size - 1) / (size - terms - 1), coefficients


def level_sets(sample: Sample) -> Features:
    """Cross-validated errors of linear and quadratic discriminants on "below this percentile"."""
    z, found = standardized(sample.x), {}
    for level in LEVELS:
        below = sample.y < np.quantile(sample.y, level / 100)
        linear = quadratic = math.nan
        if below.sum() >= FOLDS:
            folds = _stratified_folds(below)
            errors = [_errors(z, below, folds == fold) for fold in range(FOLDS)]
            linear, quadratic = np.mean(errors, axis=0)
        found[f"ela_level.mmce_lda_{level}"] = linear
        found[f"ela_level.mmce_qda_{level}"] = quadratic
        found[f"ela_level.lda_qda_{level}"] = ratio(linear, quadratic)
    return found


def _stratified_folds(labels: NDArray[np.bool_]) -> NDArray[np.int64]:
    """The folds of scikit-learn's StratifiedKFold, which takes longer to import than all of ELA."""
    folds, dealt = np.empty(len(labels), np.int64), 0
    for label in (labels[0], ~labels[0]):
        members = np.flatnonzero(labels == label)
        folds[members] = np.sort(np.arange(dealt, dealt + len(members)) % FOLDS)
        dealt += len(members)
    return folds


class _Cloud(NamedTuple):
    size: int
    centre: Array
    scatter: Array

    @classmethod
    def of(cls, points: Array) -> "_Cloud":
        centred = points - points.mean(axis=0)
        return cls(len(points), points.mean(axis=0), centred.T @ centred)

    def log_density(self, points: Array, covariance: Array) -> Array:
        variances, directions = np.linalg.eigh(covariance)
        variances = np.maximum(variances, RIDGE)
        distances = np.square((points - self.centre) @ directions) @ (1 / variances)
        return math.log(self.size) - (distances + np.log(variances).sum()) / 2


def _errors(z: Array, labels: NDArray[np.bool_], held: NDArray[np.bool_]) -> tuple[float, float]:
    low, high = _Cloud.of(z[~held & labels]), _Cloud.of(z[~held & ~labels])
    points, truth = z[held], labels[held]

    def error(of_low: Array, of_high: Array) -> float:
        guess = low.log_density(points, of_low) > high.log_density(points, of_high)
        return float((guess != truth).mean())

    pooled = (low.scatter + high.scatter) / (low.size + high.size - 2)
    return error(pooled, pooled), error(
        low.scatter / (low.size - 1), high.scatter / (high.size - 1)
    )
