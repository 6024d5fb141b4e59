"""What every method of selection learns from."""

from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from simho_metaheuristics.core.arrays import Array
from tuner.algorithm_selection.scenario import Aim, Scenario

Model: TypeAlias = dict[str, NDArray[Any]]
"""Plain arrays, so that a saved one holds no code."""

LEVELS = 255


@dataclass(frozen=True)
class Training:
    x: Array
    """The features, as quantiles from 0 to 1."""
    losses: Array
    targets: Array
    """What a regression predicts: the losses, or with a cutoff the logarithms of the times."""
    rng: Generator
    trees: int

    @classmethod
    def of(cls, scenario: Scenario, x: Array, aim: Aim, rng: Generator, trees: int) -> "Training":
        losses = targets = scenario.losses(aim)
        if scenario.cutoff and aim == "cost":
            targets = np.log(np.maximum(scenario.costs, 0) + scenario.cutoff / 100)
        targets = targets - targets.mean(axis=1, keepdims=True)
        return cls(x, losses, targets / (np.abs(targets).max() or 1), rng, trees)

    def part(self, rows: Any, trees: int) -> "Training":
        x, losses, targets = self.x[rows], self.losses[rows], self.targets[rows]
        return replace(self, x=x, losses=losses, targets=targets, trees=trees)


def fit_quantiles(features: Array) -> Model:
    """Quantiles make every unit and every outlier harmless. Constant features are left out."""
    columns, knots = [], []
    for column, values in enumerate(features.T):
        known = values[~np.isnan(values)]
        if len(known) and (np.ptp(known) > 0 or len(known) < len(values)):
            columns.append(column)
            knots.append(np.quantile(known, np.linspace(0, 1, LEVELS), method="nearest"))
    return {"columns": np.array(columns, np.int64), "knots": np.reshape(knots, (-1, LEVELS))}


def quantiles(model: Model, features: Array) -> Array:
    """A missing value is 0, below all known ones: that a feature failed is a feature too."""
    x = np.zeros((len(features), len(model["columns"])))
    for place, (column, knots) in enumerate(zip(model["columns"], model["knots"], strict=True)):
        values = features[:, column]
        sides = np.searchsorted(knots, values) + np.searchsorted(knots, values, side="right")
        x[:, place] = np.where(np.isnan(values), 0, np.clip(sides / 2, 1, LEVELS) / LEVELS)
    return x


def levels(x: Array) -> NDArray[np.uint8]:
    return np.rint(x * LEVELS).astype(np.uint8)
