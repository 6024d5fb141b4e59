"""Which database a command means."""

from typing import TYPE_CHECKING

from simho_storage.backend import PATIENCE_SECONDS
from tuner.app.config.keys import Config
from tuner.core.spec import StorageSpec

if TYPE_CHECKING:  # a study in memory does without SQLAlchemy
    from simho_storage.database import Database


def check_storage(spec: StorageSpec, connect: bool = False) -> None:
    """Refuses what cannot work, and creates nothing."""
    if spec.stored:
        from simho_storage.database import check_url

        check_url(spec.url, connect)


def open_database(spec: StorageSpec, create: bool) -> "Database":
    from simho_storage.database import Database

    return Database(spec.url, create, spec.patience or PATIENCE_SECONDS)


def read_database(config: Config) -> "Database":
    """For a command that only looks."""
    return open_database(config.spec(StorageSpec()), create=False)
