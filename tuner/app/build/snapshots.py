"""Handing stored studies to analysis."""

from typing import TYPE_CHECKING

from tuner.analysis.study.snapshot import Snapshot
from tuner.runtime.stored import StoredStudy

if TYPE_CHECKING:
    from simho_storage.database import Database


def read_snapshot(database: "Database", name: str) -> Snapshot:
    """Its solutions are read on demand, so the database must stay open."""
    return snapshot_of(StoredStudy.open(database, name))


def snapshot_of(stored: StoredStudy) -> Snapshot:
    return Snapshot(stored.name, stored.description, stored.history(), len(stored.study.workers()))
