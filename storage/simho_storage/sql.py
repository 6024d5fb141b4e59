"""A study in an SQL database."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import astuple, fields
from functools import cached_property
from itertools import groupby
from typing import Any, Protocol, TypeVar

from sqlalchemy import Connection, Select, bindparam, func, literal_column, select

from simho_storage import fitness, format1, tables
from simho_storage.backend import Transaction
from simho_storage.errors import DeletedError
from simho_storage.optuna import queue
from simho_storage.optuna import rows as optuna_rows
from simho_storage.optuna import studies as optuna_studies
from simho_storage.optuna.tables import study_attributes, trials
from simho_storage.payloads import encode, to_json
from simho_storage.records import UNFINISHED, Enqueued, Lease, Ledger, Record, TrialChange
from simho_storage.rows import put

T = TypeVar("T")

PART_BYTES = 2**21
"""MySQL refuses a statement above 16 MB by default."""
MIGRATED_AT_ONCE = 2000
TRIAL_STATES = {"running": "RUNNING", "complete": "COMPLETE", "pruned": "PRUNED"}

# Seconds since 1970 on the database's clock, whatever the session's time zone.
MYSQL_CLOCK = "timestampdiff(microsecond, '1970-01-01', utc_timestamp(6)) / 1e6"
CLOCKS = {
    "sqlite": "(julianday('now') - 2440587.5) * 86400",
    "postgresql": "extract(epoch from clock_timestamp())",
    "mysql": MYSQL_CLOCK,
    "mariadb": MYSQL_CLOCK,
}
_ledger, _attempt, _payload = tables.ledgers.c, tables.attempts.c, tables.payloads.c


def _ledger_query(clock: str, write: bool) -> Select[Any]:
    """The time, the UUID that Optuna's study now has, and the totals."""
    mark = select(study_attributes.c.value_json).filter_by(
        study_id=bindparam("study_id"), key=optuna_studies.UUID_KEY
    )
    totals = (_ledger[field.name] for field in fields(Ledger))
    query: Select[Any] = select(literal_column(clock), mark.scalar_subquery(), *totals)
    query = query.where(_ledger.study == bindparam("uuid"))
    return query.with_for_update() if write else query


READ_LEDGER = {
    (dialect, write): _ledger_query(clock, write)
    for dialect, clock in CLOCKS.items()
    for write in (False, True)
}
READ_CHANGES = select(_attempt.record_json).where(
    _attempt.study == bindparam("uuid"), _attempt.revision > bindparam("after")
)
INSERT_ATTEMPT = tables.attempts.insert()
UPDATE_ATTEMPT = tables.attempts.update().where(
    _attempt.study == bindparam("uuid"),
    _attempt.number == bindparam("attempt"),
    _attempt.state == "running",
)
_one_payload = [_payload[name] == bindparam(name) for name in ("study", "number", "kind")]
READ_PAYLOAD = select(_payload.content).where(*_one_payload).order_by(_payload.part)
DELETE_PAYLOAD = tables.payloads.delete().where(*_one_payload)
READ_LEASES = tables.leases.select().where(tables.leases.c.study == bindparam("uuid"))


class Transactor(Protocol):
    """What a study needs of its `Database`."""

    dialect: str
    address: str

    def transact(self, work: Callable[[Connection], T], write: bool) -> T: ...

    def prepare_writing(self) -> None: ...

    def disconnect(self) -> None: ...


class SqlBackend:
    durable = True

    def __init__(self, database: Transactor, study_id: int, uuid: str) -> None:
        self.single_host = database.dialect == "sqlite"
        self.database, self.study_id, self.uuid = database, study_id, uuid
        self.trial_ids: dict[int, int] = {}
        """Of this process's running attempts, by the trial's number."""

    def transact(self, work: Callable[[Transaction], T], write: bool) -> T:
        def on(connection: Connection) -> T:
            transaction = self.begin(connection, write)
            transaction.ledger.revision += write
            result = work(transaction)
            if write:
                put(connection, tables.ledgers, [(self.uuid, *vars(transaction.ledger).values())])
            return result

        if write:
            self.database.prepare_writing()
        return self.database.transact(on, write)

    def begin(self, connection: Connection, write: bool) -> "SqlTransaction":
        """A writer holds off all others from here on."""
        now, ledger = self._read_ledger(connection, write)
        return SqlTransaction(self, connection, ledger, now)

    def check_parameters(self, parameters: Iterable[tuple[str, str]]) -> None:
        fitness.check_parameters(self.database.dialect, parameters)

    def disconnect(self) -> None:
        self.database.disconnect()

    def _read_ledger(self, connection: Connection, write: bool) -> tuple[float, Ledger]:
        query = READ_LEDGER[self.database.dialect, write]
        row = connection.execute(query, {"uuid": self.uuid, "study_id": self.study_id}).first()
        cells: list[Any] = list(row or (0, None))
        now, mark, *totals = cells
        if mark != f'"{self.uuid}"':  # a stock dashboard renames by copying
            ids = {uuid: key for key, uuid in optuna_studies.list_studies(connection).values()}
            if row is None or self.uuid not in ids:
                raise DeletedError(f"the study has been deleted from {self.database.address}")
            self.study_id, self.trial_ids = ids[self.uuid], {}
        return float(now), Ledger(*totals)


class SqlTransaction:
    def __init__(
        self, backend: SqlBackend, connection: Connection, ledger: Ledger, now: float
    ) -> None:
        self.ledger, self.now = ledger, now
        self._connection, self._execute = connection, connection.execute
        self._uuid, self._study_id = backend.uuid, backend.study_id
        self._trial_ids = backend.trial_ids
        self._taken: int | None = None
        """The id of an enqueued trial, which needs no new row."""

    def records(self, after: int) -> Iterator[Record]:
        for (text,) in self._execute(READ_CHANGES, {"uuid": self._uuid, "after": after}):
            stored = json.loads(text)
            if stored.pop("format", None) is None:
                stored["data"] = self._format1.attempt(stored)
            yield Record(**stored)

    def enqueued(self) -> Sequence[Enqueued]:
        return queue.waiting(self._connection, self._study_id)

    def reject(self, enqueued: int, error: str) -> bool:
        return queue.reject(self._connection, enqueued, self.now, error)

    def number_trial(self, enqueued: int | None) -> int | None:
        queue.hold_off(self._connection, self._study_id)
        number = max(self.ledger.trials, optuna_rows.next_number(self._connection, self._study_id))
        self._taken = enqueued
        return (
            number if enqueued is None else queue.take(self._connection, enqueued, self.now, number)
        )

    def insert(self, record: Record, trial: TrialChange) -> None:
        key = {"study": self._uuid, "number": record.number}
        self._execute(INSERT_ATTEMPT, key | self._columns(record))
        if record.trial is not None:
            trial_id = self._taken or self._insert_trial(record.trial, record)
            self._trial_ids[record.trial] = trial_id
            optuna_rows.add_details(self._connection, trial_id, trial)

    def update(self, record: Record, trial: TrialChange) -> None:
        key = {"uuid": self._uuid, "attempt": record.number}
        self._execute(UPDATE_ATTEMPT, key | self._columns(record))
        if record.trial is None or (record.state == "running" and not trial.reports):
            return
        trial_id = self._trial_ids.pop(record.trial, None) or self._connection.scalar(
            select(trials.c.trial_id).filter_by(
                study_id=self._study_id, number=record.trial, state="RUNNING"
            )
        )
        if trial_id is not None:
            self._update_trial(trial_id, record, trial)
            if record.state == "running":
                self._trial_ids[record.trial] = trial_id

    def mend_trials(self, running: int, trial_of: Callable[[Record], TrialChange]) -> None:
        ended = select(func.count()).select_from(trials).filter_by(study_id=self._study_id)
        count = self._connection.scalar(ended.where(trials.c.state != "RUNNING")) or 0
        if count + running >= self.ledger.trials:
            return
        rows = self._execute(trials.select().filter_by(study_id=self._study_id))
        stored = {row.number: row for row in rows}
        for record in sorted(self.records(0), key=lambda record: record.number):
            row = stored.get(record.trial)
            if record.trial is not None and (row is None or row.state == "RUNNING"):
                trial_id = row.trial_id if row else self._insert_trial(record.trial, record)
                self._update_trial(trial_id, record, trial_of(record))

    def put_payloads(self, number: int, contents: Mapping[str, Any], stale: Iterable[str]) -> None:
        for kind in stale:
            self._execute(DELETE_PAYLOAD, {"study": self._uuid, "number": number, "kind": kind})
        parts = [
            (self._uuid, number, kind, part, blob[start : start + PART_BYTES])
            for kind, blob in contents.items()
            for part, start in enumerate(range(0, len(blob or b""), PART_BYTES))
        ]
        small = sum(len(part[-1]) for part in parts) <= PART_BYTES
        for batch in [parts] if small else ([part] for part in parts):
            put(self._connection, tables.payloads, batch)

    def payload(self, number: int, kind: str) -> bytes | None:
        key = {"study": self._uuid, "number": number, "kind": kind}
        return b"".join(self._execute(READ_PAYLOAD, key).scalars()) or None

    def payloads(self, prefix: str) -> list[tuple[int, bytes]]:
        key = _payload.number, _payload.kind
        query = select(*key, _payload.content).filter_by(study=self._uuid)
        query = query.where(_payload.kind.startswith(prefix)).order_by(*key, _payload.part)
        grouped = groupby(self._execute(query), key=lambda row: row[:2])
        return [(number, b"".join(row[2] for row in parts)) for (number, _), parts in grouped]

    def leases(self) -> Sequence[Lease]:
        return [Lease(*row[1:]) for row in self._execute(READ_LEASES, {"uuid": self._uuid})]

    def put_lease(self, lease: Lease) -> None:
        put(self._connection, tables.leases, [(self._uuid, *astuple(lease))])

    def drop_lease(self, worker: str) -> None:
        self._execute(tables.leases.delete().filter_by(study=self._uuid, worker=worker))

    def describe(self, description: Mapping[str, Any]) -> None:
        rows = [(self._uuid, name, to_json(value)) for name, value in description.items()]
        put(self._connection, tables.descriptions, rows)

    def description(self) -> dict[str, Any]:
        rows = self._execute(tables.descriptions.select().filter_by(study=self._uuid))
        return format1.description({row.name: json.loads(row.value_json) for row in rows})

    def announce(self, attributes: Mapping[str, Any], note: str) -> None:
        optuna_studies.set_attributes(
            self._connection, study_attributes, self._study_id, attributes
        )
        optuna_studies.write_note(self._connection, self._study_id, note)

    def migrate(self) -> None:
        """Store for good what a reader of format 1 works out each time."""
        description = self.description()
        self._execute(tables.descriptions.delete().filter_by(study=self._uuid))
        self.describe(description)
        for first in range(0, self.ledger.records, MIGRATED_AT_ONCE):
            some = _attempt.number.between(first, first + MIGRATED_AT_ONCE - 1)
            query = tables.attempts.select().filter_by(study=self._uuid).where(some)
            rows = []
            for *columns, text in self._execute(query).all():
                stored = json.loads(text)
                record = Record(**stored | {"data": self._format1.attempt(stored)})
                rows.append((*columns, _as_json(record)))
                if checkpoint := format1.checkpoint(record):
                    kept = {"checkpoint": encode(checkpoint)}
                    self.put_payloads(record.number, kept, stale=kept)
            put(self._connection, tables.attempts, rows)

    @cached_property
    def _format1(self) -> format1.Upgrade:
        return format1.Upgrade(self.description())

    def _insert_trial(self, number: int, record: Record) -> int:
        place = self._connection, self._study_id, number
        return optuna_rows.insert_trial(*place, "RUNNING", record.started)

    def _update_trial(self, trial_id: int, record: Record, trial: TrialChange) -> None:
        """A trial that somebody finished in the dashboard is left as it is."""
        connection, state = self._connection, TRIAL_STATES.get(record.state, "FAIL")
        if optuna_rows.change_state(
            connection, trial_id, "RUNNING", state, datetime_complete=record.ended
        ):
            optuna_rows.add_details(connection, trial_id, trial)

    def _columns(self, record: Record) -> dict[str, Any]:
        held = None if record.state in UNFINISHED else record.slot
        return {
            "revision": self.ledger.revision,
            "state": record.state,
            "held_slot": held and hashlib.blake2b(held.encode(), digest_size=16).hexdigest(),
            "record_json": _as_json(record),
        }


def _as_json(record: Record) -> str:
    return to_json({"format": tables.FORMAT_VERSION, **vars(record)})
