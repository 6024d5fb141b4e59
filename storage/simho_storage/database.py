"""A database of studies."""

import logging
import math
import time
import uuid
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Self, TypeVar

from sqlalchemy import URL, Connection, func, inspect, select
from sqlalchemy.exc import DBAPIError

from simho_storage import engines, fitness, tables
from simho_storage.backend import PATIENCE_SECONDS
from simho_storage.errors import DuplicateError, StorageError, StorageRefusedError
from simho_storage.failures import cause, explained, outlook
from simho_storage.optuna import studies as optuna_studies
from simho_storage.optuna.tables import study_attributes
from simho_storage.processes import is_alive
from simho_storage.records import Ledger
from simho_storage.rows import put
from simho_storage.sql import SqlBackend, SqlTransaction
from simho_storage.sqlite_files import write_obstacle

T = TypeVar("T")

READ_FORMAT = select(func.max(tables.formats.c.version))
QUIET_SECONDS = 5.0
"""An outage that is shorter is not worth a warning."""
MAX_HANG_UPS = 5
"""A server that is there again at once, and hangs up on the same work each time, refuses it."""


class Database:
    def __init__(self, url: str, create: bool = True, patience: float = PATIENCE_SECONDS) -> None:
        self._url, self._patience = check_url(url), patience
        self.dialect = self._url.get_backend_name()
        self.address = engines.without_password(self._url)
        self._obstacle: Path | None = None
        if self.dialect == "sqlite":
            path = Path(str(self._url.database))
            if not (create or path.is_file()):
                raise StorageRefusedError(f"storage.url={self.address}: {path} does not exist")
            self._url = self._url.set(database=str(path.absolute()))  # an objective may chdir
            self._obstacle = write_obstacle(path)
            if not path.exists():
                self._refuse_read_only()
        self._engine = engines.connect(self._url)
        self._failing_since: float | None = None
        self._may_write = False
        with explained(self.address, StorageRefusedError):
            self._version = self._prepare(create)
        self._inode = self._present_inode()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.disconnect()

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_engine"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _engine=engines.connect(state["_url"]))

    @property
    def vanished(self) -> bool:
        """Whether its file was deleted or replaced. SQLite writes on, to a file without a name."""
        return self._present_inode() != self._inode

    def disconnect(self) -> None:
        self._engine.dispose()

    def names(self) -> list[str]:
        return list(self.backends())

    def backends(self) -> dict[str, SqlBackend]:
        """Our studies, oldest first."""
        studies = self.transact(optuna_studies.list_studies, write=False).items()
        return {name: SqlBackend(self, key, uuid) for name, (key, uuid) in studies if uuid}

    def find(self, name: str) -> SqlBackend | None:
        listed = self.transact(optuna_studies.list_studies, write=False).get(name)
        if listed is None:
            return None
        if listed.uuid is None:
            raise StorageRefusedError(
                f"study={name!r} in {self.address} was made or copied by another program; "
                "choose another name"
            )
        return SqlBackend(self, listed.study_id, listed.uuid)

    def create(self, name: str, maximize: bool, description: Mapping[str, Any]) -> SqlBackend:
        """The new study, or the one that another worker has just created under this name."""
        identity, direction = uuid.uuid4().hex, "MAXIMIZE" if maximize else "MINIMIZE"

        def work(connection: Connection) -> SqlBackend:
            optuna_studies.forget_deleted(connection)
            study_id = optuna_studies.create_study(connection, name, [direction])
            mark = {optuna_studies.UUID_KEY: identity}
            optuna_studies.set_attributes(connection, study_attributes, study_id, mark)
            put(connection, tables.ledgers, [(identity, *vars(Ledger()).values())])
            backend = SqlBackend(self, study_id, identity)
            SqlTransaction(backend, connection, Ledger(), 0.0).describe(description)
            return backend

        self.prepare_writing()
        try:
            return self.transact(work, write=True)
        except DuplicateError:
            if backend := self.find(name):
                return backend
            raise StorageRefusedError(
                f"study={name!r}: {self.address} takes this for the name of another study, as it "
                "ignores case and accents; choose another name"
            ) from None

    def prepare_writing(self) -> None:
        """Before the first change to a study."""
        if not self._may_write:
            self._refuse_read_only()
            if self.dialect != "sqlite":
                self.transact(fitness.try_writing, write=True)
            self.migrate()
            self._may_write = True

    def migrate(self) -> None:
        """Bring all studies to the present format, in one transaction."""

        def work(connection: Connection) -> None:
            connection.execute(tables.formats.select().with_for_update()).all()
            if connection.scalar(READ_FORMAT) == tables.FORMAT_VERSION:  # another came first
                return
            for name, (study_id, mark) in optuna_studies.list_studies(connection).items():
                if mark:
                    study = SqlBackend(self, study_id, mark).begin(connection, write=True)
                    self._refuse_older_workers(name, study)
                    study.migrate()
            connection.execute(tables.formats.insert(), {"version": tables.FORMAT_VERSION})

        if self._version < tables.FORMAT_VERSION:
            self.transact(work, write=True)
            self._version = tables.FORMAT_VERSION

    def rename(self, study_id: int, name: str) -> bool:
        """In one step, so workers carry on. False if there is no such study."""
        return self.transact(lambda c: optuna_studies.rename_study(c, study_id, name), write=True)

    def transact(self, work: Callable[[Connection], T], write: bool) -> T:
        """A reader sees one moment of the database. After a lost connection `work` runs again."""
        pause, hang_ups = 0.02, 0
        with explained(self.address, StorageError):
            while True:
                reached = False
                try:
                    with self._engine.begin() as connection:
                        engines.begin(connection, write)
                        reached = True
                        result = work(connection)
                    self._failing_since = None
                    return result
                except DBAPIError as error:
                    hang_ups = hang_ups + 1 if reached and error.connection_invalidated else 0
                    if hang_ups >= MAX_HANG_UPS:
                        raise StorageRefusedError(
                            f"the database {self.address} hangs up on the same statement each "
                            f"time, as MySQL does on one above max_allowed_packet: {cause(error)}"
                        ) from None
                    if not (outlook(error) == "passing" and self._wait(pause, error)):
                        raise
                pause = min(2 * pause, 1.0)

    def _refuse_read_only(self) -> None:
        if self._obstacle:
            raise StorageRefusedError(
                f"storage.url={self.address}: {self._obstacle} is read-only, so no study can be "
                "started or continued there; choose another place, or copy the file to one"
            )

    def _refuse_older_workers(self, name: str, study: SqlTransaction) -> None:
        """They look at the format only when they start."""
        for lease in study.leases():
            if is_alive(lease, study.now):
                raise StorageRefusedError(
                    f"the database {self.address} must move to format {tables.FORMAT_VERSION}, "
                    f"but an older simho-tuner on {lease.host} is working on the study {name}: "
                    "let it end or stop it, and run this again"
                )

    def _wait(self, pause: float, error: DBAPIError) -> bool:
        """Patience is for the whole outage, so that giving up does not wait all over again."""
        since = self._failing_since = self._failing_since or time.monotonic()
        waited = time.monotonic() - since
        if waited >= self._patience:
            return False
        if waited <= QUIET_SECONDS < waited + pause:
            logging.getLogger(__name__).warning(
                "Waiting up to %g s for %s: %s", self._patience, self.address, cause(error)
            )
        try:
            time.sleep(pause)
        except KeyboardInterrupt:
            self._failing_since = -math.inf
            raise
        return True

    def _prepare(self, create: bool) -> int:
        """Returns the format."""
        version = self._format_version()
        if version is None and not create:
            raise StorageRefusedError(f"the database {self.address} holds no study")
        if create and self.dialect == "sqlite" and not self._obstacle:
            engines.use_wal(self._engine)
        if version is None:
            self._refuse_read_only()
            version = self._create_tables()
        if version > tables.FORMAT_VERSION:
            raise StorageRefusedError(
                f"the database {self.address} has format {version}, and this simho-tuner reads "
                f"up to format {tables.FORMAT_VERSION}: upgrade simho-tuner"
            )
        return version

    def _present_inode(self) -> int | None:
        path = Path(str(self._url.database))
        return path.stat().st_ino if self.dialect == "sqlite" and path.is_file() else None

    def _format_version(self) -> int | None:
        with engines.first_connection(self._engine) as connection:
            if not inspect(connection).has_table(tables.formats.name):
                return None
            return connection.scalar(READ_FORMAT)

    def _create_tables(self) -> int:
        from optuna.exceptions import StorageInternalError
        from optuna.storages import RDBStorage

        url = self._url.render_as_string(hide_password=False).replace("{", "{{").replace("}", "}}")
        with engines.creating(self._engine) as arguments:
            try:
                engine = RDBStorage(url, arguments).engine
            except (RuntimeError, StorageInternalError) as error:  # such as an older schema
                why = cause(error.__cause__ or error)
                raise StorageRefusedError(f"the database {self.address} failed: {why}") from None
            with engine.begin() as connection:
                tables.metadata.create_all(connection)
                if (version := connection.scalar(READ_FORMAT)) is None:
                    version = tables.FORMAT_VERSION
                    connection.execute(tables.formats.insert(), {"version": version})
            engine.dispose()
        return int(version)


def check_url(text: str, connect: bool = False) -> URL:
    """Refuses a URL that cannot work, without creating anything."""
    url = engines.parse_url(text)
    address, engine = engines.without_password(url), engines.connect(url)
    if url.get_backend_name() == "sqlite":
        if not (folder := Path(str(url.database)).parent).is_dir():
            raise StorageRefusedError(f"storage.url={address}: {folder} does not exist")
    elif connect:
        with explained(address, StorageRefusedError), engines.first_connection(engine):
            pass
    engine.dispose()
    return url
