"""Studies as runs of methods on instances, by the settings in which they differ."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from tuner.analysis.comparison.curves import Runs
from tuner.analysis.report.page import listed
from tuner.analysis.study.progress import curves_of
from tuner.analysis.study.snapshot import Snapshot
from tuner.core.changed_files import changed_files

METHOD_KEYS = (
    "command",
    "strategy",
    "heuristic",
    "attempt",
    "repeats",
    "space",
    "forbidden",
    "initial",
    "budget",
)
"""`seed` is the run, and all other settings make the instance."""
FILLERS = {"params", "space", "choices", "selectors", "heuristic", "problem", "_target_"}
Flat = dict[tuple[str, ...], str]
Names = Mapping[str, str]
"""Of samplers and pruners, by their `_target_`."""


def runs_of(studies: Sequence[Snapshot], measure: str, in_seconds: bool, names: Names) -> Runs:
    first, waiting = studies[0], sum(not study.history.finished for study in studies)
    studies = [study for study in studies if study.history.finished] or studies
    maximize, unit = measure == "cost" and first.sign < 0, "seconds" if in_seconds else first.unit
    runs = Runs("value" if maximize else measure, unit, maximize, stepwise=True)
    if all(study.targets(measure) is not None for study in studies):
        runs.usual_targets = first.targets(measure)
    validated = [_validated(study) for study in studies]
    if all(final is not None for final in validated):
        runs.notes.append(
            "Final values are each answer's mean on fresh runs; the curves show what the searches "
            "saw."
        )
    elif first.command == "tune":
        runs.notes.append(
            "Not every study was validated on fresh seeds, so final values are the best that the "
            "searches saw, luck included."
        )
    finals = [None] * len(studies) if None in validated else validated
    for study, (instance, method), final in zip(
        studies, labels(studies, names), finals, strict=True
    ):
        for curve in curves_of(study, in_seconds):
            judged = curve if final is None else replace(curve, final=final)
            runs.add(instance, method, study.measured_curve(judged, measure))
    if waiting and studies[0].history.finished:
        runs.notes.append(f"Studies without a finished attempt are left out: {waiting:,}.")
    if busy := sum(bool(s.workers or s.result.get("stopped") == "interrupted") for s in studies):
        runs.notes.append(f"Studies that are still running, or were interrupted: {busy:,}.")
    return runs


def labels(studies: Sequence[Snapshot], names: Names) -> list[tuple[str, str]]:
    """The instance and the method of each, in as few words as tell them apart."""
    own = [dict(_flattened({**study.settings, "budget": study.budget})) for study in studies]
    problems = [
        {k: v for k, v in flat.items() if k[0] not in (*METHOD_KEYS, "seed")} for flat in own
    ]
    asked = [repr(sorted(problem.items())) for problem in problems]
    changed = changed_files([study.description for study in studies], asked)
    for problem, files in zip(problems, changed, strict=True):
        problem.update(_flattened(files, ("inputs",)))
    methods = [{k: v for k, v in flat.items() if k[0] in METHOD_KEYS} for flat in own]
    titles = [str(study.problem.get("name") or study.problem["kind"]) for study in studies]
    instances = _told_apart(titles, problems, [""] * len(studies))

    choices = [_choices(study, names) for study in studies]
    varied = [key for key in choices[0] if _varies([each[key] for each in choices], instances)]
    titles = [" ".join(filter(None, (each[key] for key in varied))) for each in choices]
    titles = _told_apart(titles, methods, instances)
    fallbacks = [each["strategy"] or each["heuristic"] or "default" for each in choices]
    return [(i, t or f) for i, t, f in zip(instances, titles, fallbacks, strict=True)]


def _choices(study: Snapshot, names: Names) -> dict[str, str]:
    strategy = study.settings.get("strategy") or {}
    label = strategy.get("name", "")
    if label == "optuna":
        targets = [json.loads(v) for k, v in _flattened(strategy) if k[-1] == "_target_"]
        label = "+".join(names[target] for target in targets if target in names) or label
    heuristics = [*study.description.spaces]
    many = f"{len(heuristics)} heuristics"
    return {"heuristic": listed(heuristics) if len(heuristics) < 4 else many, "strategy": label}


def _told_apart(
    titles: Sequence[str], settings: Sequence[Flat], within: Sequence[str]
) -> list[str]:
    """Adds `key=value` to the titles that stand for different settings within one group."""
    members: dict[str, list[int]] = defaultdict(list)
    for index, title in enumerate(titles):
        members[title].append(index)
    told = list(titles)
    for indices in members.values():
        keys = dict.fromkeys(key for index in indices for key in settings[index])
        for key in sorted(keys, key=lambda key: key[-1] == "default"):
            values = [settings[index].get(key, "default") for index in indices]
            if _varies(values, [(within[index], told[index]) for index in indices]):
                word = _shortest(key)
                for index, value in zip(indices, values, strict=True):
                    told[index] = f"{told[index]} {word}={_spoken(value)}".strip()
    return told


def _varies(values: Sequence[str], groups: Sequence[object]) -> bool:
    return len(set(zip(groups, values, strict=True))) > len(set(groups))


def _shortest(key: tuple[str, ...]) -> str:
    words = [word for word in key if word not in FILLERS] or [key[0]]
    return ".".join(
        words[-2:] if words[-1] in ("low", "high", "log", "type", "default") else words[-1:]
    )


def _spoken(text: str) -> str:
    """A fixed parameter is a choice of one."""
    if text.startswith("[") and len(items := json.loads(text)) == 1:
        text = json.dumps(items[0], ensure_ascii=False)
    return text.strip('"')


def _flattened(
    tree: Mapping[str, Any], path: tuple[str, ...] = ()
) -> Iterator[tuple[tuple[str, ...], str]]:
    for key, value in tree.items():
        if isinstance(value, Mapping):
            yield from _flattened(value, (*path, key))
        elif value is not None:
            whole = isinstance(value, float) and value % 1 == 0
            yield (*path, key), json.dumps(int(value) if whole else value, ensure_ascii=False)


def _validated(study: Snapshot) -> float | None:
    """Its answer's minimized mean on runs that had no part in choosing it."""
    result = study.result
    noisy = result.get("cost") if study.settings.get("noisy") else None
    mean = (result.get("validation") or {}).get("mean", noisy)
    return None if mean is None else study.sign * mean
