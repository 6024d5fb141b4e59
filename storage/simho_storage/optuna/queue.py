"""Trials that other programs add to one of our studies, such as by `enqueue_trial`."""

import json

from sqlalchemy import Connection, bindparam, func, select

from simho_storage.optuna import rows
from simho_storage.optuna.tables import studies, system, trials
from simho_storage.records import Enqueued, TrialChange

LOCK_STUDY = select(studies).where(studies.c.study_id == bindparam("study")).with_for_update()
READ_WAITING = (
    select(trials.c.trial_id, trials.c.number, system.c.value_json)
    .join_from(trials, system, system.c.trial_id == trials.c.trial_id)
    .where(trials.c.study_id == bindparam("study"), trials.c.state == "WAITING")
    .where(system.c.key == "fixed_params")
    .order_by(trials.c.trial_id)
)


def hold_off(connection: Connection, study_id: int) -> None:
    """Until the transaction ends, nobody else adds a trial. SQLite has only one writer anyway."""
    if connection.dialect.name != "sqlite":
        connection.execute(LOCK_STUDY, {"study": study_id})


def waiting(connection: Connection, study_id: int) -> list[Enqueued]:
    found = connection.execute(READ_WAITING, {"study": study_id})
    return [Enqueued(key, number, json.loads(text)) for key, number, text in found]


def take(connection: Connection, trial_id: int, now: float, spare: int) -> int | None:
    """Start a waiting trial, and give its number. None if somebody else came first."""
    if not rows.change_state(connection, trial_id, "WAITING", "RUNNING", datetime_start=now):
        return None
    own = connection.execute(trials.select().filter_by(trial_id=trial_id)).one()
    alike = select(func.count()).select_from(trials)
    if connection.scalar(alike.filter_by(study_id=own.study_id, number=own.number)) == 1:
        return int(own.number)
    # Workers of format 1 gave its number to a trial of their own as well.
    connection.execute(trials.update().filter_by(trial_id=trial_id), {"number": spare})
    return spare


def reject(connection: Connection, trial_id: int, now: float, error: str) -> bool:
    """False if it waits no longer."""
    times = {"datetime_start": now, "datetime_complete": now}
    if failed := rows.change_state(connection, trial_id, "WAITING", "FAIL", **times):
        rows.add_details(connection, trial_id, TrialChange(attributes={"error": error}))
    return failed
