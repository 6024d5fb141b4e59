"""In tuning: what each configuration has scored on each task."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import ClassVar
from weakref import WeakKeyDictionary

from simho_metaheuristics.core.space import Params
from tuner.core.attempt import Attempt
from tuner.core.draft import Draft, Tasks, configuration_key
from tuner.core.history import History
from tuner.core.rows import scores_of


@dataclass(eq=False)
class Standing:
    heuristic: str
    params: Params
    key: str
    number: int | None = None
    """Of its first attempt."""
    values: dict[int, float] = field(default_factory=dict)
    """By the number of the task."""
    seconds: dict[int, float] = field(default_factory=dict)
    """What those runs took."""
    held_out: dict[int, float] = field(default_factory=dict)
    failures: set[int] = field(default_factory=set)
    held_out_failures: set[int] = field(default_factory=set)
    claimed: set[int] = field(default_factory=set)
    """The tasks of the search that it has begun."""
    pruned: bool = False

    @property
    def failed(self) -> bool:
        return bool(self.failures)

    @property
    def next_task(self) -> int:
        return max((*self.values, *self.failures), default=-1) + 1

    def mean(self) -> float:
        return math.fsum(self.values.values()) / len(self.values) if self.values else math.inf

    def draft(self, tasks: Tasks, runs: int) -> Draft:
        """More runs of this configuration. They are no new trial."""
        return Draft(self.heuristic, self.params, tasks, runs, counted=False)


class Standings(dict[str, Standing]):
    """By `configuration_key`, in the order of first appearance."""

    _live: ClassVar["WeakKeyDictionary[History, Standings]"] = WeakKeyDictionary()

    def __init__(self, attempts: Iterable[Attempt] = ()) -> None:
        super().__init__()
        self.runs: list[tuple[Standing, int]] = []
        """The search's finished runs, as they came in."""
        self.seconds = 0.0
        """The time that the target took, by its own account."""
        self._begun = self._finished = 0
        for attempt in attempts:
            self._begin(attempt)
            if attempt.finished:
                self.add(attempt)

    @classmethod
    def live(cls, history: History) -> "Standings":
        """Kept up to date at little cost. Shared, so only to be read."""
        if (standings := cls._live.get(history)) is None:
            standings = cls._live[history] = cls()
        for attempt in history.attempts[standings._begun :]:
            standings._begin(attempt)
        for attempt in history.finished[standings._finished :]:
            standings.add(attempt)
        standings._begun, standings._finished = len(history.attempts), len(history.finished)
        return standings

    def of(self, heuristic: str, params: Params) -> Standing:
        key = configuration_key(heuristic, params)
        return self.setdefault(key, Standing(heuristic, params, key))

    def add(self, attempt: Attempt) -> Standing:
        standing, values = self.of(attempt.heuristic, attempt.params), scores_of(attempt.runs)
        failures = {attempt.first_task + len(values)} if attempt.state == "failed" else set()
        known = standing.held_out if attempt.held_out else standing.values
        self.seconds += sum(run.seconds for run in attempt.runs if run.task not in known)
        if attempt.held_out:
            standing.held_out |= values
            standing.held_out_failures |= failures
        else:
            # A resumed attempt repeats the values of the one before it.
            self.runs += [(standing, t) for t in (*values, *failures) if t not in standing.values]
            standing.values |= values
            standing.seconds |= {run.task: run.seconds for run in attempt.runs}
            standing.failures |= failures
            stays = standing.pruned and attempt.init != "resume"
            standing.pruned = stays or attempt.state == "pruned"
        for run in attempt.runs:
            for key, value in run.revised:
                if key in self:
                    (self[key].held_out if attempt.held_out else self[key].values)[run.task] = value
        return standing

    def _begin(self, attempt: Attempt) -> None:
        standing = self.of(attempt.heuristic, attempt.params)
        if attempt.verdict is not None:
            return
        standing.number = attempt.number if standing.number is None else standing.number
        if not attempt.held_out:
            standing.claimed.update(range(attempt.first_task, attempt.first_task + attempt.until))
