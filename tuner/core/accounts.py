"""Where a study's budget went, and what failed."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from tuner.core.attempt import Attempt, paid_runs
from tuner.core.history import History
from tuner.core.results import Declared
from tuner.core.rows import RunRow

K = TypeVar("K", bound=Hashable)

REASONS, ERRORS, MAX_TEXT = 3, 3, 160
NUMBER = re.compile(r"-?\d[\d,]*(\.\d+)?(e[-+]?\d+)?")
NEARLY_ALL = 0.8
FEW = 5
"""Fewer ties than this may be chance."""


@dataclass(frozen=True, eq=False)
class Reason(Declared):
    why: str
    attempts: int
    spent: int


@dataclass(frozen=True, eq=False)
class Spending(Declared):
    stage: str
    heuristic: str
    attempts: int
    spent: int
    best: float | None
    reasons: list[Reason]


@dataclass(frozen=True, eq=False)
class Cause(Declared):
    error: str
    attempts: int


@dataclass(frozen=True, eq=False)
class Failures(Declared):
    attempts: int
    evaluations: int
    lost: int
    interrupted: int
    errors: list[Cause]


def spending(history: History) -> list[Spending]:
    """One entry for each heuristic in each stage, the costliest first within a stage."""
    stages = list(dict.fromkeys(attempt.stage for attempt in history.attempts))
    entries = []
    for (stage, name), own in _grouped(history.attempts, lambda a: (a.stage, a.heuristic)):
        score = min(a.score if a.succeeded else a.cost for a in own)
        best = history.scope.objectives.value(score) if math.isfinite(score) else None
        entries.append(Spending(stage, name, len(own), _spent(own), best, _reasons(own)))
    return sorted(entries, key=lambda entry: stages.index(entry.stage))


def failures(history: History) -> Failures:
    states = Counter(attempt.state for attempt in history.attempts)
    # A run's count covers the attempts that it has been resumed from.
    runs = {a.run: a for a in history.attempts if a.findings.failures}.values()
    errors = Counter(_gist(a.error) for a in history.attempts if a.error)
    errors.update(_gist(a.findings.error or "") for a in runs if not a.error)
    return Failures(
        attempts=states["failed"],
        evaluations=sum(attempt.findings.failures for attempt in runs),
        lost=states["lost"],
        interrupted=states["interrupted"],
        errors=[Cause(text, count) for text, count in errors.most_common(ERRORS) if text],
    )


def first_failure(history: History) -> str | None:
    """Of an attempt or of an evaluation."""
    return next(filter(None, (a.error or a.findings.error for a in history.attempts)), None)


def mass_failure(history: History, failed_evaluations: int) -> str | None:
    """What to say if nearly everything failed, since an answer then rests on very little."""
    trials = [attempt for attempt in history.finished if attempt.trial is not None]
    failed = [a for a in trials if a.state == "failed" and a.cost == math.inf]
    for count, total, noun, cause in (
        (len(failed), len(trials), "attempts", failed[0].error if failed else None),
        (failed_evaluations, history.spent, "evaluations", first_failure(history)),
    ):
        if cause and count >= NEARLY_ALL * total:
            return (
                f"Nearly all {noun} failed: {count:,} of {total:,}, so this result rests on "
                f"little. The first cause: {_gist(cause)}"
            )
    return None


def sameness(history: History) -> str | None:
    """What to say if no candidate made a difference, as when the wrong number is read."""
    runs = [(attempt, run) for attempt, run in paid_runs(history.attempts) if run.values]
    said = _same_runs(history, runs) if runs else _same_evaluations(history)
    if said is None:
        return None
    if line := next(filter(None, (a.findings.line for a in history.attempts)), None):
        return (
            f"{said} It was read from the line `{line}`. Check that this is the cost, and that "
            "the program uses its arguments."
        )
    return f"{said} Check that this is the cost, and that it depends on what is varied."


def _same_runs(history: History, runs: list[tuple[Attempt, RunRow]]) -> str | None:
    costs, configurations = defaultdict(set), defaultdict(set)
    for attempt, run in runs:
        task = attempt.held_out, run.task
        costs[task].add(run.values[0])
        configurations[task].add((attempt.heuristic, repr(sorted(attempt.params.items()))))
    distinct = set().union(*costs.values())
    first = history.scope.objectives.value(runs[0][1].values[0])
    if len(distinct) == 1 and len(set().union(*configurations.values())) > 1:
        if all(run.state == "timeout" for _, run in runs):
            return f"Every run timed out, and so gave the same cost, {first:.12g}."
        return f"Every run{_unless_failed(history)} gave the same cost, {first:.12g}."
    compared = sum(len(rivals) - 1 for rivals in configurations.values())
    if compared >= FEW and all(len(own) == 1 for own in costs.values()):
        return f"On each instance and seed, every run gave the same cost, such as {first:.12g}."
    return None


def _same_evaluations(history: History) -> str | None:
    best = history.best
    if best is None or any(best.cost < a.cost < math.inf for a in history.attempts):
        return None
    if any(cost != best.cost for _, cost in history.elite(best)):  # which spares reading the rows
        return None
    blocks = [block["costs"] for _, block in history.archive.rows() if block]
    # Under constraints, a row has their values too.
    rows = [row for block in blocks for row in block.reshape(len(block), -1) if row[0] < math.inf]
    if len(rows) < 2 or (np.array(rows) != rows[0]).any():
        return None
    cost = history.scope.objectives.value(float(rows[0][0]))
    return f"Every evaluation{_unless_failed(history)} gave the same cost, {cost:.12g}."


def _unless_failed(history: History) -> str:
    return " that did not fail" if first_failure(history) else ""


def _reasons(attempts: list[Attempt]) -> list[Reason]:
    """Reasons that differ only in their numbers are one, shown by its latest instance."""
    kinds = _grouped((a for a in attempts if a.why), lambda a: NUMBER.sub("", a.why))
    return [Reason(alike[-1].why, len(alike), _spent(alike)) for _, alike in kinds[:REASONS]]


def _grouped(
    attempts: Iterable[Attempt], key: Callable[[Attempt], K]
) -> list[tuple[K, list[Attempt]]]:
    """The costliest group first."""
    groups = defaultdict(list)
    for attempt in attempts:
        groups[key(attempt)].append(attempt)
    return sorted(groups.items(), key=lambda group: -_spent(group[1]))


def _spent(attempts: list[Attempt]) -> int:
    return sum(attempt.spent for attempt in attempts)


def _gist(error: str) -> str:
    """Of a traceback, the exception; of any other message, its first line."""
    lines = error.strip().splitlines() or [""]
    return lines[-1 if 'File "' in error else 0][:MAX_TEXT]
