"""What a dispatcher hands out, and what it is told. Both are plain data."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Self

from simho_metaheuristics.core.protocols import Checkpoint, Evaluated, Findings, Progress, Run
from tuner.core.rows import Block, RunRow, TaskRun


class Ticket(NamedTuple):
    """The right to carry out one attempt, with the rules of its stage."""

    attempt: int
    deadline: float | None
    """In the study's seconds."""
    prunable: bool
    prune_partial: bool


class Breach(NamedTuple):
    """Why a run stopped before the dispatcher said so."""

    state: Literal["failed", "interrupted"]
    units: int = 0
    """Paid for since its last report."""
    error: str | None = None


@dataclass(frozen=True)
class Outcome:
    """What an attempt's run has found so far."""

    progress: Progress = Progress(0, math.inf)  # noqa: RUF009
    elite: Sequence[Evaluated] = ()
    findings: Findings = field(default_factory=Findings)
    runs: Sequence[RunRow] = ()
    evaluations: Block | None = None
    """Since the last outcome. Empty if some were seen, but none is kept."""
    checkpoint: Checkpoint | None = None
    payloads: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def of(
        cls, run: Run, progress: Progress, resumable: bool, evaluations: Block | None = None
    ) -> Self:
        return cls(
            progress,
            [Evaluated(x, float(cost)) for x, cost in run.elite() if math.isfinite(cost)],
            run.findings(),
            rows_of(run),
            evaluations,
            run.checkpoint() if resumable else None,
            run.payloads(),
        )


def rows_of(run: Run) -> Sequence[RunRow]:
    return tuple(run.rows) if isinstance(run, TaskRun) else ()
