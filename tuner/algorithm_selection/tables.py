"""CSV tables of results, of features and of evaluated points."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from simho_metaheuristics.core.arrays import Array
from simho_metaheuristics.core.errors import InputError, unknown
from tuner.algorithm_selection.records import Described, RunRecord, numbered, scenario_of
from tuner.algorithm_selection.scenario import Indices, Scenario, check_size
from tuner.tables.numerals import MISSING
from tuner.tables.sheets import Sheet
from tuner.tables.writing import write_csv

ROLES = {
    "instance": ("instance", "instance_id", "problem"),
    "algorithm": ("algorithm", "method", "solver", "heuristic"),
    "cost": ("cost", "value", "runtime", "time", "PAR10", "performance"),
    "effort": ("effort",),
    "status": ("status", "runstatus"),
    "run": ("run", "seed", "repetition"),
    "families": ("family",),
    "folds": ("fold",),
    "feature_costs": ("feature_cost",),
}
"""The names under which a column has each role. The first that is there counts."""
EXPECTED = [name for names in ROLES.values() for name in names]
FINISHED = ("ok", "success", "solved", "sat", "unsat", "optimal")
UNFINISHED = ("timeout", "memout", "crash", "crashed", "failed", "error", "not_applicable", "other")
SUMMARIES = ("total", "totals", "sum", "mean", "average")
NUMBER = re.compile(r"\W*(\d|(nan|inf|true|false)$)", re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    value: str | None = None
    algorithms: Sequence[str] | None = None
    ignored: Sequence[str] = ()
    decimal: str | None = None


def read_results(
    path: Path,
    layout: Layout,
    described: Described | None,
    cutoff: float | None,
    maximize: bool | None,
) -> Scenario:
    """One row for each run, or one row for each instance and a column for each algorithm."""
    sheet = Sheet.read(path, EXPECTED, layout.decimal)
    roles = _roles(sheet)
    instances = _names(sheet, _needed(sheet, roles, "instance"))
    if (column := sheet.find("direction")) is not None and {*sheet.texts(column)} == {"maximize"}:
        if cutoff or maximize is False:
            raise InputError(f"{path}: its direction says maximize, but costs are to be minimized")
        maximize = True
    if layout.value:
        roles["cost"] = _column(sheet, layout.value)
    spare = _spare(sheet, roles.values(), layout.ignored, strict=described is None)
    if "algorithm" in roles:
        records = _runs(sheet, roles, instances)
    elif layout.algorithms or described:
        named = [_column(sheet, name) for name in layout.algorithms or ()]
        own = [c for c in spare if not described or sheet.header[c] not in described.names]
        records = [
            RunRecord(instance, sheet.header[column], cost)
            for column in named or own
            for instance, cost in zip(instances, sheet.numbers(column), strict=True)
        ]
        spare = [] if described else [column for column in spare if column not in named]
        check_size(len(instances), len(named or own), 0)
    else:
        raise InputError(
            f"{path}: no column is called algorithm. If each algorithm has a column of costs, "
            "name those with algorithms=[A,B], or give the features apart with features=FILE"
        )
    columns: dict[str, Any] = {}
    for role in roles.keys() & {"families", "folds", "feature_costs"}:
        values = _per_instance(sheet, *numbered(instances), roles[role], role != "feature_costs")
        values = np.nan_to_num(values) if role == "feature_costs" else values
        values = numbered(values.tolist())[1] if role == "folds" else values
        columns[role] = dict(zip(numbered(instances)[0], values, strict=True))
    described = described or _described(sheet, instances, spare)
    try:
        return scenario_of(records, described, cutoff=cutoff, maximize=bool(maximize), **columns)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def read_features(
    path: Path,
    decimal: str | None,
    ignored: Sequence[str] | None = None,
    only: Sequence[str] | None = None,
) -> Described:
    """With `only`, those features, and rows need no names."""
    sheet = Sheet.read(path, [*EXPECTED, *(only or ())], decimal)
    roles = _roles(sheet)
    if only is None:
        names = _names(sheet, _needed(sheet, roles, "instance"))
        described = [roles[role] for role in roles.keys() & {"instance", "families", "folds"}]
        return _described(sheet, names, _spare(sheet, described, ignored or (), strict=False))
    by_line = [f"line {line}" for line in sheet.lines]
    names = _names(sheet, roles["instance"]) if "instance" in roles else by_line
    found = _described(sheet, names, [_column(sheet, name) for name in only])
    order = numbered(names)[1][np.sort(np.unique(names, return_index=True)[1])]
    return Described([found.instances[row] for row in order], found.names, found.features[order])


def read_points(
    path: Path, value: str | None, ignored: Sequence[str], decimal: str | None
) -> tuple[Array, Array]:
    names = [value] if value else ["cost", "value", "f", "y"]
    sheet = Sheet.read(path, names, decimal)
    cost = next((c for name in names if (c := sheet.find(name)) is not None), None)
    if cost is None:
        error = unknown("column", names[-1], (name[:40] for name in sheet.header))
        raise InputError(f"{path}: {error}. Choose the column of the costs with value=NAME")
    axes = _spare(sheet, [cost], ignored, strict=True)
    x = np.array([sheet.numbers(column) for column in axes]).reshape(-1, len(sheet.rows)).T
    for row, axis in np.argwhere(~np.isfinite(x))[:1]:
        raise sheet.error(row, f"{sheet.header[axes[axis]]} is missing or infinite")
    return x, sheet.numbers(cost)


def write_results(path: Path, scenario: Scenario) -> None:
    """As `read_results` reads them."""
    extra = {"family": scenario.families, "fold": scenario.folds}
    extra = {name: column for name, column in extra.items() if len(np.unique(column)) > 1}
    extra |= {"feature_cost": scenario.feature_costs} if scenario.feature_costs.any() else {}
    extra |= {"direction": np.full(len(scenario), "maximize")} if scenario.maximize else {}
    rows = (
        [name, algorithm, scenario.sign * cost, effort]
        + [column[row].item() for column in extra.values()]
        + scenario.features[row].tolist()
        for row, name in enumerate(scenario.instances.tolist())
        for algorithm, cost, effort in zip(
            scenario.algorithms, scenario.costs[row], scenario.efforts[row], strict=True
        )
    )
    write_csv(
        path, ["instance", "algorithm", "cost", "effort", *extra, *scenario.feature_names], rows
    )


def _runs(sheet: Sheet, roles: dict[str, int], instances: list[str]) -> list[RunRecord]:
    costs = sheet.numbers(_needed(sheet, roles, "cost"))
    for row, status in enumerate(sheet.texts(roles["status"]) if "status" in roles else ()):
        if status.lower() in UNFINISHED:
            costs[row] = np.nan
        elif status.lower() not in FINISHED:
            allowed = ", ".join((*FINISHED, *UNFINISHED))
            raise sheet.error(row, f"the status is '{status:.40}'; expected one of {allowed}")
    efforts = sheet.numbers(roles["effort"]) if "effort" in roles else np.zeros(len(costs))
    return list(map(RunRecord, instances, _names(sheet, roles["algorithm"]), costs, efforts))


def _roles(sheet: Sheet) -> dict[str, int]:
    found = {role: [sheet.find(name) for name in names] for role, names in ROLES.items()}
    roles = {role: c for role, columns in found.items() for c in columns[::-1] if c is not None}
    return {"instance": 0} | roles if sheet.labels() else roles


def _needed(sheet: Sheet, roles: dict[str, int], role: str) -> int:
    # Where each row is an instance, a data frame's numbers of the rows will do for names.
    numbers = sheet.texts(0) if sheet.indexed and "algorithm" not in roles else []
    if role == "instance" and len(set(numbers)) == len(sheet.rows):
        return roles.setdefault(role, 0)
    if role not in roles:
        remedy = ", or choose one with value=NAME" * (role == "cost")
        there = f"there are {', '.join(sheet.header):.200}"
        raise InputError(f"{sheet.path}: no column is called {role}; {there}. Rename one{remedy}")
    return roles[role]


def _column(sheet: Sheet, name: str) -> int:
    if (column := sheet.find(name)) is None:
        raise InputError(f"{sheet.path}: {unknown('column', name, (n[:40] for n in sheet.header))}")
    return column


def _spare(sheet: Sheet, taken: Collection[int], ignored: Sequence[str], strict: bool) -> list[int]:
    """The other columns, except remarks and the unnamed index of a saved data frame."""
    left_out = {*taken, *(_column(sheet, n) if strict else sheet.find(n) for n in ignored)}
    titles = sheet.header[sheet.indexed :]
    named = (name for name in titles if name and not name.startswith("Unnamed: "))
    columns = (_column(sheet, name) for name in named)
    return [c for c in columns if c not in left_out and not _is_text(sheet, c)]


def _is_text(sheet: Sheet, column: int) -> bool:
    if any(NUMBER.match(row[column]) for row in sheet.rows):
        return False
    return any(text.lower() not in MISSING for text in sheet.texts(column))


def _names(sheet: Sheet, column: int) -> list[str]:
    names = sheet.names(column)
    if names[-1].lower().rstrip(":") in SUMMARIES and names[-1] not in names[:-1]:
        raise sheet.error(-1, f"'{names[-1]}' looks like a summary; delete the row, or rename it")
    return names


def _described(sheet: Sheet, instances: list[str], columns: list[int]) -> Described:
    places, columns = numbered(instances), sorted(columns, key=sheet.header.__getitem__)
    names = places[0]
    check_size(len(names), 1, len(columns))
    try:
        values = [_per_instance(sheet, *places, column) for column in columns]
    except InputError as error:
        raise InputError(f"{error}. If the column is no feature, list it in ignore=[...]") from None
    features = np.array(values).reshape(-1, len(names)).T
    return Described(names, [sheet.header[column] for column in columns], features)


def _per_instance(
    sheet: Sheet, names: list[str], rows: Indices, column: int, text: bool = False
) -> Any:
    """A value may be given on one row of its instance, or repeated. One that differs between
    runs is a result, and would give the answer away."""
    values = np.array(sheet.names(column, blanks=True)) if text else sheet.numbers(column)
    given = np.flatnonzero(values != "" if text else ~np.isnan(values))
    found = np.full(len(names), "" if text else np.nan, values.dtype)
    first = given[np.unique(rows[given], return_index=True)[1]]
    found[rows[first]] = values[first]
    for row in given[values[given] != found[rows[given]]][:1]:
        raise sheet.error(
            row, f"{sheet.header[column]} differs between the rows of {names[rows[row]]}"
        )
    return found
