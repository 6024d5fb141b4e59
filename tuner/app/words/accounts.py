"""Where a study's budget went, and what failed, in words."""

from collections.abc import Sequence

from tuner.app.words.terminal import table
from tuner.core.accounts import MAX_TEXT, Failures, Spending
from tuner.core.wording import counted


def spending_lines(entries: Sequence[Spending], unit: str) -> list[str]:
    if not entries:
        return ["No attempt has begun yet."]
    total = sum(entry.spent for entry in entries) or 1
    rows = [
        (e.stage, e.heuristic, f"{e.spent / total:.0%}", f"{e.spent:,}", e.best) for e in entries
    ]
    header, *lines = table(["stage", "heuristic", "share", unit, "best"], rows)
    explained = ["Where the budget went:", header]
    for line, entry in zip(lines, entries, strict=True):
        explained.append(line)
        for reason in entry.reasons:
            share, count = reason.spent / total, reason.attempts
            such = "attempt" if count == 1 else "attempts like"
            explained.append(f"    {share:4.0%} in {count:,} {such}: {reason.why:.{MAX_TEXT}}")
    return explained


def failure_lines(found: Failures, unit: str) -> list[str]:
    counts = [
        (found.attempts, "attempt", "failed"),
        (found.evaluations, unit.removesuffix("s"), "failed"),
        (found.lost, "attempt", "lost with a worker"),
        (found.interrupted, "attempt", "interrupted"),
    ]
    parts = [f"{counted(count, noun)} {what}" for count, noun, what in counts if count]
    errors = [f"    in {counted(e.attempts, 'attempt')}: {e.error}" for e in found.errors]
    return [f"Failures: {', '.join(parts) or 'none'}", *errors]
