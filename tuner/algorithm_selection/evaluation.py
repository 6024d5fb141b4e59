"""Scoring a selector on instances that it has not seen."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from simho_metaheuristics.core.arrays import Array
from simho_metaheuristics.core.errors import InputError
from tuner.algorithm_selection.scenario import Indices, Scenario
from tuner.algorithm_selection.selector import AlgorithmSelector, Settings, random_folds

FOLDS, MIN_INSTANCES = 10, 6


@dataclass
class Scores:
    scenario: Scenario
    methods: list[str] = field(default_factory=list)
    table: Array = field(init=False)
    """For each instance: the cost, that without feature costs, the cost of the training data's
    single best, and whether the choice was a best one."""

    def __post_init__(self) -> None:
        self.table = np.full((len(self.scenario), 4), np.nan)

    def add(self, selector: AlgorithmSelector, trained_on: Scenario, rows: Any) -> None:
        held = self.scenario[rows]
        ranking = selector.rank(held.features)
        self.methods.append(selector.method)
        self.table[rows] = np.column_stack(
            [
                selector.costs(held, ranking),
                selector.costs(held, ranking, feature_costs=False),
                held.costs[:, trained_on.costs.mean(axis=0).argmin()],
                held.winners[np.arange(len(held)), ranking[:, 0]],
            ]
        )

    def summary(self) -> dict[str, Any]:
        """The single best is chosen in hindsight, as ASlib does: the harder one to beat."""
        scenario, sign = self.scenario, self.scenario.sign
        counted, free, trained, accuracy = self.table.mean(axis=0)
        costs, wins = scenario.costs, scenario.winners.mean(axis=0)
        best = int(np.lexsort((-wins, costs.mean(axis=0)))[0])
        single, oracle = costs[:, best].mean(), costs.min(axis=1).mean()

        def gap_closed(cost: float) -> float | None:
            return float((single - cost) / (single - oracle)) if single > oracle else None

        cheapest = costs == costs.min(axis=1, keepdims=True)
        return {
            "selector": float(sign * counted),
            "single_best": float(sign * single),
            "oracle": float(sign * oracle),
            "gap_closed": gap_closed(counted),
            "without_feature_costs": {
                "selector": float(sign * free),
                "gap_closed": gap_closed(free),
            },
            "single_best_algorithm": scenario.algorithms[best],
            "single_best_of_training": float(sign * trained),
            "accuracy": float(accuracy),
            "single_best_accuracy": float(wins.max()),
            "tie_rate": float((scenario.winners.sum(axis=1) > 1).mean()),
            "cost_tie_rate": float((cheapest.sum(axis=1) > 1).mean()),
            "lost_to_oracle": float((self.table[:, 0] - costs.min(axis=1)).sum()),
            "instances": len(scenario),
            "folds": len(self.methods),
            "methods": dict(Counter(self.methods)),
        }


def cross_validate(
    scenario: Scenario, settings: Settings, folds: Indices, tick: Callable[[], None] = lambda: None
) -> dict[str, Any]:
    """Everything is learned again in each fold: the scaling, the method and the schedule too."""
    scores = Scores(scenario)
    for fold in np.unique(folds):
        seen = scenario[folds != fold]
        scores.add(AlgorithmSelector.train(seen, settings), seen, folds == fold)
        tick()
    return scores.summary()


def instance_folds(scenario: Scenario, count: int | None, seed: int) -> Indices:
    """The scenario's own, unless a count is given."""
    if len(scenario) < MIN_INSTANCES:
        too_few = f"{len(scenario)} instance(s) are too few"
        raise InputError(f"{too_few}: cross-validation needs {MIN_INSTANCES}")
    if count is None and np.ptp(scenario.folds):
        return scenario.folds
    return random_folds(len(scenario), count or FOLDS, np.random.default_rng(seed))


def family_folds(scenario: Scenario, count: int | None, seed: int) -> Indices | None:
    """Folds of whole families, if there are families and each fold leaves enough to learn from."""
    names, family = np.unique(scenario.families, return_inverse=True)
    folds = random_folds(len(names), count or FOLDS, np.random.default_rng(seed))[family]
    usable = 1 < len(names) < len(scenario) and len(folds) - np.bincount(folds).max() >= 3
    return folds if usable else None
