"""A configuration's tasks as a run, so that one loop serves both goals."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from simho_metaheuristics.core.protocols import Checkpoint, Evaluated, Findings, Progress
from tuner.core.attempt import Attempt
from tuner.core.rows import RunRow, RunState, TaskRun, brief
from tuner.core.tasks import Task, TaskOrder
from tuner.goals.tune.targets import Measurement, Request, RunFailedError
from tuner.goals.tune.tunable import Tunable

MAX_ERROR = 6000


@dataclass
class Suite(TaskRun):
    """One unit is one task, and the score is the mean so far."""

    tunable: Tunable
    origin: Attempt
    tasks: TaskOrder
    number: int = 1
    rivals: Callable[[Task], Mapping[int, str]] = lambda _: {}
    rows: list[RunRow] = field(default_factory=list)
    error: str | None = None
    line: str | None = None

    breakable = True

    @property
    def ended(self) -> bool:
        """A verdict runs nothing: its trial is how a study of partial trials names its winner."""
        capped = bool(self.rows) and self.rows[-1].state == "capped"
        return capped or self.error is not None or self.origin.verdict is not None

    def advance(self, evaluations: int) -> Progress:
        for _ in range(evaluations):
            if not self.ended:
                request = self.request()
                try:
                    self.record(request, self.tunable.target.measure(request))
                except RunFailedError as error:
                    self.record(request, error)
        if self.origin.verdict is not None:
            return Progress(0, self.origin.verdict, converged=True)
        scores = self._scores
        mean = sum(scores) / len(scores) if scores and self.error is None else math.inf
        return Progress(len(self.rows), mean, self.ended)

    def request(self) -> Request:
        """The next run."""
        origin, runtime = self.origin, self.tunable.runtime
        task = self.tasks.task(origin.first_task + len(self.rows), origin.held_out)
        cap = runtime.cap(origin.caps, self._scores) if runtime else math.inf
        self.tunable.instances.identify(task)
        rivals = partial(self.rivals, task)
        return Request(origin.heuristic, dict(origin.params), task, cap, self.number, rivals)

    def record(self, request: Request, outcome: Measurement | RunFailedError) -> None:
        task, runtime = request.task, self.tunable.runtime
        row = RunRow(task.number, task.seed, task.instance, *self.tunable.instances.identify(task))
        if isinstance(outcome, Measurement):
            row = row._replace(metrics=outcome.metrics, steps=outcome.steps)
            if not math.isfinite(outcome.score):
                outcome = RunFailedError(f"the run with seed {task.seed} gave no finite cost")
        if isinstance(outcome, RunFailedError):
            cause, _, rest = str(outcome).partition("\n")
            self.error = f"{cause[:500]}\n{rest[-MAX_ERROR:]}".rstrip()
            late = cause.startswith("timeout after")
            row = row._replace(seconds=outcome.seconds)
            self.rows.append(row._replace(state="timeout" if late else "failed"))
            return
        score, revised, self.line = outcome.score, outcome.revised, outcome.line
        state: RunState = "timeout" if outcome.stopped else "complete"
        if runtime:
            score, state = runtime.score(score, request.cap, outcome.stopped)
            revised = [(key, runtime.score(cost, math.inf, False)[0]) for key, cost in revised]
        self.rows.append(
            row._replace(
                state=state,
                values=[score],
                seconds=outcome.seconds,
                evaluations=outcome.evaluations,
                revised=revised or (),
            )
        )

    def elite(self) -> Sequence[Evaluated]:
        return ()

    def findings(self) -> Findings:
        return Findings(error=self.error, line=self.line)

    def checkpoint(self) -> Checkpoint:
        return {"runs": list(map(brief, self.rows)), "error": self.error}

    def restore(self, checkpoint: Checkpoint) -> None:
        self.rows = [RunRow(**run) for run in checkpoint["runs"]]
        self.error = checkpoint.get("error")

    @property
    def _scores(self) -> list[float]:
        return [row.values[0] for row in self.rows if row.values]
