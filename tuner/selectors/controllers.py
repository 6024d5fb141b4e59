"""Uncertainty controllers: from predicted utilities to a probability for each arm.

The second stage of an adaptive choice, and Table 6 of the review. A bandit draws from the
probabilities, and an allocation divides a round by them.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from simho_metaheuristics.core.arrays import Array
from simho_metaheuristics.core.errors import require
from tuner.selectors.predictors import Predictor, Utility
from tuner.selectors.shares import check_share


@dataclass(frozen=True)
class Arms:
    """Those that can be pulled now."""

    utilities: Sequence[Utility]
    pulls: Array
    """What each has had, running attempts included."""
    progress: float = 0.0
    """The share of the budget that is used."""
    previous: Array | None = None
    """The probabilities of the decision before."""
    assured: float = -math.inf
    """The highest lower bound of the arms that cannot be pulled now."""

    @property
    def values(self) -> Array:
        return np.array([utility.value for utility in self.utilities])


Controller: TypeAlias = Callable[[Arms], Array]


@dataclass(frozen=True)
class EpsilonGreedy:
    """The best arm, or with probability `epsilon` any. With `decay` that falls to 0 at the end."""

    epsilon: float = 0.1
    decay: bool = False

    def __post_init__(self) -> None:
        require(0 <= self.epsilon <= 1, "epsilon", self.epsilon, "a probability from 0 to 1")

    def __call__(self, arms: Arms) -> Array:
        epsilon = self.epsilon * (1 - arms.progress if self.decay else 1)
        return _with_floor(_greatest(arms.values), epsilon)


@dataclass(frozen=True)
class UCB:
    """The greatest utility plus `weight` times b = sqrt(2 ln(all pulls) / its pulls).

    With a `region`, the bonus is b + sqrt(b / region), as an arm's spread is uncertain too.
    """

    weight: float = 1.0
    region: float | None = None

    def __post_init__(self) -> None:
        require(0 <= self.weight < math.inf, "weight", self.weight, "a number of at least 0")
        if self.region is not None:
            check_share(self.region, "region")

    def __call__(self, arms: Arms) -> Array:
        bonus = np.sqrt(2 * math.log(arms.pulls.sum()) / arms.pulls)
        if self.region:
            bonus += np.sqrt(bonus / self.region)
        return _greatest(arms.values + self.weight * bonus)


@dataclass(frozen=True)
class Boltzmann:
    """Proportional to exp(utility / T). T falls exponentially from `first` to `last`."""

    first: float = 1.0
    last: float = 0.01

    def __post_init__(self) -> None:
        require(0 < self.first < math.inf, "first", self.first, "a temperature above 0")
        require(0 < self.last <= self.first, "last", self.last, f"above 0, at most {self.first}")

    def __call__(self, arms: Arms) -> Array:
        temperature = self.first * (self.last / self.first) ** arms.progress
        return _normalized(np.exp((arms.values - arms.values.max()) / temperature))


@dataclass(frozen=True)
class Bounds:
    """Discards each arm whose upper bound is below another's lower bound.

    The others take `turns`, or the one goes whose interval is `widest` for what its next pull
    costs. Then an interval that has closed is done with, so that no arm may be left.
    """

    choose: Literal["turns", "widest"] = "turns"

    def __call__(self, arms: Arms) -> Array:
        _, low, high = np.array(arms.utilities).T
        left = high >= max(low.max(), arms.assured)
        if self.choose == "widest":
            left &= high > low
        merit = -arms.pulls if self.choose == "turns" else (high - low) / arms.pulls
        return _greatest(np.where(left, merit, -np.inf)) * left


@dataclass(frozen=True)
class Proportional:
    """In proportion to the utilities, after a share `floor` is divided evenly."""

    floor: float = 0.1

    def __post_init__(self) -> None:
        require(0 <= self.floor <= 1, "floor", self.floor, "a share from 0 to 1")

    def __call__(self, arms: Arms) -> Array:
        return _with_floor(_normalized(np.maximum(arms.values, 1e-300)), self.floor)


class Remembering:
    """A controller that is shown the probabilities which it gave last."""


@dataclass(frozen=True)
class Pursuit(Remembering):
    """Moves a share `rate` of the way towards giving the best arm all but an even `floor`."""

    rate: float = 0.5
    floor: float = 0.2

    def __post_init__(self) -> None:
        check_share(self.rate, "rate")
        require(0 <= self.floor <= 1, "floor", self.floor, "a share from 0 to 1")

    def __call__(self, arms: Arms) -> Array:
        target = _with_floor(_greatest(arms.values), self.floor)
        previous = 1 / len(target) if arms.previous is None else arms.previous
        return np.asarray(previous + self.rate * (target - previous))


def check_stages(predictor: Predictor, controller: Controller) -> None:
    for key, stage in {"predictor": predictor, "controller": controller}.items():
        module = type(stage).__module__
        misplaced = module.startswith("tuner.selectors.") and not module.endswith(f".{key}s")
        wanted = f"a mapping with a _target_, such as a class of tuner.selectors.{key}s"
        require(callable(stage) and not misplaced, key, stage, wanted)


def _greatest(values: Array) -> Array:
    """Ties share evenly."""
    return _normalized((values == values.max()).astype(float))


def _with_floor(probabilities: Array, floor: float) -> Array:
    return (1 - floor) * probabilities + floor / len(probabilities)


def _normalized(weights: Array) -> Array:
    return np.asarray(weights / weights.sum())
