"""One executed alternative, as every worker sees it."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from simho_metaheuristics.core.protocols import Findings
from simho_metaheuristics.core.space import Params
from tuner.core.rows import RunRow

State = Literal["running", "complete", "pruned", "failed", "lost", "interrupted"]


@dataclass(frozen=True, kw_only=True)
class Attempt:
    """Scores and costs are minimized. Units are evaluations in solving, and runs in tuning."""

    number: int = -1
    trial: int | None = None
    """The number of its Optuna trial, if it is counted."""
    state: State = "running"
    slot: str | None = None
    granted: int = 0
    spent: int = 0
    """Units that this attempt took from the budget."""
    started: float = 0.0
    ended: float | None = None

    stage: str
    heuristic: str
    params: Params
    init: Literal["fresh", "points", "resume", "tasks"] = "fresh"
    first_task: int = 0
    held_out: bool = False
    until: int = 0
    """Where its run was to stop, on the scale of `evaluations`."""
    seconds: float | None = None
    pausable: bool = False
    edition: str | None = None
    """Its stage's."""

    # As in its draft.
    why: str = ""
    partial: bool = False
    leader: str | None = None
    caps: Sequence[float] | None = None
    rung: int = 0
    repetition: int | None = None
    verdict: float | None = None
    enqueued: int | None = None
    notes: Mapping[str, Any] = field(default_factory=dict)

    parent: int | None = None
    """The attempt that it resumes."""
    origin: int | None = None
    """The attempt that began its run, if that was another one."""
    retries: int | None = None
    """The lost or interrupted attempt whose place it takes."""
    losses: int = 0
    checkpoint: tuple[int, int] | None = None
    """Which attempt holds its run's latest checkpoint, and after how many units it was taken."""

    evaluations: int = 0
    """Units that its run has behind it, those of the attempts that it resumes included."""
    score: float = math.inf
    cost: float = math.inf
    """Of the best solution that its run has found."""
    converged: bool = False
    curve: Sequence[tuple[int, float]] = ()
    """Pairs of `evaluations` and `score`."""
    marks: Sequence[tuple[int, float]] = ()
    """Like `curve`, but taken when the study had spent a round budget. Only analysis reads it."""
    findings: Findings = field(default_factory=Findings)
    runs: Sequence[RunRow] = ()
    """In tuning, those of the attempts that it goes on from included."""
    logged: bool = False
    """Whether its evaluations were seen one by one, and so are stored as rows."""
    pruner_state: Mapping[str, Any] = field(default_factory=dict)
    error: str | None = None

    def changed(self, **fields: Any) -> "Attempt":
        """`dataclasses.replace` at a tenth of its cost, as the loop needs it for every slice."""
        twin = object.__new__(Attempt)
        vars(twin).update(vars(self), **fields)
        return twin

    @property
    def run(self) -> int:
        """The same number for all attempts of one run."""
        return self.number if self.origin is None else self.origin

    @property
    def finished(self) -> bool:
        return self.state in ("complete", "pruned", "failed")

    @property
    def unfinished(self) -> bool:
        """Ended from outside. A retry takes its place."""
        return self.state in ("lost", "interrupted")

    @property
    def succeeded(self) -> bool:
        return self.state in ("complete", "pruned")


def paid_runs(attempts: Iterable[Attempt]) -> Iterator[tuple[Attempt, RunRow]]:
    """Each run of a target once, with the attempt that paid for it."""
    seen: dict[int, int] = {}
    for attempt in attempts:
        known = seen.get(attempt.run, 0)
        seen[attempt.run] = max(known, len(attempt.runs))
        yield from ((attempt, run) for run in attempt.runs[known:])
