"""A configuration's tasks as a run, so that one loop serves both goals."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from simho_metaheuristics.core.protocols import Checkpoint, Evaluated, Progress
from simho_metaheuristics.core.space import Params
from tuner.core.attempt import Attempt
from tuner.core.tasks import Task, TaskOrder
from tuner.goals.tune.capping import Runtime

MAX_ERROR = 6000


class Request(NamedTuple):
    """One run of the target."""

    heuristic: str
    params: Params
    task: Task
    cap: float = math.inf
    """The seconds after which it may be stopped."""
    number: int = 1
    """The same for all runs of one configuration."""
    rivals: Callable[[], Mapping[int, str]] = dict
    """The numbers and keys of the configurations that have finished this task."""


class Measurement(NamedTuple):
    value: float
    evaluations: int = 0
    seconds: float = 0.0
    stopped: bool = False
    """Whether the cap or a time limit ended it."""
    revised: Sequence[tuple[str, float]] = ()
    """New costs for its rivals, where costs are relative to the field."""


class RunFailedError(Exception):
    """The message is all that the user needs to see."""


class Target(Protocol):
    """What is tuned."""

    def warm_up(self) -> None: ...

    def measure(self, request: Request) -> Measurement: ...


@dataclass
class Suite:
    """One unit is one task, and the score is the mean so far."""

    target: Target
    origin: Attempt
    tasks: TaskOrder
    runtime: Runtime | None = None
    number: int = 1
    rivals: Callable[[Task], Mapping[int, str]] = lambda _: {}
    state: dict[str, Any] = field(default_factory=lambda: {"values": []})

    breakable = True

    def advance(self, evaluations: int) -> Progress:
        for _ in range(evaluations):
            if not self._has_ended:
                self.record(self._measure(self.request()))
        values = self.state["values"]
        if "error" in self.state:
            return Progress(len(values) + 1, math.inf, converged=True)
        mean = sum(values) / len(values) if values else math.inf
        return Progress(len(values), mean, self._has_ended)

    def request(self) -> Request:
        """The next run."""
        origin, values = self.origin, self.state["values"]
        task = self.tasks.task(origin.first_task + len(values), origin.held_out)
        cap = self.runtime.cap(origin.notes, values) if self.runtime else math.inf
        rivals = lambda: self.rivals(task)  # noqa: E731
        return Request(origin.heuristic, dict(origin.params), task, cap, self.number, rivals)

    def record(self, outcome: Measurement | RunFailedError) -> None:
        request, state = self.request(), self.state
        if isinstance(outcome, Measurement) and not math.isfinite(outcome.value):
            outcome = RunFailedError(f"the run with seed {request.task.seed} gave no finite cost")
        if isinstance(outcome, RunFailedError):
            cause, _, rest = str(outcome).partition("\n")
            state |= {"timeouts": 1} if cause.startswith("timeout after") else {}
            state["error"] = f"{cause[:500]}\n{rest[-MAX_ERROR:]}".rstrip()
            return
        value, counts = outcome.value, {"evaluations": outcome.evaluations}
        if self.runtime:
            value, ending = self.runtime.score(value, request.cap, outcome.stopped)
            counts |= {ending: 1} if ending else {}
        for name, amount in {**counts, "seconds": outcome.seconds}.items():
            if amount:
                state[name] = state.get(name, 0) + amount
        if outcome.revised:
            revised = [(key, request.task.number, cost) for key, cost in outcome.revised]
            state["revised"] = [*state.get("revised", ()), *revised]
        state["values"].append(value)

    def elite(self) -> Sequence[Evaluated]:
        return ()

    def details(self) -> dict[str, Any]:
        return self.checkpoint()

    def checkpoint(self) -> Checkpoint:
        return self.state | {"values": list(self.state["values"])}

    def restore(self, checkpoint: Checkpoint) -> None:
        self.state = checkpoint | {"values": list(checkpoint["values"])}

    @property
    def _has_ended(self) -> bool:
        return "error" in self.state or "capped" in self.state

    def _measure(self, request: Request) -> Measurement | RunFailedError:
        try:
            return self.target.measure(request)
        except RunFailedError as error:
            return error


class Verdict(Suite):
    """Runs nothing. Its trial is how a study of partial trials names its winner to Optuna."""

    def advance(self, evaluations: int) -> Progress:
        return Progress(0, self.origin.notes["verdict"], converged=True)
