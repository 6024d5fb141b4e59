"""A trained algorithm selector, and how `auto` chooses its method."""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.random import Generator

from simho_metaheuristics.core.arrays import Array
from simho_metaheuristics.core.errors import InputError
from tuner.algorithm_selection.methods import METHODS, Name, blended, parts_of
from tuner.algorithm_selection.scenario import Aim, Indices, Scenario
from tuner.algorithm_selection.schedule import Step, fit_schedule, play
from tuner.algorithm_selection.training import Model, Training, fit_quantiles, quantiles

MIN_INSTANCES = 3
INNER_FOLDS, INNER_TREES, MAX_INNER = 5, 24, 3000
MIN_TREES, MAX_TREES, TREE_ROWS = 32, 128, 100_000
EVIDENCE = 2.0
"""Standard errors by which a method must beat the blend. The best of eight noisy figures is
mostly luck."""


@dataclass(frozen=True)
class Settings:
    method: Name = "auto"
    aim: Aim = "cost"
    presolve: bool | None = None
    """By default only `auto` adds a schedule."""
    seed: int = 0


@dataclass(frozen=True, eq=False)
class AlgorithmSelector:
    method: str
    algorithms: int
    scale: Model
    models: dict[str, Model]
    schedule: list[Step] = field(default_factory=list)
    inner_losses: dict[str, float] = field(default_factory=dict)
    """Of each method that was tried, on training instances that it had not seen."""

    @classmethod
    def train(cls, scenario: Scenario, settings: Settings) -> "AlgorithmSelector":
        size, count = scenario.costs.shape
        if size < MIN_INSTANCES:
            raise InputError(f"{size} instance(s) are too few: a selector needs {MIN_INSTANCES}")
        rng, scale = np.random.default_rng(settings.seed), fit_quantiles(scenario.features)
        trees = min(max(TREE_ROWS // size, MIN_TREES), MAX_TREES)
        x = quantiles(scale, scenario.features)
        training = Training.of(scenario, x, settings.aim, rng, trees)
        method: str = settings.method
        presolve = method == "auto" if settings.presolve is None else settings.presolve
        presolve = presolve and bool(scenario.cutoff) and count > 1
        if not x.shape[1] or training.losses.max(axis=0).min() == 0:
            method = "single_best"  # nothing tells instances apart, or one algorithm always wins

        schedule, losses = [], {}
        if method == "auto" or presolve:
            rows = rng.permutation(size)[:MAX_INNER]
            names = ["blend", *METHODS] if method == "auto" else [method]
            unseen = _unseen_rankings(training.part(rows, INNER_TREES), names)
            lost = {name: training.losses[rows, ranking[:, 0]] for name, ranking in unseen.items()}
            method = _choose(lost) if method == "auto" else method
            losses = {name: float(each.mean()) for name, each in lost.items()}
            schedule = fit_schedule(scenario[rows], unseen[method]) if presolve else []
        models = {part: METHODS[part].fit(training) for part in parts_of(method)}
        return cls(method, count, scale, models, schedule, losses)

    def rank(self, features: Array) -> Indices:
        """For each instance, all algorithms from the most promising."""
        x = quantiles(self.scale, features)
        scores = {
            n: METHODS[n].score(model, x, self.algorithms) for n, model in self.models.items()
        }
        return _ranking(scores, self.method)

    def costs(self, scenario: Scenario, ranking: Indices, feature_costs: bool = True) -> Array:
        needs_features = self.method != "single_best"
        return play(scenario, ranking, self.schedule, feature_costs and needs_features)


def random_folds(size: int, count: int, rng: Generator) -> Indices:
    return rng.permutation(size) % count


def _ranking(scores: dict[str, Array], method: str) -> Indices:
    return blended(scores, method).argsort(axis=1, kind="stable")


def _unseen_rankings(training: Training, names: list[str]) -> dict[str, Indices]:
    size, count = training.losses.shape
    folds = random_folds(size, INNER_FOLDS, training.rng)
    scores = {part: np.empty((size, count)) for name in names for part in parts_of(name)}
    for fold in np.unique(folds):
        seen, held = training.part(folds != fold, training.trees), folds == fold
        for part, table in scores.items():
            table[held] = METHODS[part].score(METHODS[part].fit(seen), training.x[held], count)
    return {name: _ranking(scores, name) for name in names}


def _choose(losses: dict[str, Array]) -> str:
    """The blend, unless another is clearly better, or another makes no mistake where it does."""

    def beats_blend(name: str) -> bool:
        gains = losses["blend"] - losses[name]
        clear = gains.mean() > EVIDENCE * gains.std(ddof=1) / math.sqrt(len(gains))
        return bool(clear or (gains.any() and not losses[name].any()))

    return min(["blend", *filter(beats_blend, losses)], key=lambda name: losses[name].mean())
