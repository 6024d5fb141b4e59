"""Whether a server can take a study, asked before any budget is spent."""

import unicodedata
from collections.abc import Iterable

from sqlalchemy import Connection, false

from simho_storage.errors import StorageRefusedError
from simho_storage.optuna import tables as optuna
from simho_storage.tables import STUDY_TABLES

MAX_NAME, MYSQL_TEXT_BYTES = 512, 65_535
"""The widths of Optuna's columns."""
CLEARED = (*STUDY_TABLES, optuna.study_system)
WRITTEN = (
    *CLEARED,
    *(optuna.study_attributes, optuna.trials, optuna.params, optuna.attributes),
    *(optuna.values, optuna.reports),
)


def try_writing(connection: Connection) -> None:
    """Each kind of change that a worker makes, on no row. A right that is missing raises."""
    for table in WRITTEN:
        *_, last = table.c
        connection.execute(table.insert().from_select(list(table.c), table.select().where(false())))
        connection.execute(table.update().where(false()).values({last: last}))
        if table in CLEARED:
            connection.execute(table.delete().where(false()))


def check_parameters(dialect: str, parameters: Iterable[tuple[str, str]]) -> None:
    """Each is a name with its distribution as JSON."""
    if dialect == "sqlite":
        return
    seen: dict[str, str] = {}
    for name, distribution in parameters:
        if len(name) > MAX_NAME:
            raise StorageRefusedError(
                f"the parameter {name:.60}... has a name of more than {MAX_NAME} characters, "
                "which Optuna's tables cannot hold; shorten it"
            )
        if dialect == "postgresql":
            continue
        if len(distribution) > MYSQL_TEXT_BYTES:
            raise StorageRefusedError(
                f"the choices of {name} take {len(distribution):,} bytes, and Optuna's tables "
                f"hold {MYSQL_TEXT_BYTES:,} on MySQL; shorten them, or use SQLite or PostgreSQL"
            )
        if (other := seen.setdefault(_collated(name), name)) != name:
            raise StorageRefusedError(
                f"MySQL takes the parameters {other} and {name} for one, as it ignores case and "
                "accents; rename one, or use SQLite or PostgreSQL"
            )


def _collated(name: str) -> str:
    letters = unicodedata.normalize("NFD", name.casefold().rstrip())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
