"""What our Optuna samplers share: they all choose a point of the unit cube."""

import math
import secrets
import zlib
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.random import Generator
from optuna import Study
from optuna.distributions import BaseDistribution
from optuna.samplers import BaseSampler
from optuna.search_space import IntersectionSearchSpace
from optuna.study import StudyDirection
from optuna.trial import FrozenTrial, TrialState

from simho_metaheuristics.core.arrays import Array
from simho_metaheuristics.core.costs import INFEASIBLE
from tuner.samplers.distributions import Axis

Axes = Mapping[str, Axis]


class UnitCubeSampler(BaseSampler):
    """Random numbers depend on the seed and the trial's number, so workers may share a seed.

    The parameters of `search_space`, or else those that all finished trials have, are sampled
    together. Any other is drawn uniformly.
    """

    sequential = False
    """Whether the trial's number alone decides the point."""
    incremental = False
    """Whether it reads each trial once, and so can be shown all of a large study."""

    def __init__(
        self, seed: int | None = None, search_space: Mapping[str, BaseDistribution] | None = None
    ) -> None:
        self._seed = secrets.randbits(63) if seed is None else seed
        self._search_space = search_space
        self._intersection = IntersectionSearchSpace(include_pruned=True)

    @abstractmethod
    def propose(self, study: Study, number: int, axes: Axes, rng: Generator) -> Array: ...

    def infer_relative_search_space(
        self, study: Study, trial: FrozenTrial
    ) -> dict[str, BaseDistribution]:
        space = self._search_space or self._intersection.calculate(study)
        return {
            name: distribution for name, distribution in space.items() if not distribution.single()
        }

    def sample_relative(
        self, study: Study, trial: FrozenTrial, search_space: dict[str, BaseDistribution]
    ) -> dict[str, Any]:
        self._raise_error_if_multi_objective(study)
        if not search_space:
            return {}
        axes = {name: Axis(distribution) for name, distribution in search_space.items()}
        rng = np.random.default_rng([self._seed, trial.number])
        point = self.propose(study, trial.number, axes, rng)
        return {name: axes[name].from_unit(unit) for name, unit in zip(axes, point, strict=True)}

    def sample_independent(
        self,
        study: Study,
        trial: FrozenTrial,
        param_name: str,
        param_distribution: BaseDistribution,
    ) -> Any:
        self._raise_error_if_multi_objective(study)
        rng = np.random.default_rng([self._seed, trial.number, zlib.crc32(param_name.encode())])
        return Axis(param_distribution).from_unit(rng.random())


def points_of(trials: Sequence[FrozenTrial], axes: Axes) -> Array:
    rows = [[axis.to_unit(trial.params[name]) for name, axis in axes.items()] for trial in trials]
    return np.array(rows).reshape(len(trials), len(axes))


def comparable(costs: Array) -> Array:
    """Those that set a scale: the feasible ones, or else the finite ones."""
    finite = costs[np.isfinite(costs)]
    return feasible if (feasible := finite[finite < INFEASIBLE]).size else finite


def cost_of(trial: FrozenTrial, study: Study) -> float:
    """Lower is better. Infinite for a failure, and NaN while the trial runs."""
    if trial.state == TrialState.RUNNING:
        return math.nan
    value = trial.value
    if value is None and trial.state == TrialState.PRUNED and trial.last_step is not None:
        value = trial.intermediate_values[trial.last_step]
    if value is None or math.isnan(value):
        return math.inf
    return -value if study.direction == StudyDirection.MAXIMIZE else value
