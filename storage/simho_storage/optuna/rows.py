"""Writing trials to Optuna's schema, with one statement for each table."""

import math
from datetime import UTC, datetime

from sqlalchemy import Connection, bindparam, select

from simho_storage.optuna import tables
from simho_storage.optuna.tables import trials
from simho_storage.payloads import to_json
from simho_storage.records import TrialChange
from simho_storage.rows import put

MAX_STEP = 2**31 - 1
NOT_FINITE = {"NAN": math.nan, "INF_POS": math.inf, "INF_NEG": -math.inf}

# Built once: SQLAlchemy takes longer to build a statement than the database takes to run it.
INSERT = trials.insert()
MOVE = trials.update().where(
    trials.c.trial_id == bindparam("id"), trials.c.state == bindparam("before")
)
LAST_NUMBER = (
    select(trials.c.number)
    .where(trials.c.study_id == bindparam("study"))
    .order_by(trials.c.trial_id.desc())
    .limit(1)
)


def next_number(connection: Connection, study_id: int) -> int:
    """For a writer that holds the study's row, as Optuna does when it numbers a trial."""
    last = connection.scalar(LAST_NUMBER, {"study": study_id})
    return 0 if last is None else last + 1


def insert_trial(
    connection: Connection, study_id: int, number: int, state: str, started: float | None
) -> int:
    row = {"number": number, "study_id": study_id, "state": state, "datetime_start": utc(started)}
    key = connection.execute(INSERT, row).inserted_primary_key
    assert key is not None
    return int(key[0])


def change_state(
    connection: Connection, trial_id: int, before: str, state: str, **times: float | None
) -> bool:
    """False if the trial is not in the state `before`: somebody else came first."""
    change = {"id": trial_id, "before": before, "state": state}
    dates = {column: utc(seconds) for column, seconds in times.items()}
    return bool(connection.execute(MOVE, change | dates).rowcount)


def add_details(connection: Connection, trial_id: int, trial: TrialChange) -> None:
    """Safe to repeat."""
    reports = {step: value for step, value in trial.reports if step <= MAX_STEP}
    for table, rows in (
        (tables.params, [(name, *stored) for name, stored in trial.params.items()]),
        (tables.attributes, [(key, to_json(value)) for key, value in trial.attributes.items()]),
        (tables.system, [(key, to_json(value)) for key, value in trial.system.items()]),
        (tables.reports, [(int(step), *_typed(value)) for step, value in reports.items()]),
        (tables.values, [(index, *_typed(value)) for index, value in enumerate(trial.values)]),
    ):
        put(connection, table, [(trial_id, *row) for row in rows])


def utc(seconds: float | None) -> datetime | None:
    return None if seconds is None else datetime.fromtimestamp(seconds, UTC).replace(tzinfo=None)


def _typed(value: float) -> tuple[float | None, str]:
    if math.isfinite(value):
        return float(value), "FINITE"
    return None, "NAN" if math.isnan(value) else "INF_POS" if value > 0 else "INF_NEG"
