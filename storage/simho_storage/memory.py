"""A study that lives in this process only."""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from simho_storage.backend import Transaction
from simho_storage.records import Enqueued, Lease, Ledger, Record, TrialChange

T = TypeVar("T")


class MemoryBackend:
    """Its own transaction. It keeps no Optuna trials, as nobody could read them."""

    durable = False
    single_host = True

    def __init__(self) -> None:
        self.ledger = Ledger()
        self.now = time.time()
        self._records: dict[int, tuple[int, Record]] = {}  # in the order of their last change
        self._payloads: dict[tuple[int, str], Any] = {}
        self._leases: dict[str, Lease] = {}
        self._description: dict[str, Any] = {}

    def transact(self, work: Callable[[Transaction], T], write: bool) -> T:
        self.now = time.time()
        self.ledger.revision += write
        return work(self)

    def check_parameters(self, parameters: Iterable[tuple[str, str]]) -> None:
        """There are no trials to hold them."""

    def disconnect(self) -> None:
        """There is no connection."""

    def records(self, after: int) -> Sequence[Record]:
        changed = []
        for revision, record in reversed(self._records.values()):
            if revision <= after:
                break
            changed.append(record)
        return changed

    def enqueued(self) -> Sequence[Enqueued]:
        return ()

    def reject(self, enqueued: int, error: str) -> bool:
        return False

    def number_trial(self, enqueued: int | None) -> int | None:
        return self.ledger.trials

    def update(self, record: Record, trial: TrialChange) -> None:
        self._records.pop(record.number, None)
        self._records[record.number] = self.ledger.revision, record

    insert = update

    def mend_trials(self, running: int, trial_of: Callable[[Record], TrialChange]) -> None:
        """There are no trials."""

    def put_payloads(self, number: int, contents: Mapping[str, Any], stale: Iterable[str]) -> None:
        self._payloads.update({(number, kind): value for kind, value in contents.items()})

    def payload(self, number: int, kind: str) -> Any:
        return self._payloads.get((number, kind))

    def payloads(self, prefix: str) -> list[tuple[int, Any]]:
        keys = sorted(key for key in self._payloads if key[1].startswith(prefix))
        return [(key[0], self._payloads[key]) for key in keys]

    def leases(self) -> Sequence[Lease]:
        return list(self._leases.values())

    def put_lease(self, lease: Lease) -> None:
        self._leases[lease.worker] = lease

    def drop_lease(self, worker: str) -> None:
        self._leases.pop(worker, None)

    def describe(self, description: Mapping[str, Any]) -> None:
        self._description.update(description)

    def description(self) -> dict[str, Any]:
        return dict(self._description)

    def announce(self, attributes: Mapping[str, Any], note: str) -> None:
        """There is no dashboard to tell."""
