"""The columns of Optuna's schema that we use. Optuna creates the tables, and we change none."""

from typing import Any

from sqlalchemy import Column, DateTime, Enum, Integer, MetaData, String, Table

_metadata = MetaData()


def _details(name: str, owner: str, key: str, *values: str) -> Table:
    """What stands here as the primary key is a unique constraint in the database."""
    keys: list[Column[Any]] = [Column(column, primary_key=True) for column in (owner, key)]
    return Table(name, _metadata, *keys, *map(Column, values))


studies = Table(
    "studies",
    _metadata,
    Column("study_id", Integer, primary_key=True),
    Column("study_name", String),
)
directions = _details("study_directions", "study_id", "objective", "direction")
study_attributes = _details("study_user_attributes", "study_id", "key", "value_json")
study_system = _details("study_system_attributes", "study_id", "key", "value_json")

trials = Table(
    "trials",
    _metadata,
    Column("trial_id", Integer, primary_key=True),
    Column("number", Integer),
    Column("study_id", Integer),
    Column("state", Enum("RUNNING", "COMPLETE", "PRUNED", "FAIL", "WAITING", name="trialstate")),
    Column("datetime_start", DateTime),
    Column("datetime_complete", DateTime),
)
params = _details("trial_params", "trial_id", "param_name", "param_value", "distribution_json")
attributes = _details("trial_user_attributes", "trial_id", "key", "value_json")
system = _details("trial_system_attributes", "trial_id", "key", "value_json")
values = _details("trial_values", "trial_id", "objective", "value", "value_type")
reports = _details(
    "trial_intermediate_values", "trial_id", "step", "intermediate_value", "intermediate_value_type"
)
heartbeats = _details("trial_heartbeats", "trial_id", "heartbeat")
