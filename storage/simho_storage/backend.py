"""What `Study` needs from the place where one study is kept."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Protocol, TypeVar

from simho_storage.records import Enqueued, Lease, Ledger, Record, TrialChange

T = TypeVar("T")

PATIENCE_SECONDS = 120.0
"""How long a worker waits for a server that has gone away."""


class Transaction(Protocol):
    ledger: Ledger
    """Changes to it are stored when a writing transaction ends."""
    now: float
    """The database's clock, in seconds since 1970."""

    def records(self, after: int) -> Iterable[Record]:
        """Those changed after this revision of the ledger."""

    def enqueued(self) -> Sequence[Enqueued]: ...

    def reject(self, enqueued: int, error: str) -> bool:
        """Fail the trial with this key. False if it waits no longer."""

    def number_trial(self, enqueued: int | None) -> int | None:
        """For the next `insert`: a new trial's, or that of the one with this key if it waits."""

    def insert(self, record: Record, trial: TrialChange) -> None: ...

    def update(self, record: Record, trial: TrialChange) -> None: ...

    def mend_trials(self, running: int, trial_of: Callable[[Record], TrialChange]) -> None:
        """Write again the trials that a copy of the study missed, or caught while they ran."""

    def put_payloads(self, number: int, contents: Mapping[str, Any], stale: Iterable[str]) -> None:
        """Those of the `stale` kinds are deleted first. None is not stored."""

    def payload(self, number: int, kind: str) -> Any: ...

    def payloads(self, prefix: str) -> list[tuple[int, Any]]:
        """Of the kinds that begin so, with their attempts' numbers; by number, then by kind."""

    def leases(self) -> Sequence[Lease]: ...

    def put_lease(self, lease: Lease) -> None: ...

    def drop_lease(self, worker: str) -> None: ...

    def describe(self, description: Mapping[str, Any]) -> None:
        """Set these entries of the study's description."""

    def description(self) -> dict[str, Any]: ...

    def announce(self, attributes: Mapping[str, Any], note: str) -> None:
        """Show a result in Optuna's study attributes and the dashboard's note."""


class Backend(Protocol):
    @property
    def durable(self) -> bool:
        """Whether the study outlives this process."""

    @property
    def single_host(self) -> bool: ...

    def transact(self, work: Callable[[Transaction], T], write: bool) -> T:
        """Run `work` atomically; writers take turns. It may run again after a lost connection."""

    def check_parameters(self, parameters: Iterable[tuple[str, str]]) -> None:
        """Refuse names, each with its distribution as JSON, that trials cannot hold here."""

    def disconnect(self) -> None:
        """A connection must not cross a fork. The next transaction opens a new one."""
