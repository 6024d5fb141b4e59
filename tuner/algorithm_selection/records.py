"""From one record for each run to one cell for each instance and algorithm."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from simho_metaheuristics.core.arrays import Array
from simho_metaheuristics.core.errors import InputError
from tuner.algorithm_selection.scenario import PENALTY, Indices, Scenario, check_size

MAX_COST = 1e150


class RunRecord(NamedTuple):
    instance: str
    algorithm: str
    cost: float
    """In the user's sign; NaN if the run failed."""
    effort: float = 0


class Described(NamedTuple):
    instances: list[str]
    names: list[str]
    features: Array


def scenario_of(
    records: Sequence[RunRecord],
    described: Described,
    families: Mapping[str, str] | None = None,
    cutoff: float | None = None,
    maximize: bool = False,
    **columns: Mapping[str, Any],
) -> Scenario:
    """Repeated runs are averaged, a failed one with its penalty. `columns` are further fields of
    the scenario, by instance."""
    names, runners, costs, efforts = zip(*records, strict=True)
    (instances, rows), (algorithms, places) = numbered(names), numbered(runners)
    check_size(len(instances), len(algorithms), len(described.names))
    known = {name: row for row, name in enumerate(described.instances)}
    for name in (name for name in instances if name not in known):
        raise InputError(f"the instance '{name}' has results but no row of features")
    sign, shape = -1 if maximize else 1, (len(instances), len(algorithms))
    values = sign * np.array(costs, float)
    values[~(np.abs(values) < MAX_COST)] = np.nan
    if np.isnan(values).all():
        raise InputError("no algorithm has a result on any instance")
    if cutoff:
        penalties = np.full(len(instances), PENALTY * cutoff)
        values[values > cutoff] = np.nan
    else:
        penalties = _worse_than_all(values, rows, len(instances))
    table = cell_means(rows, places, np.where(np.isnan(values), penalties[rows], values), shape)
    columns |= {"families": families} if families else {}
    given = {key: np.array([column[name] for name in instances]) for key, column in columns.items()}
    usual: dict[str, Any] = {
        "efforts": cell_means(rows, places, np.array(efforts, float), shape),
        "feature_costs": np.zeros(len(instances)),
        "presolved": np.zeros(len(instances), bool),
        "families": np.full(len(instances), ""),
        "folds": np.zeros(len(instances), np.int64),
    }
    more: dict[str, Any] = usual | given
    features = described.features[[known[name] for name in instances]]
    scenario = Scenario(
        algorithms=algorithms,
        feature_names=described.names,
        instances=np.array(instances, str),
        features=np.where(np.abs(features) < MAX_COST, features, np.nan),
        costs=np.where(np.isnan(table), penalties[:, None], table),
        cutoff=cutoff,
        maximize=maximize,
        **more,
    )
    return scenario[np.isfinite(penalties)]  # no run at all succeeded on the others


def _worse_than_all(values: Array, rows: Indices, size: int) -> Array:
    """For a run that failed or is missing: as far behind the worst as that is behind the best."""
    worst, best = np.full(size, np.nan), np.full(size, np.nan)
    np.fmax.at(worst, rows, values)
    np.fmin.at(best, rows, values)
    return worst + np.where(worst > best, worst - best, np.maximum(0.1 * np.abs(worst), 1e-9))


def numbered(names: Sequence[str]) -> tuple[list[str], Indices]:
    """The distinct names, sorted so that the order of the records does not matter, and each
    record's place among them."""
    places = {name: place for place, name in enumerate(sorted(set(names)))}
    return list(places), np.array([places[name] for name in names], np.int64)


def cell_means(rows: Indices, columns: Indices, values: Array, shape: tuple[int, int]) -> Array:
    """NaN where a cell has no finite value."""
    known = np.isfinite(values)
    cells = np.broadcast_to(rows * shape[1] + columns, values.shape)[known]
    counts = np.bincount(cells, minlength=shape[0] * shape[1])
    # Summed as differences from one of them, so that the mean of equal values is that value.
    means = np.full(len(counts), np.nan)
    np.fmin.at(means, cells, values[known])
    sums = np.bincount(cells, values[known] - means[cells], len(counts))
    return (means + sums / np.maximum(counts, 1)).reshape(shape)
