"""Connecting to SQLite, PostgreSQL or MySQL."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock
from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url, text
from sqlalchemy.exc import ArgumentError, OperationalError
from sqlalchemy.pool import NullPool, StaticPool

from simho_storage.errors import StorageRefusedError
from simho_storage.failures import outlook
from simho_storage.sqlite_files import open_to_read, write_obstacle

DRIVERS = {"sqlite": "pysqlite", "postgresql": "psycopg", "mysql": "pymysql", "mariadb": "pymysql"}
EXTRAS = {"postgresql": "postgres", "mysql": "mysql", "mariadb": "mysql"}
EXAMPLES = "a URL such as sqlite:///simho.db, postgresql://user@host/db or mysql://user@host/db"
SCHEMA_LOCK = 0x51_4D_40

STALL_SECONDS = 60
"""After this long, a silent server counts as gone, and a frozen worker loses its locks."""
POSTGRES_OPTIONS: dict[str, int | None] = {
    "connect_timeout": 10,
    "keepalives_idle": 20,
    "keepalives_interval": 10,
    "tcp_user_timeout": 1000 * STALL_SECONDS,
}
MYSQL_OPTIONS = {"connect_timeout": 10, "read_timeout": 10 * STALL_SECONDS}
MYSQL_STRICT = "SET sql_mode = CONCAT_WS(',', NULLIF(@@sql_mode, ''), 'STRICT_ALL_TABLES')"
"""Otherwise a server may cut a long value short, and say nothing."""
# Transactions begin by hand, as the driver would not take the write lock at the start.
SQLITE_OPTIONS: dict[str, Any] = {"timeout": 10, "isolation_level": None}


def parse_url(text: str) -> URL:
    """Errors never repeat the text, since nobody can tell where a malformed URL's password is."""
    text = text.strip().replace("postgres://", "postgresql://", 1)
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        raise StorageRefusedError(f"storage.url cannot be read: expected {EXAMPLES}") from None
    dialect = url.get_backend_name()
    if dialect not in DRIVERS:
        raise StorageRefusedError(f"storage.url is of an unknown kind: expected {EXAMPLES}")
    if dialect == "sqlite":
        if url.database in (None, "", ":memory:") or url.host or url.username or url.query:
            raise StorageRefusedError(f"storage.url names no file: expected {EXAMPLES}")
    elif "@" in f"{url.host}{url.database}" or (
        url.password is not None and text.split(":", 2)[2].count("@") > 1
    ):
        raise StorageRefusedError("storage.url has a stray @: write it as %40 in a password")
    elif not url.database or not 0 < (url.port or 1) < 2**16 or _has_separators(url):
        raise StorageRefusedError(f"storage.url cannot be read: expected {EXAMPLES}")
    return url if "+" in url.drivername else url.set(drivername=f"{dialect}+{DRIVERS[dialect]}")


def without_password(url: URL) -> str:
    bare = URL.create(url.get_backend_name(), url.username, None, url.host, url.port, url.database)
    return f"sqlite:///{url.database}" if bare.drivername == "sqlite" else str(bare)


def connect(url: URL) -> Engine:
    """An engine that has made no connection yet."""
    dialect = url.get_backend_name()
    if dialect == "sqlite" and write_obstacle(path := Path(str(url.database))):
        timeout = SQLITE_OPTIONS["timeout"]
        return create_engine(url, creator=lambda: open_to_read(path, timeout), poolclass=NullPool)
    isolation: dict[str, Any] = {} if dialect == "sqlite" else {"isolation_level": "READ COMMITTED"}
    try:
        engine = create_engine(url, connect_args=_options(url), **isolation)
    except (ImportError, ArgumentError):
        raise StorageRefusedError(
            f"storage.url needs the driver {url.drivername}: "
            f"install simho-tuner with the extra [{EXTRAS.get(dialect, 'postgres')}]"
        ) from None

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: Any) -> None:
        cursor = connection.cursor()
        if dialect == "sqlite":
            cursor.execute("PRAGMA synchronous = NORMAL")
        elif dialect != "postgresql":  # whose sessions a pooler may share out
            cursor.execute(MYSQL_STRICT)
            cursor.execute(f"/*M! SET idle_transaction_timeout = {STALL_SECONDS} */")  # MariaDB's
        connection.commit()

    return engine


def first_connection(engine: Engine) -> Connection:
    try:
        return engine.connect()
    except (TypeError, ValueError):
        raise StorageRefusedError("storage.url has an option that its driver refuses") from None


def begin(connection: Connection, write: bool) -> None:
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN IMMEDIATE" if write else "BEGIN")
    elif not write:
        connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
    elif connection.dialect.name == "postgresql":
        limit = f"idle_in_transaction_session_timeout = '{STALL_SECONDS}s'"
        connection.exec_driver_sql(f"SET LOCAL {limit}")


def use_wal(engine: Engine) -> None:
    """SQLite does not wait for readers here, as it does elsewhere."""
    deadline = time.monotonic() + STALL_SECONDS
    while True:
        try:
            with engine.connect() as connection:
                connection.exec_driver_sql("PRAGMA journal_mode = WAL")
            return
        except OperationalError as error:
            if outlook(error) != "passing" or time.monotonic() > deadline:
                raise
            time.sleep(0.05)


@contextmanager
def creating(engine: Engine) -> Iterator[dict[str, Any]]:
    """The arguments of an engine with which workers that start together take turns at DDL."""
    arguments: dict[str, Any] = {}
    if engine.dialect.name == "sqlite":
        with FileLock(f"{engine.url.database}-lock"):
            yield arguments
    elif engine.dialect.name == "postgresql":
        # Behind a pooler a lock cannot outlast its transaction, and one connection may be all.
        def lock(connection: Any, *_: object) -> None:
            connection.cursor().execute(f"SELECT pg_advisory_xact_lock({SCHEMA_LOCK})")

        arguments = {"poolclass": StaticPool, "pool_events": [(lock, "checkout")]}
        yield arguments | {"connect_args": _options(engine.url)}
    else:
        with engine.connect() as connection:
            try:
                while not connection.scalar(text(f"SELECT get_lock('{SCHEMA_LOCK}', 1)")):
                    time.sleep(0.05)
                connection.commit()
                yield arguments
            finally:
                connection.invalidate()  # the lock ends with the session


def _options(url: URL) -> dict[str, Any]:
    dialect = url.get_backend_name()
    options = {"sqlite": SQLITE_OPTIONS, "postgresql": POSTGRES_OPTIONS}.get(dialect, MYSQL_OPTIONS)
    if url.get_driver_name() == "psycopg":  # a pooler hands each transaction another session
        options = {**options, "prepare_threshold": None}
    return {name: value for name, value in options.items() if name not in url.query}


def _has_separators(url: URL) -> bool:
    """A mistyped `:` or `@` puts the password into a part that messages show."""
    shown = f"{url.username}{url.host}{url.database}"
    return ":" in str(url.database) or any(mark in shown for mark in ";=")
