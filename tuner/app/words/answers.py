"""Parts of the answers that `solve`, `tune` and `run` print."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

import numpy as np

from tuner.app.words.terminal import number
from tuner.core.results import Estimate, SolveResult, StudyResult, rpd
from tuner.core.wording import counted

MAX_SHOWN = 30


def with_gap(cost: float | None, optimum: float | None) -> str:
    gap = rpd(cost, optimum)
    return number(cost) + ("" if gap is None else f" ({gap:.2%} above the optimum)")


def interval_lines(figures: SolveResult | Estimate) -> list[str]:
    if figures.low is None:
        return []
    return [f"  95% interval: {number(figures.low)} to {number(figures.high)}"]


def footer_lines(result: StudyResult, unit: str) -> list[str]:
    def amount(count: int, noun: str, failed: int) -> str:
        return counted(count, noun) + (f" ({failed:,} failed)" if failed else "")

    spent = result.spent
    attempts = amount(spent.attempts, "attempt", result.failed_attempts)
    units = amount(spent[unit], unit.removesuffix("s"), result.failed_evaluations)
    return [
        f"Spent {attempts}, {units} and {spent.seconds:.1f} s: {result.stopped}.",
        f"Study: {result.study}",
    ]


def stored_answer(ended: float) -> str:
    when = f"{datetime.fromtimestamp(ended).astimezone():%Y-%m-%d %H:%M %Z}"
    remedy = "A larger budget extends the study; another seed or study name starts afresh."
    return f"This answer is stored, from {when}: nothing ran now. {remedy}"


def database_vanished(address: str) -> str:
    return f"{address} was deleted or replaced meanwhile. This answer is whole, but is not stored."


def changed_meanwhile(paths: Sequence[str]) -> str:
    names = ", ".join(paths[:5]) + (" and more" if paths[5:] else "")
    return f"{names} changed while the study ran, so this answer may rest on earlier content."


def parameter_lines(params: Mapping[str, Any]) -> list[str]:
    return [f"  {name} = {number(value)}" for name, value in params.items()]


def solution_text(solution: Any) -> str:
    if isinstance(solution, Mapping):
        items = [f"{name}={number(value)}" for name, value in solution.items()]
    else:
        items = [number(value) for value in np.ravel(solution).tolist()]
    more = f" ... ({len(items):,} in all; output=FILE has them)" if len(items) > MAX_SHOWN else ""
    return " ".join(items[:MAX_SHOWN]) + more
