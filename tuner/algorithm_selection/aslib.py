"""Reading a scenario of the Algorithm Selection Library."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from simho_metaheuristics.core.arrays import Array
from simho_metaheuristics.core.errors import InputError
from tuner.algorithm_selection.arff import Arff
from tuner.algorithm_selection.records import (
    Described,
    RunRecord,
    cell_means,
    numbered,
    scenario_of,
)
from tuner.algorithm_selection.scenario import Scenario, check_size

KEYS = ("instance_id", "repetition")
STATUSES = ("ok", "timeout", "memout", "not_applicable", "crash", "other")


def read_aslib(folder: Path, description: Mapping[str, Any]) -> Scenario:
    """With its first measure and its default feature steps. Repetitions are averaged."""
    runs, values = (Arff.read(folder / f"{n}.arff") for n in ("algorithm_runs", "feature_values"))
    measure = next(iter(_listed(description, "performance_measures")), runs.names[-2:][0])
    cutoff = _cutoff(description, folder)
    maximize = not cutoff and _maximizes(description, folder)
    costs = np.where(_finished(runs), runs.numbers(measure), np.nan)
    records = list(map(RunRecord, runs.texts("instance_id"), runs.texts("algorithm"), costs))
    instances = numbered(runs.texts("instance_id"))[0]
    places = {name: row for row, name in enumerate(instances)}
    steps, provided = _default_steps(description, folder)
    names = [name for name in values.names if name.lower() not in KEYS]
    names = [name for name in names if name.lower() in provided] if provided else names
    if provided and not names:
        raise InputError(f"{values.path}: it has none of the features of default_steps")
    check_size(len(instances), 1, len(names))

    def optional(name: str) -> Arff | None:
        return Arff.read(path) if (path := folder / f"{name}.arff").exists() else None

    columns: dict[str, Any] = {}
    if cutoff and (spent := optional("feature_costs")):
        seconds = _by_instance(spent, steps or spent.names[2:], places)
        columns["feature_costs"] = np.nansum(seconds, axis=1)
    if cutoff and (status := optional("feature_runstatus")):
        ends = np.array([status.texts(step) for step in steps or status.names[2:]])
        solved = np.array(status.texts("instance_id"))[(ends == "presolved").any(axis=0)]
        columns["presolved"] = np.isin(instances, solved)
    if cv := optional("cv"):
        columns["folds"] = _folds(cv, instances)
    described = Described(instances, names, _by_instance(values, names, places))
    named = {key: dict(zip(instances, column, strict=True)) for key, column in columns.items()}
    return scenario_of(records, described, None, cutoff, maximize, **named)


def _finished(runs: Arff) -> list[bool]:
    statuses = [status.lower() for status in runs.texts("runstatus")]
    for line, status in zip(runs.lines, statuses, strict=True):
        if status not in STATUSES:
            allowed = f"expected one of {', '.join(STATUSES)}"
            raise InputError(f"{runs.path}, line {line}: runstatus is '{status:.40}': {allowed}")
    return [status == "ok" for status in statuses]


def _listed(tree: Any, key: str) -> list[str]:
    """Older scenarios write values with commas between them, and no list."""
    value = tree.get(key) if isinstance(tree, Mapping) else None
    items = [] if value is None else value if isinstance(value, list) else str(value).split(",")
    return [text for item in items if (text := str(item).strip())]


def _maximizes(description: Mapping[str, Any], folder: Path) -> bool:
    word = next(iter(_listed(description, "maximize")), "false").lower()
    if word not in ("true", "yes", "false", "no"):
        raise InputError(
            f"{folder / 'description.txt'}: maximize is '{word:.40}': expected true or false"
        )
    return word in ("true", "yes")


def _cutoff(description: Mapping[str, Any], folder: Path) -> float | None:
    kind = _listed(description, "performance_type")[:1]
    if kind == ["solution_quality"]:
        return None
    if kind != ["runtime"]:
        allowed = "expected performance_type: runtime or solution_quality"
        raise InputError(f"{folder / 'description.txt'}: {allowed}")
    cutoff = description.get("algorithm_cutoff_time")
    if not isinstance(cutoff, int | float) or not 0 < cutoff < np.inf:
        allowed = f"algorithm_cutoff_time is {cutoff!r:.40}: expected seconds above 0"
        raise InputError(f"{folder / 'description.txt'}: {allowed}")
    return float(cutoff)


def _default_steps(description: Mapping[str, Any], folder: Path) -> tuple[list[str], set[str]]:
    """With the steps that they require, and the features of all these, in lower case.

    Steps that describe algorithms are left out: each of our methods learns them one by one.
    """
    known, of_algorithms = (
        _steps(description, k) for k in ("feature_steps", "algorithm_feature_steps")
    )
    foreign = of_algorithms.keys() - known.keys()
    steps = [step for step in _listed(description, "default_steps") if step not in foreign]
    for step in steps:
        if step not in known:
            raise InputError(f"{folder / 'description.txt'}: '{step}' is not among feature_steps")
        steps += [o for o in _listed(known[step], "requires") if o not in (*steps, *foreign)]
    provided = {name.lower() for step in steps for name in _listed(known[step], "provides")}
    return steps, provided - {"?"}


def _steps(description: Mapping[str, Any], key: str) -> dict[str, Any]:
    steps = description.get(key)
    return {str(name): step for name, step in steps.items()} if isinstance(steps, Mapping) else {}


def _by_instance(table: Arff, names: list[str], places: Mapping[str, int]) -> Array:
    rows = np.array([places.get(name, -1) for name in table.texts("instance_id")])
    if not (known := rows >= 0).any():
        raise InputError(f"{table.path}: none of its instances is in algorithm_runs.arff")
    values = np.array([table.numbers(name) for name in names]).reshape(-1, len(rows)).T[known]
    return cell_means(rows[known, None], np.arange(len(names)), values, (len(places), len(names)))


def _folds(cv: Arff, instances: list[str]) -> Any:
    """Of the first repetition."""
    repetitions = cv.numbers("repetition")
    rows = zip(cv.texts("instance_id"), cv.numbers("fold"), repetitions, strict=True)
    first = repetitions.min()
    folds = {name: fold for name, fold, own in rows if own == first and np.isfinite(fold)}
    for name in instances:
        if name not in folds:
            raise InputError(f"{cv.path}: the instance '{name}' has no fold")
    return np.unique([folds[name] for name in instances], return_inverse=True)[1]
