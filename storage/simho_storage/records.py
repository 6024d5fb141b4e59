"""What a study consists of in storage."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

State = Literal["running", "complete", "pruned", "failed", "lost", "interrupted"]

UNFINISHED = ("lost", "interrupted")
"""States that give back their slot and their place among the attempts, for a retry."""
NEVER = 1e18
"""MySQL has no infinity."""


class Limit(NamedTuple):
    """A worker's budget. Units are evaluations or runs; None is no limit."""

    attempts: int | None = None
    units: int | None = None
    seconds: float | None = None


@dataclass
class Ledger:
    """A study's totals. Every change to the study locks this one row first."""

    revision: int = 0
    records: int = 0
    trials: int = 0
    """Above the number of every trial that an attempt has."""
    attempts: int = 0
    spent: int = 0
    reserved: int = 0
    seconds: float = 0.0
    clock: float | None = None
    """The database time up to which `seconds` counts; None while no worker is active."""

    def grant(self, wanted: int, counted: bool, limit: Limit) -> int:
        """How many of the wanted units a new attempt can have."""
        if counted and limit.attempts is not None and self.attempts >= limit.attempts:
            return 0
        if self.records and limit.seconds is not None and self.seconds >= limit.seconds:
            return 0
        if limit.units is None:
            return wanted
        return max(0, min(wanted, limit.units - self.spent - self.reserved))


@dataclass(frozen=True)
class Record:
    """One attempt. Numbers count from 0 in the order of claims."""

    number: int
    state: State
    slot: str | None
    worker: str
    """Whose lease it runs under."""
    trial: int | None
    """The number of its Optuna trial. An attempt without one is not counted as an attempt."""
    granted: int
    spent: int
    at_risk: int
    """What the worker may spend before it saves again: forfeited if the worker dies."""
    started: float
    ended: float | None
    data: Mapping[str, Any]


class Enqueued(NamedTuple):
    """An Optuna trial that waits for a worker."""

    key: int
    number: int
    params: Mapping[str, object]


@dataclass(frozen=True)
class Lease:
    """A live worker, or a ticket that any process may answer. An attempt without one is lost."""

    worker: str
    seat: int
    """The least number that no other live worker had."""
    host: str
    process: str
    expires: float

    @classmethod
    def of_ticket(cls, name: str, expires: float) -> "Lease":
        return cls(name, -1, "", "", min(expires, NEVER))

    @property
    def is_ticket(self) -> bool:
        return self.seat < 0


@dataclass(frozen=True)
class TrialChange:
    """What to add to an attempt's Optuna trial, with values in the user's direction."""

    params: Mapping[str, tuple[float, str]] = field(default_factory=dict)
    """Optuna's internal value and its distribution as JSON."""
    attributes: Mapping[str, Any] = field(default_factory=dict)
    reports: Sequence[tuple[int, float]] = ()
    values: Sequence[float] = ()
    system: Mapping[str, Any] = field(default_factory=dict)

    @staticmethod
    def merged(parts: Sequence["TrialChange"]) -> "TrialChange":
        return TrialChange(
            {name: stored for part in parts for name, stored in part.params.items()},
            {key: value for part in parts for key, value in part.attributes.items()},
            [report for part in parts for report in part.reports],
            [value for part in parts for value in part.values],
            {key: value for part in parts for key, value in part.system.items()},
        )


@dataclass(frozen=True)
class Update:
    """What a worker says about an attempt. Totals are absolute, so that it is safe to repeat."""

    data: Mapping[str, Any]
    state: State = "running"
    spent: int = 0
    at_risk: int = 0
    trial: TrialChange = field(default_factory=TrialChange)
    payloads: Mapping[str, Any] = field(default_factory=dict)
    """Solutions and checkpoints, by kind: read only on request. None deletes one."""
    rows: Any = None
    """Evaluations since the last update. They are added to the attempt's earlier ones."""
