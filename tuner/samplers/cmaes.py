"""CMA-ES as an Optuna sampler, with no state in the database."""

import math
import threading
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.random import Generator
from optuna import Study
from optuna.distributions import BaseDistribution

from simho_metaheuristics.core.arrays import Array
from simho_metaheuristics.core.errors import require
from tuner.samplers.base import Axes, UnitCubeSampler, cost_of, points_of

_LOCK = threading.Lock()


class CmaEsSampler(UnitCubeSampler):
    """Each `population` finished trials make one generation, so no worker waits for another.

    Choices are ordered along their axis. A collapsed distribution starts anew.
    """

    incremental = True

    def __init__(
        self,
        sigma: float = 0.25,
        population: int | None = None,
        seed: int | None = None,
        search_space: Mapping[str, BaseDistribution] | None = None,
    ) -> None:
        require(0 < sigma <= 1, "sigma", sigma, "a share of each range, above 0 and at most 1")
        require(population is None or population >= 4, "population", population, "at least 4")
        super().__init__(seed, search_space)
        self._sigma, self._population = sigma, population
        self._names: list[str] = []

    def propose(self, study: Study, number: int, axes: Axes, rng: Generator) -> Array:
        with _LOCK:
            if list(axes) != self._names:
                self._names, self._told = list(axes), set[int]()
                self._strategy = self._new_strategy()
            self._learn(study, axes)
            strategy = self._strategy
            step = strategy.sigma * strategy.sm.transform(rng.normal(size=strategy.N))
            point = (strategy.mean + step)[: len(axes)]
        # Without this, a discrete axis freezes once the steps are shorter than its cells.
        discrete = np.array([math.isfinite(axis.count) for axis in axes.values()])
        redrawn = discrete & (rng.random(len(axes)) < 0.3 / len(axes))
        return np.where(redrawn, rng.random(len(axes)), np.clip(point, 0, 1))

    def _learn(self, study: Study, axes: Axes) -> None:
        new = [
            trial
            for trial in study.get_trials(deepcopy=False)
            if trial.number not in self._told
            and trial.state.is_finished()
            and axes.keys() <= trial.params.keys()
        ]
        size = self._strategy.popsize
        for start in range(0, len(new) - size + 1, size):
            generation, strategy = new[start : start + size], self._strategy
            points = np.array(strategy.ask())
            points[:, : len(axes)] = points_of(generation, axes)
            ranks = np.argsort(np.argsort([cost_of(trial, study) for trial in generation]))
            strategy.tell(list(points), ranks.tolist(), check_points=True)
            self._told.update(trial.number for trial in generation)
            if strategy.stds[: len(axes)].max() < 1e-9 or strategy.condition_number > 1e12:
                self._strategy = self._new_strategy()

    def _new_strategy(self) -> Any:
        import cma

        rng = np.random.default_rng(self._seed)
        options = {
            "verbose": -9,
            "seed": np.nan,  # leaves NumPy's global generator alone
            "randn": lambda *shape: rng.normal(size=shape),
            "CMA_active": False,  # its negative weights suit only points that it drew itself
            "CMA_mirrors": 0,
            "AdaptSigma": cma.sigma_adaptation.CMAAdaptSigmaCSA,
        }
        options |= {"popsize": self._population} if self._population else {}
        # The library needs two dimensions; a spare one does no harm.
        return cma.CMAEvolutionStrategy([0.5] * max(2, len(self._names)), self._sigma, options)
