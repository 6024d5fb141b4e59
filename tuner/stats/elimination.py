"""The tests by which a race drops configurations (Birattari et al. 2002)."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit
from scipy.stats import rankdata

from tuner.stats.friedman import Friedman

Costs = NDArray[np.float64]
"""One row for each configuration, one column for each task."""


def ranks(costs: Costs) -> Costs:
    """Within each task, from 1; ties share their mean rank."""
    return np.asarray(rankdata(costs, axis=0))


def friedman_survivors(costs: Costs, confidence: float) -> NDArray[np.bool_]:
    """Friedman's test, and if it rejects, Conover's comparison of each with the best."""
    test = Friedman(costs.T)
    return test.near_the_best(confidence) if test.p < 1 - confidence else np.ones(len(costs), bool)


def t_survivors(costs: Costs, confidence: float) -> NDArray[np.bool_]:
    """A paired t-test of each against the one with the least mean."""
    behind, tasks = costs - costs[costs.mean(axis=1).argmin()], costs.shape[1]
    errors = behind.std(axis=1, ddof=1) / np.sqrt(tasks)
    return np.asarray(behind.mean(axis=1) <= stdtrit(tasks - 1, (1 + confidence) / 2) * errors)
