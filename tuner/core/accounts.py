"""Where a study's budget went, and what failed."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import Any, TypeVar

from tuner.app.words.terminal import counted, table
from tuner.core.attempt import Attempt
from tuner.core.history import History

K = TypeVar("K", bound=Hashable)

REASONS, ERRORS, MAX_TEXT = 3, 3, 160
NUMBER = re.compile(r"-?\d[\d,]*(\.\d+)?(e[-+]?\d+)?")


def spending(history: History, sign: int) -> list[dict[str, Any]]:
    """One entry for each heuristic in each stage, the costliest first within a stage."""
    stages = list(dict.fromkeys(attempt.stage for attempt in history.attempts))
    entries: list[dict[str, Any]] = []
    for (stage, name), attempts in _grouped(history.attempts, lambda a: (a.stage, a.heuristic)):
        best = min(a.score if a.succeeded else a.cost for a in attempts)
        entry = {"stage": stage, "heuristic": name, **_totals(attempts)}
        entry["best"] = sign * best if math.isfinite(best) else None
        entries.append(entry | {"reasons": _reasons(attempts)})
    return sorted(entries, key=lambda entry: stages.index(entry["stage"]))


def failures(history: History) -> dict[str, Any]:
    states = Counter(attempt.state for attempt in history.attempts)
    # A run's count covers the attempts that it has been resumed from.
    runs = {a.run: a for a in history.attempts if a.details.get("failures")}
    errors = Counter(_last_line(a.error) for a in history.attempts if a.error)
    errors.update(_last_line(a.details.get("error", "")) for a in runs.values() if not a.error)
    return {
        "attempts": states["failed"],
        "evaluations": sum(attempt.details["failures"] for attempt in runs.values()),
        "lost": states["lost"],
        "interrupted": states["interrupted"],
        "errors": [
            {"error": text, "attempts": n} for text, n in errors.most_common(ERRORS) if text
        ],
    }


def spending_lines(entries: list[dict[str, Any]], unit: str) -> list[str]:
    if not entries:
        return ["No attempt has begun yet."]
    total = sum(entry["spent"] for entry in entries) or 1
    rows = [
        (e["stage"], e["heuristic"], f"{e['spent'] / total:.0%}", f"{e['spent']:,}", e["best"])
        for e in entries
    ]
    header, *lines = table(["stage", "heuristic", "share", unit, "best"], rows)
    explained = ["Where the budget went:", header]
    for line, entry in zip(lines, entries, strict=True):
        explained.append(line)
        for reason in entry["reasons"]:
            share, count = reason["spent"] / total, reason["attempts"]
            such = "attempt" if count == 1 else "attempts like"
            explained.append(f"    {share:4.0%} in {count:,} {such}: {reason['why']:.{MAX_TEXT}}")
    return explained


def failure_lines(found: dict[str, Any], unit: str) -> list[str]:
    counts = [
        (found["attempts"], "attempt", "failed"),
        (found["evaluations"], unit.removesuffix("s"), "failed"),
        (found["lost"], "attempt", "lost with a worker"),
        (found["interrupted"], "attempt", "interrupted"),
    ]
    parts = [f"{counted(count, noun)} {what}" for count, noun, what in counts if count]
    errors = [f"    in {counted(e['attempts'], 'attempt')}: {e['error']}" for e in found["errors"]]
    return [f"Failures: {', '.join(parts) or 'none'}", *errors]


def _reasons(attempts: list[Attempt]) -> list[dict[str, Any]]:
    """Reasons that differ only in their numbers are one, shown by its latest instance."""
    explained = (attempt for attempt in attempts if attempt.notes.get("why"))
    kinds = _grouped(explained, lambda attempt: NUMBER.sub("", str(attempt.notes["why"])))
    return [{"why": str(alike[-1].notes["why"]), **_totals(alike)} for _, alike in kinds[:REASONS]]


def _grouped(
    attempts: Iterable[Attempt], key: Callable[[Attempt], K]
) -> list[tuple[K, list[Attempt]]]:
    """The costliest group first."""
    groups = defaultdict(list)
    for attempt in attempts:
        groups[key(attempt)].append(attempt)
    return sorted(groups.items(), key=lambda group: -_totals(group[1])["spent"])


def _totals(attempts: list[Attempt]) -> dict[str, int]:
    return {"attempts": len(attempts), "spent": sum(attempt.spent for attempt in attempts)}


def _last_line(error: str) -> str:
    """Of a traceback, the exception; of any other message, its first line."""
    lines = error.strip().splitlines() or [""]
    return lines[-1 if 'File "' in error else 0][:MAX_TEXT]
