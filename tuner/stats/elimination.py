"""The tests by which a race drops configurations (Birattari et al. 2002)."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtrc, stdtrit
from scipy.stats import rankdata

Costs = NDArray[np.float64]
"""One row for each configuration, one column for each task."""


def ranks(costs: Costs) -> Costs:
    """Within each task, from 1; ties share their mean rank."""
    return np.asarray(rankdata(costs, axis=0))


def friedman_survivors(costs: Costs, confidence: float) -> NDArray[np.bool_]:
    """Friedman's test, and if it rejects, Conover's comparison of each with the best."""
    (size, tasks), ranked = costs.shape, ranks(costs)
    sums = ranked.sum(axis=1)
    total = (ranked**2).sum() - tasks * size * (size + 1) ** 2 / 4
    statistic = (size - 1) * ((sums - tasks * (size + 1) / 2) ** 2).sum() / (total or np.inf)
    if chdtrc(size - 1, statistic) >= 1 - confidence:
        return np.ones(size, dtype=bool)
    freedom = (tasks - 1) * (size - 1)
    variance = 2 * max(tasks * (ranked**2).sum() - (sums**2).sum(), 0) / freedom
    return np.asarray(sums - sums.min() <= stdtrit(freedom, (1 + confidence) / 2) * variance**0.5)


def t_survivors(costs: Costs, confidence: float) -> NDArray[np.bool_]:
    """A paired t-test of each against the one with the least mean."""
    behind, tasks = costs - costs[costs.mean(axis=1).argmin()], costs.shape[1]
    errors = behind.std(axis=1, ddof=1) / np.sqrt(tasks)
    return np.asarray(behind.mean(axis=1) <= stdtrit(tasks - 1, (1 + confidence) / 2) * errors)
