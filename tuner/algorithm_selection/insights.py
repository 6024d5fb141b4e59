"""A few algorithms that complement each other, and a few instances that stand for all."""

from typing import NamedTuple

import numpy as np

from simho_metaheuristics.core.arrays import Array
from tuner.algorithm_selection import evaluation
from tuner.algorithm_selection.portfolio import complementary, diverse, performance2vec
from tuner.algorithm_selection.scenario import Aim, Scenario
from tuner.algorithm_selection.training import fit_quantiles, quantiles


class Portfolio(NamedTuple):
    """Its costs have the user's sign."""

    members: list[int]
    """The most useful first."""
    reached: Array
    """The mean of the best of its first member, its first two, and so on."""
    unseen: float | None
    """The same for whole portfolios that were chosen without the instance."""
    oracle: float


def judged_portfolio(scenario: Scenario, size: int, aim: Aim, seed: int) -> Portfolio:
    costs, losses, sign = scenario.costs, scenario.losses(aim), scenario.sign
    members = complementary(losses, size, swaps=True)
    members = [members[place] for place in complementary(losses[:, members], size)]
    reached, unseen = sign * np.minimum.accumulate(costs[:, members], axis=1).mean(axis=0), None
    if len(scenario) >= evaluation.MIN_INSTANCES:
        folds, total = evaluation.instance_folds(scenario, None, seed), 0.0
        for fold in np.unique(folds):
            chosen = complementary(losses[folds != fold], size, swaps=True)
            total += costs[folds == fold][:, chosen].min(axis=1).sum()
        unseen = sign * total / len(scenario)
    return Portfolio(members, reached, unseen, sign * costs.min(axis=1).mean())


def representative(scenario: Scenario, size: int) -> tuple[list[int], Array]:
    """Features and the algorithms' ranks weigh alike in the distance between two instances."""
    described = quantiles(fit_quantiles(scenario.features), scenario.features)
    parts = [part for part in (described, performance2vec(scenario).T) if part.size]
    width = sum(part.shape[1] for part in parts)
    return diverse(np.hstack([part * width / (len(parts) * part.shape[1]) for part in parts]), size)
