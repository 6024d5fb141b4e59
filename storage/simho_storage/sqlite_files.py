"""Reading an SQLite file that this user may not change."""

import os
import sqlite3
from pathlib import Path


def write_obstacle(path: Path) -> Path | None:
    """The file or its folder, if either is read-only. SQLite keeps its log beside the file."""
    real = path.resolve()
    return next((p for p in (real, real.parent) if p.exists() and not os.access(p, os.W_OK)), None)


def open_to_read(path: Path, timeout: float) -> sqlite3.Connection:
    """For one transaction. Left to itself, even a reader would create a log and its index."""
    real = path.resolve()
    log, index = (Path(f"{real}-{suffix}").exists() for suffix in ("wal", "shm"))
    options = "immutable=1" if not log else "mode=ro" if index else "mode=ro&vfs=unix-none"
    uri = f"{real.as_uri()}?{options}"
    connection = sqlite3.connect(uri, timeout, isolation_level=None, uri=True)
    if log and not index:  # a copy of a study that was running: this keeps the index in memory
        connection.execute("PRAGMA locking_mode = EXCLUSIVE")
    return connection
