"""Functional ANOVA of a random forest (Hutter, Hoos and Leyton-Brown 2014) on the unit cube."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.stats import qmc
from sklearn.ensemble import RandomForestRegressor

from simho_metaheuristics.core.arrays import Array

TREES, MAX_LEAVES = 48, 400


class Fanova:
    """A forest is a sum of boxes, so its mean over any slab of the cube is exact."""

    def __init__(self, x: Array, y: Array, bins: Sequence[int]) -> None:
        self._centre, self._scale, self._bins = y.mean(), y.std() or 1.0, bins
        forest = RandomForestRegressor(
            TREES,
            max_features=0.7,
            min_samples_leaf=2,
            max_leaf_nodes=MAX_LEAVES,
            oob_score=True,
            random_state=0,
        )
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Some inputs do not have OOB")
            forest.fit(x, (y - self._centre) / self._scale)
        self.explained = float(forest.oob_score_)
        """R squared on the points that a tree has not seen."""
        boxes = zip(*(_leaves(tree.tree_, x.shape[1]) for tree in forest.estimators_), strict=True)
        self._low, self._high, value = map(np.concatenate, boxes)
        self._mass = value * (self._high - self._low).prod(axis=1) / TREES
        everywhere = qmc.Sobol(x.shape[1], rng=0).random(4096)
        self._variance = forest.predict(everywhere).var() * self._scale**2

    def marginal(self, axis: int) -> Array:
        """The mean prediction in each bin of an axis: its partial dependence."""
        return np.asarray(self._centre + self._scale * self._mass @ self._density(axis))

    def joint(self, a: int, b: int) -> Array:
        means = (self._density(a).T * self._mass) @ self._density(b)
        return np.asarray(self._centre + self._scale * means)

    def main_effect(self, axis: int) -> float:
        """Its share of the variance of the predictions."""
        return self._share(self.marginal(axis))

    def interaction(self, a: int, b: int) -> float:
        """What a pair explains beyond its two main effects."""
        joint = self.joint(a, b)
        return self._share(joint - joint.mean(axis=0) - joint.mean(axis=1, keepdims=True))

    def _share(self, effect: Array) -> float:
        return min(float(effect.var() / self._variance), 1.0) if self._variance else 0.0

    def _density(self, axis: int) -> Array:
        """Of each box along an axis, averaged over each bin."""
        edges = np.linspace(0, 1, self._bins[axis] + 1)
        low, high = self._low[:, [axis]], self._high[:, [axis]]
        return np.asarray(np.diff(np.clip(edges, low, high)) / (high - low) * self._bins[axis])


def _leaves(tree: Any, size: int) -> tuple[Array, Array, Array]:
    """Their lower and upper corners, and their values. A parent comes before its children."""
    low, high = np.zeros((tree.node_count, size)), np.ones((tree.node_count, size))
    left, right, axis, threshold = (
        tree.children_left,
        tree.children_right,
        tree.feature,
        tree.threshold,
    )
    for node in np.flatnonzero(left >= 0):
        low[left[node]] = low[right[node]] = low[node]
        high[left[node]] = high[right[node]] = high[node]
        high[left[node], axis[node]] = low[right[node], axis[node]] = threshold[node]
    return low[left < 0], high[left < 0], tree.value[left < 0, 0, 0]
