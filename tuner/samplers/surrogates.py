"""Sequential model-based samplers: fit a surrogate, and take the point that promises most."""

from abc import abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, Literal

import numpy as np
from numpy.random import Generator
from optuna import Study
from optuna.distributions import BaseDistribution
from optuna.trial import TrialState

from simho_metaheuristics.core.arrays import Array
from simho_metaheuristics.core.errors import require
from simho_metaheuristics.models.acquisition import expected_improvement, probability_of_improvement
from tuner.samplers.base import Axes, UnitCubeSampler, comparable, cost_of, points_of

Belief = Callable[[Array], tuple[Array, Array]]
"""The mean and standard deviation of the cost at each of some points."""

ACQUISITIONS = {"ei": expected_improvement, "pi": probability_of_improvement}
UNIFORM_CANDIDATES = 1000
LOCAL_CANDIDATES = 1000
TREES = 50


class SurrogateSampler(UnitCubeSampler):
    """`xi` is the least improvement that counts, in standard deviations of the costs."""

    def __init__(
        self,
        acquisition: Literal["ei", "pi"] = "ei",
        xi: float = 0.01,
        initial_points: int = 10,
        seed: int | None = None,
        search_space: Mapping[str, BaseDistribution] | None = None,
    ) -> None:
        require(acquisition in ACQUISITIONS, "acquisition", acquisition, "ei or pi")
        require(xi >= 0, "xi", xi, "at least 0")
        require(initial_points >= 1, "initial_points", initial_points, "at least 1")
        super().__init__(seed, search_space)
        self._acquisition, self._xi, self._initial_points = acquisition, xi, initial_points

    @abstractmethod
    def fit(self, x: Array, y: Array, seed: int) -> Belief: ...

    def propose(self, study: Study, number: int, axes: Axes, rng: Generator) -> Array:
        trials = [t for t in study.get_trials(deepcopy=False) if axes.keys() <= t.params.keys()]
        costs = np.array([cost_of(trial, study) for trial in trials])
        if len(trials) < self._initial_points or len(np.unique(costs[np.isfinite(costs)])) < 2:
            return rng.random(len(axes))
        pruned = np.array([trial.state == TrialState.PRUNED for trial in trials])
        median = 2 * np.median(comparable(costs) / 2)
        x, y = (
            points_of(trials, axes),
            standardized(np.where(pruned & (costs < median), median, costs)),
        )
        candidates = _candidates(x[np.argsort(y)[:5]], rng)
        known, new = _features(x, axes), _features(candidates, axes)
        return np.asarray(candidates[np.argmax(self.promise(known, y, new, rng))])

    def promise(self, known: Array, costs: Array, new: Array, rng: Generator) -> Array:
        """Of new points, given standardized costs. A known one is the last resort."""
        mean, deviation = self.fit(known, costs, int(rng.integers(2**31)))(new)
        promise = ACQUISITIONS[self._acquisition](mean, deviation, costs.min() - self._xi)
        seen = {row.tobytes() for row in known.round(9)}
        repeated = np.array([row.tobytes() in seen for row in new.round(9)])
        return promise if repeated.all() else np.where(repeated, -1, promise)


class GPSampler(SurrogateSampler):
    """A Gaussian process with a Matérn 5/2 kernel and fitted noise."""

    def fit(self, x: Array, y: Array, seed: int) -> Belief:
        from simho_metaheuristics.models.gaussian_process import GaussianProcess

        return GaussianProcess(x, y).predict


class ExtraTreesSampler(SurrogateSampler):
    def fit(self, x: Array, y: Array, seed: int) -> Belief:
        return _forest_belief(x, y, seed, bootstrap=False, splitter="random")


class RandomForestSampler(SurrogateSampler):
    def fit(self, x: Array, y: Array, seed: int) -> Belief:
        return _forest_belief(x, y, seed, bootstrap=True)


class GBRTSampler(SurrogateSampler):
    """Boosted trees for the median, and for the quantiles one deviation below and above it."""

    def fit(self, x: Array, y: Array, seed: int) -> Belief:
        from sklearn.ensemble import GradientBoostingRegressor

        models = [
            GradientBoostingRegressor(loss="quantile", alpha=q, n_estimators=30, random_state=seed)
            for q in (0.16, 0.5, 0.84)
        ]
        for model in models:
            model.fit(x, y)

        def belief(points: Array) -> tuple[Array, Array]:
            low, median, high = (model.predict(points) for model in models)
            return median, np.abs(high - low) / 2

        return belief


def _forest_belief(x: Array, y: Array, seed: int, bootstrap: bool, **settings: Any) -> Belief:
    """Tree by tree: on so few points, scikit-learn's forests spend most of their time on checks."""
    from sklearn import config_context
    from sklearn.tree import DecisionTreeRegressor

    state, inputs, trees = np.random.RandomState(seed), x.astype(np.float32), []
    with config_context(skip_parameter_validation=True, assume_finite=True):
        for _ in range(TREES):
            rows = state.randint(len(x), size=len(x)) if bootstrap else np.arange(len(x))
            tree = DecisionTreeRegressor(random_state=state, **settings)
            trees.append(tree.fit(inputs[rows], y[rows], check_input=False).tree_)

    def belief(points: Array) -> tuple[Array, Array]:
        """The variance between the trees plus that within their leaves (Hutter et al. 2014)."""
        singles = points.astype(np.float32)
        leaves = [(tree, tree.apply(singles)) for tree in trees]
        means = np.array([tree.value[leaf, 0, 0] for tree, leaf in leaves])
        within = np.mean([tree.impurity[leaf] for tree, leaf in leaves], axis=0)
        return means.mean(axis=0), np.sqrt(means.var(axis=0) + np.maximum(within, 0))

    return belief


def standardized(costs: Array) -> Array:
    """A logarithm above the median keeps one disastrous run from flattening all the others.

    A running attempt (NaN) counts as the median, and a failed or infeasible one as the worst.
    """
    usable, costs = comparable(costs) / 2, costs / 2  # so that no sum or difference overflows
    least, median, worst = usable.min(), np.median(usable), usable.max()
    excess = np.clip(np.where(np.isnan(costs), median, costs), least, worst) - least
    warped = np.log1p(excess / (median - least or worst - least or 1)) + (costs > worst) / 2
    return np.asarray((warped - warped.mean()) / (warped.std() or 1))


def _candidates(best: Array, rng: Generator) -> Array:
    """Uniform points, and steps of all sizes along a few axes from the best points."""
    size = best.shape[1]
    steps = rng.normal(size=(LOCAL_CANDIDATES, size)) * 10 ** rng.uniform(
        -2, -0.3, (LOCAL_CANDIDATES, 1)
    )
    steps *= rng.random(steps.shape) < min(0.7, 10 / size)
    local = np.clip(rng.choice(best, LOCAL_CANDIDATES) + steps, 0, 1)
    return np.vstack([rng.random((UNIFORM_CANDIDATES, size)), local])


def _features(points: Array, axes: Axes) -> Array:
    """Discrete axes are snapped to their values, and three or more choices become indicators."""
    columns = []
    for column, axis in zip(points.T, axes.values(), strict=True):
        if axis.unordered and axis.count > 2:
            index = np.minimum(column * axis.count, axis.count - 1).astype(int)
            columns.append(np.eye(int(axis.count))[index])
        else:
            columns.append(axis.snap(column)[:, None])
    return np.hstack(columns)
