"""Studies in Optuna's schema: their names, their attributes and the dashboard's note."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, Table, select

from simho_storage.optuna import tables
from simho_storage.optuna.tables import studies, study_attributes, study_system, trials
from simho_storage.payloads import to_json
from simho_storage.rows import put
from simho_storage.tables import STUDY_TABLES, ledgers

UUID_KEY = "simho:uuid"
"""A user attribute, since optuna-dashboard renames a study by copying only those."""
NOTE_VERSION_KEY, NOTE_KEY = "dashboard:note_ver", "dashboard:note_str:"
OUR_NOTE_VERSION_KEY = "simho:note_ver"
NOTE_CHUNK = 2045


class Listed(NamedTuple):
    study_id: int
    uuid: str | None
    """None for a study that we did not create, and for a copy of one of ours."""


def create_study(connection: Connection, name: str, directions: Sequence[str]) -> int:
    key = connection.execute(studies.insert(), {"study_name": name}).inserted_primary_key
    assert key is not None
    put(connection, tables.directions, [(key[0], *pair) for pair in enumerate(directions)])
    return int(key[0])


def list_studies(connection: Connection) -> dict[str, Listed]:
    """By name, oldest first."""
    unclaimed = {to_json(uuid): uuid for uuid in connection.scalars(select(ledgers.c.study))}
    marks = study_attributes.c
    marked = (marks.study_id == studies.c.study_id) & (marks.key == UUID_KEY)
    query = select(studies, marks.value_json).outerjoin(study_attributes, marked)
    return {
        name: Listed(study_id, unclaimed.pop(mark, None))
        for study_id, name, mark in connection.execute(query.order_by(studies.c.study_id))
    }


def rename_study(connection: Connection, study_id: int, name: str) -> bool:
    return bool(
        connection.execute(
            studies.update().filter_by(study_id=study_id), {"study_name": name}
        ).rowcount
    )


def delete_study(connection: Connection, study_id: int) -> None:
    """With all that we keep for it. Its ledger goes first, which holds off its workers."""
    for listed in list_studies(connection).values():
        if listed.study_id == study_id and listed.uuid:
            _forget(connection, listed.uuid)
    its_trials = select(trials.c.trial_id).filter_by(study_id=study_id)
    details = tables.params, tables.attributes, tables.system, tables.values, tables.reports
    for table in (*details, tables.heartbeats):
        connection.execute(table.delete().where(table.c.trial_id.in_(its_trials)))
    for table in (trials, tables.directions, study_attributes, study_system, studies):
        connection.execute(table.delete().filter_by(study_id=study_id))


def forget_deleted(connection: Connection) -> None:
    """Free the rows of studies that another program has deleted."""
    known = set(connection.scalars(select(ledgers.c.study)))
    for uuid in known - {listed.uuid for listed in list_studies(connection).values()}:
        _forget(connection, uuid)


def read_attributes(connection: Connection, table: Table, study_id: int) -> dict[str, Any]:
    rows = connection.execute(table.select().filter_by(study_id=study_id))
    return {key: json.loads(text) for _, key, text in rows}


def set_attributes(
    connection: Connection, table: Table, study_id: int, entries: Mapping[str, Any]
) -> None:
    put(connection, table, [(study_id, key, to_json(value)) for key, value in entries.items()])


def write_note(connection: Connection, study_id: int, note: str) -> None:
    """A note that the user has edited stays."""
    stored = read_attributes(connection, study_system, study_id)
    version = stored.get(NOTE_VERSION_KEY, 0)
    if version != stored.get(OUR_NOTE_VERSION_KEY, 0):
        return
    old = study_system.c.key.in_([key for key in stored if key.startswith(NOTE_KEY)])
    connection.execute(study_system.delete().filter_by(study_id=study_id).where(old))
    starts = enumerate(range(0, len(note), NOTE_CHUNK))
    chunks = {f"{NOTE_KEY}{index}": note[start : start + NOTE_CHUNK] for index, start in starts}
    versions = dict.fromkeys((NOTE_VERSION_KEY, OUR_NOTE_VERSION_KEY), version + 1)
    set_attributes(connection, study_system, study_id, chunks | versions)


def _forget(connection: Connection, uuid: str) -> None:
    for table in STUDY_TABLES:
        connection.execute(table.delete().filter_by(study=uuid))
