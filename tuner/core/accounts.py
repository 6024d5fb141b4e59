"""Where a study's budget went, and what failed."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import TypeVar

from tuner.core.attempt import Attempt
from tuner.core.history import History
from tuner.core.results import Declared

K = TypeVar("K", bound=Hashable)

REASONS, ERRORS, MAX_TEXT = 3, 3, 160
NUMBER = re.compile(r"-?\d[\d,]*(\.\d+)?(e[-+]?\d+)?")
NEARLY_ALL = 0.8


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
