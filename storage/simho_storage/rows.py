"""Writing many rows in one statement, on any of our databases."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import Any

from sqlalchemy import Connection, Dialect, Table

MAX_ROWS = 100


def put(connection: Connection, table: Table, rows: Sequence[Sequence[Any]]) -> None:
    """Insert rows, or replace those with the same key. Each has all of the table's columns."""
    for start in range(0, len(rows), MAX_ROWS):
        batch = rows[start : start + MAX_ROWS]
        statement = _upsert(connection.dialect, table, len(batch))
        connection.exec_driver_sql(statement, tuple(chain.from_iterable(batch)))


@lru_cache(maxsize=1024)
def _upsert(dialect: Dialect, table: Table, count: int) -> str:
    quote = dialect.identifier_preparer.quote
    names = [quote(column.name) for column in table.c]
    keys = [quote(column.name) for column in table.primary_key]
    others = [name for name in names if name not in keys]
    row = "(" + ", ".join(["?" if dialect.name == "sqlite" else "%s"] * len(names)) + ")"
    insert = f"INSERT INTO {table.name} ({', '.join(names)}) VALUES {', '.join([row] * count)}"
    if dialect.name in ("mysql", "mariadb"):
        changes = ", ".join(f"{name} = VALUES({name})" for name in others)
        return f"{insert} ON DUPLICATE KEY UPDATE {changes}"
    changes = ", ".join(f"{name} = excluded.{name}" for name in others)
    return f"{insert} ON CONFLICT ({', '.join(keys)}) DO UPDATE SET {changes}"
