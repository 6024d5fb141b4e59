"""Choosing among the leaders on their mean costs, less the luck that the model sees."""

import numpy as np

from simho_metaheuristics.core.arrays import Array
from tuner.core.draft import configuration_key
from tuner.core.standings import Standing
from tuner.core.tasks import TuningScope
from tuner.selectors.racing.model import Model
from tuner.selectors.racing.run_table import Index, RunTable

POOL = 8
MARGIN = 2.0
"""The standard deviations by which a winner must beat the default."""


def default_index(table: RunTable, scope: TuningScope) -> int | None:
    """None if the default has not run, or cannot win."""
    key = configuration_key(*scope.starts[0])
    found = (i for i, s in enumerate(table.standings) if s.key == key and table.reliable[i])
    return next(found, None)


def by_promise(model: Model) -> Index:
    order = np.argsort(model.means, kind="stable")
    return order[model.table.reliable[order]]


def ranking(model: Model, scope: TuningScope) -> list[Standing]:
    table, order = model.table, by_promise(model)
    if not len(order):
        return []
    counts, default = table.counts, default_index(table, scope)
    enough = min(counts[order[:POOL]].max() / 2, 12)
    pool = list(order[counts[order] >= enough][:POOL])
    if len(whole := order[counts[order] >= scope.tasks.count()]):
        pool.append(whole[np.bincount(table.config, table.costs)[whole].argmin()])
    # The much-run ones stay in, as they may be steady where the model's favourites are not.
    pool += list(order[np.argsort(-counts[order], kind="stable")[:2]])
    pool = list(dict.fromkeys(pool if default is None else [*pool, default]))
    means, slope = fair_means(model, np.array(pool), scope)
    ranked = [pool[i] for i in np.lexsort((means, counts[pool] < enough))]
    if default is not None:
        gain = means[pool.index(default)] - means[pool.index(ranked[0])]
        unseen = 1 - counts[[default, ranked[0]]].min() / scope.tasks.count()
        gap, behind = model.gaps(default)[ranked[0]], model.means[default] - model.means[ranked[0]]
        in_the_race = counts[default] >= enough or behind < 3 * gap
        if in_the_race and gain <= MARGIN * slope * unseen * gap:
            ranked.sort(key=lambda index: index != default)
    return [table.standings[index] for index in ranked]


def fair_means(model: Model, pool: Index, scope: TuningScope) -> tuple[Array, float]:
    """Mean costs on a common footing, and the cost that one unit of score stands for.

    A configuration was lucky by as much as its own scores are better than the model's
    estimate, which also draws on its neighbours. That part of its mean is taken back.
    """
    table = model.table
    position = np.full(len(table.standings), -1)
    position[pool] = np.arange(len(pool))
    rows = position[table.config] >= 0
    config, task = position[table.config[rows]], table.task[rows]
    # Nothing is left to guess of one that has run all of a deterministic target's tasks.
    unseen = 1 - table.counts[pool] / scope.tasks.count()
    costs = table.costs[rows] + unseen[config] * (table.insured - table.costs)[rows]
    scores = table.scores[rows]
    members = np.zeros((len(pool), task.max() + 1))
    members[config, task] = 1
    sizes = np.maximum(members.sum(axis=0), 1)

    def within_tasks(values: Array) -> Array:
        return np.asarray(values - (np.bincount(task, values) / sizes)[task])

    moved = np.abs(within_tasks(scores)) > 1e-9
    ratios = np.abs(within_tasks(costs)[moved] / within_tasks(scores)[moved])
    slope = float(np.median(ratios)) if moved.any() else float(table.costs.std())
    # What the scores hide, such as the size of a difference, is compared on shared tasks only.
    pairing = (
        np.diag(members.sum(axis=1)) - (members / sizes) @ members.T + 1e-9 * np.eye(len(pool))
    )
    hidden = np.linalg.solve(pairing, np.bincount(config, within_tasks(costs - slope * scores)))
    own = np.linalg.solve(pairing, np.bincount(config, within_tasks(scores)))
    believed = model.means[pool] - model.means[pool].mean()
    return hidden + slope * (unseen * believed + (1 - unseen) * own), slope
