"""The protocol by which workers share one budget: reserve, spend, settle.

Each `Study` reads what has changed at the start of every transaction that needs it. Writers
take turns, so what a writer checks in its copy holds until it commits.
"""

import itertools
import socket
import threading
import time
import uuid
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from typing import Any, TypeVar

from simho_storage import payloads, processes
from simho_storage.backend import Backend, Transaction
from simho_storage.errors import StorageRefusedError
from simho_storage.records import (
    UNFINISHED,
    Enqueued,
    Lease,
    Ledger,
    Limit,
    Record,
    State,
    TrialChange,
    Update,
)

T = TypeVar("T")

LEASE_SECONDS = 30.0
ROWS = "rows:"
"""Begins the kind of each payload that holds evaluations."""


class Study:
    """One worker's, or one reader's, access to a study. Its threads may share it."""

    def __init__(self, backend: Backend, lease_seconds: float = LEASE_SECONDS) -> None:
        self.durable = backend.durable
        self.lease_seconds = lease_seconds
        self.worker = uuid.uuid4().hex
        self.seat = 0
        self.ledger = Ledger()
        self.backend = backend
        self._lock = threading.RLock()
        self._seen = 0
        self._clock_offset = 0.0
        self._renewed_at: float | None = None
        self._running: dict[int, Record] = {}
        self._states: dict[int, State] = {}
        self._slots: dict[str, int] = {}
        self._unread: dict[int, Record] = {}
        self._written: list[Record] = []

    @property
    def seconds(self) -> float:
        """Wall time with a worker active, supposing that the last ones seen still are."""
        ledger, now = self.ledger, time.monotonic() + self._clock_offset
        return ledger.seconds + (0 if ledger.clock is None else max(now - ledger.clock, 0))

    def changes(self) -> tuple[list[Record], Ledger]:
        """The records seen to change since the last call, by number, and the totals with them."""
        with self._lock:
            unread, self._unread = self._unread, {}
            return [unread[number] for number in sorted(unread)], self.ledger

    def refresh(self, wait_for_writers: bool = False) -> None:
        self._transact(lambda _: None, write=wait_for_writers)

    def renew(self) -> None:
        """Join, or keep this worker's lease; and give up on the attempts of dead workers."""
        with self._lock:
            self._transact(self._renew)
            self._renewed_at = time.monotonic()

    def leave(self) -> None:
        def work(transaction: Transaction) -> None:
            transaction.drop_lease(self.worker)
            if not self._sweep(transaction):
                transaction.ledger.clock = None

        self._transact(work)
        self._renewed_at = None

    def claim(
        self,
        wanted: int,
        slot: str | None,
        counted: bool,
        limit: Limit,
        update: Update,
        lease: float | None = None,
        enqueued: int | None = None,
    ) -> Record | None:
        """Start an attempt with up to `wanted` units. None if the slot or the budget is taken.

        With `lease` it has a lease of its own for so many seconds, and so outlives this worker.
        `enqueued` is the key of a waiting trial that it is to have; None also if that is taken.
        """
        if self._renewed_at is None or time.monotonic() - self._renewed_at > self.lease_seconds / 2:
            self.renew()
        holder = self.worker if lease is None else uuid.uuid4().hex
        packed, tried = self._packed(update), -1

        def work(transaction: Transaction) -> Record | None:
            nonlocal tried
            if tried in self._running and self._running[tried].worker == holder:
                return self._running[tried]  # a commit that went through, though its reply was lost
            ledger = transaction.ledger
            granted = ledger.grant(wanted, counted, limit)
            if not granted or slot in self._slots:
                return None
            trial = transaction.number_trial(enqueued) if counted else None
            if counted and trial is None:
                return None
            record = Record(
                number=ledger.records,
                state="running",
                slot=slot,
                worker=holder,
                trial=trial,
                granted=granted,
                spent=0,
                at_risk=min(update.at_risk, granted),
                started=transaction.now,
                ended=None,
                data=update.data,
            )
            tried = record.number
            ledger.records += 1
            ledger.trials = ledger.trials if trial is None else max(ledger.trials, trial + 1)
            ledger.attempts += counted
            ledger.reserved += granted
            transaction.insert(record, update.trial)
            transaction.put_payloads(record.number, packed, stale=())
            if lease is not None:
                transaction.put_lease(Lease.of_ticket(holder, transaction.now + lease))
            self._written.append(record)
            return record

        return self._transact(work)

    def save(self, number: int, update: Update) -> bool:
        """Record progress, or settle. False if the attempt was given up on, which discards it."""
        packed = self._packed(update)

        def work(transaction: Transaction) -> bool:
            if (record := self._running.get(number)) is None:
                return self._states[number] == update.state
            self._apply(transaction, record, update)
            transaction.put_payloads(number, packed, stale=update.payloads if record.spent else ())
            if record.worker != self.worker and update.state != "running":
                transaction.drop_lease(record.worker)  # it was a ticket's own
            return True

        return self._transact(work)

    def enqueued(self) -> Sequence[Enqueued]:
        return self._read(lambda transaction: transaction.enqueued())

    def reject(self, enqueued: int, error: str) -> bool:
        return self._transact(lambda transaction: transaction.reject(enqueued, error))

    def mend_trials(self, trial_of: Callable[[Record], TrialChange]) -> None:
        def work(transaction: Transaction) -> None:
            running = sum(record.trial is not None for record in self._running.values())
            transaction.mend_trials(running, trial_of)

        self._transact(work)

    def payload(self, number: int, kind: str) -> Any:
        return self._unpacked(self._read(lambda transaction: transaction.payload(number, kind)))

    def payloads(self, kind: str) -> dict[int, Any]:
        stored = self._read(lambda transaction: transaction.payloads(kind))
        return {number: self._unpacked(content) for number, content in stored}

    def rows(self) -> list[tuple[int, Any]]:
        """The `rows` of all updates in order, each with its attempt's number."""
        stored = self._read(lambda transaction: transaction.payloads(ROWS))
        return [(number, self._unpacked(content)) for number, content in stored]

    def totals(self) -> Ledger:
        """As they are now, without reading any record."""
        return self._read(lambda transaction: copy(transaction.ledger))

    def period(self) -> tuple[float, float]:
        """When its first attempt began and its last one was heard of, by the database's clock."""

        def work(transaction: Transaction) -> tuple[float, float]:
            times = [t for r in transaction.records(0) for t in (r.started, r.ended) if t]
            last = max([*times, transaction.ledger.clock or 0]) if times else transaction.now
            return min(times, default=last), last

        return self._read(work)

    def workers(self) -> Sequence[Lease]:
        def work(transaction: Transaction) -> Sequence[Lease]:
            leases = (lease for lease in transaction.leases() if not lease.is_ticket)
            return [lease for lease in leases if processes.is_alive(lease, transaction.now)]

        return self._read(work)

    def running(self) -> list[Record]:
        with self._lock:
            return list(self._running.values())

    def description(self) -> dict[str, Any]:
        return self._read(lambda transaction: transaction.description())

    def describe(self, description: Mapping[str, Any]) -> None:
        self._transact(lambda transaction: transaction.describe(description))

    def amend(self, name: str, change: Callable[[Any], Any]) -> None:
        """Replace an entry of the description by a function of it, in one transaction."""
        self._transact(lambda t: t.describe({name: change(t.description().get(name))}))

    def announce(self, attributes: Mapping[str, Any], note: str) -> None:
        self._transact(lambda transaction: transaction.announce(attributes, note))

    def _packed(self, update: Update) -> Mapping[str, Any]:
        """Encoded before the transaction, which others wait for."""
        rows = {} if update.rows is None else {f"{ROWS}{update.spent:016}": update.rows}
        if not self.durable:
            return {**update.payloads, **rows}
        contents = update.payloads.items()
        packed = {kind: None if item is None else payloads.encode(item) for kind, item in contents}
        # Rows are many, and mostly floats, which do not compress.
        return packed | {kind: payloads.encode(item, compress=False) for kind, item in rows.items()}

    def _unpacked(self, stored: Any) -> Any:
        return payloads.decode(stored) if self.durable and stored else stored

    def _read(self, work: Callable[[Transaction], T]) -> T:
        with self._lock:
            return self.backend.transact(work, write=False)

    def _transact(self, work: Callable[[Transaction], T], write: bool = True) -> T:
        def synchronized(transaction: Transaction) -> tuple[T, Ledger, float]:
            committed = transaction.ledger.revision - write
            if committed > self._seen:
                self._remember(transaction.records(self._seen))
                self._seen = committed
            self._written.clear()
            if write and self._renewed_at is not None:
                self._forgive_outage(transaction)
                _count_time(transaction)
            return work(transaction), copy(transaction.ledger), transaction.now

        with self._lock:
            if write and self.durable and not self._seen:
                self.refresh()  # a large study takes seconds to read, and others would wait
            result, self.ledger, now = self.backend.transact(synchronized, write)
            self._remember(self._written)
            self._seen, self._clock_offset = self.ledger.revision, now - time.monotonic()
            return result

    def _remember(self, records: Iterable[Record]) -> None:
        for record in records:
            self._unread[record.number], self._states[record.number] = record, record.state
            if record.state == "running":
                self._running[record.number] = record
            else:
                self._running.pop(record.number, None)
            if record.slot is None:
                continue
            if record.state not in UNFINISHED:
                self._slots[record.slot] = record.number
            elif self._slots.get(record.slot) == record.number:
                del self._slots[record.slot]

    def _forgive_outage(self, transaction: Transaction) -> None:
        """When nobody could write, nobody could renew, so that time counts against no lease."""
        silence = transaction.now - (transaction.ledger.clock or transaction.now)
        if silence > self.lease_seconds / 2:
            for lease in transaction.leases():
                if not lease.is_ticket:  # which nobody renews
                    transaction.put_lease(replace(lease, expires=lease.expires + silence))

    def _renew(self, transaction: Transaction) -> None:
        live, host = self._sweep(transaction), socket.gethostname()
        for lease in live:
            if self.backend.single_host and lease.host != host:
                raise StorageRefusedError(
                    f"a worker on {lease.host} is using this SQLite study, and SQLite corrupts "
                    "when machines share it; use PostgreSQL or MySQL as storage.url"
                )
        if live and transaction.ledger.clock is not None:
            _count_time(transaction)
        else:  # the time since the last sign of life was nobody's
            transaction.ledger.clock = transaction.now
        seats = {lease.worker: lease.seat for lease in live}
        free = (seat for seat in itertools.count() if seat not in seats.values())
        self.seat = seats[self.worker] if self.worker in seats else next(free)
        expires = transaction.now + self.lease_seconds
        transaction.put_lease(
            Lease(self.worker, self.seat, host, processes.this_process(), expires)
        )

    def _sweep(self, transaction: Transaction) -> list[Lease]:
        """Drop the leases that have ended, and lose their attempts. Returns the live workers'."""
        live = []
        for lease in transaction.leases():
            if lease.worker == self.worker or processes.is_alive(lease, transaction.now):
                live.append(lease)
            else:
                transaction.drop_lease(lease.worker)
        workers = {lease.worker for lease in live}
        for record in self._running.values():
            if record.worker not in workers:
                trial = TrialChange(attributes={"error": "its worker died or lost its lease"})
                forfeit = Update(record.data, "lost", record.spent + record.at_risk, trial=trial)
                self._apply(transaction, record, forfeit)
        return [lease for lease in live if not lease.is_ticket]

    def _apply(self, transaction: Transaction, record: Record, update: Update) -> None:
        ledger, running = transaction.ledger, update.state == "running"
        left = record.granted - update.spent if running else 0
        ledger.spent += update.spent - record.spent
        ledger.reserved += left - (record.granted - record.spent)
        ledger.attempts -= update.state in UNFINISHED and record.trial is not None
        changed = replace(
            record,
            state=update.state,
            spent=update.spent,
            at_risk=min(update.at_risk, left),
            ended=None if running else transaction.now,
            data=update.data,
        )
        transaction.update(changed, update.trial)
        self._written.append(changed)


def _count_time(transaction: Transaction) -> None:
    """MySQL reads its clock before it waits for the lock, so `now` may lie behind."""
    ledger = transaction.ledger
    if ledger.clock is not None and transaction.now > ledger.clock:
        ledger.seconds += transaction.now - ledger.clock
        ledger.clock = transaction.now
