"""Which database a command means, and finding its study there."""

from typing import TYPE_CHECKING

from simho_metaheuristics.core.errors import InputError
from simho_storage.backend import PATIENCE_SECONDS
from simho_storage.study import LEASE_SECONDS, Study
from tuner.app.config.keys import Config
from tuner.app.words.terminal import Terminal
from tuner.core.description import Description
from tuner.core.spec import StorageSpec, StudySpec
from tuner.runtime.fingerprint import are_akin, differences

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


def join_study(
    database: "Database", name: str, asked: Description, spec: StudySpec, terminal: Terminal
) -> tuple[str, Study]:
    """The study of this name, which is created if need be, with the name that it has."""
    backend = database.find(name)
    if backend is None and spec.study is None:
        backend = database.find(name := _stored_name(database, name, asked, terminal))
    backend = backend or database.create(name, asked.objectives.maximize, asked.stored())
    study = Study(backend, spec.lease_seconds or LEASE_SECONDS)
    _check_same_question(name, Description.read(study.description()), asked, spec.force)
    study.describe(asked.stored())
    verb = "Continuing" if study.ledger.records else "Starting"
    terminal.note(f"{verb} study {name} in {database.address}")
    return name, study


def _stored_name(database: "Database", name: str, asked: Description, terminal: Terminal) -> str:
    """Another release may have given the same settings another digest."""
    changes = {
        other: differences(Study(backend).description()["settings"], asked.settings)
        for other, backend in database.backends().items()
        if are_akin(other, name)
    }
    if same := [other for other, changed in changes.items() if not changed]:
        return same[0]
    if changes:
        latest, changed = changes.popitem()
        remedy = f"To go on with that one all the same, add study={latest} force=true"
        terminal.note(
            "\n".join([f"A new study, since this differs from {latest}:", *changed[:5], remedy])
        )
    return name


def _check_same_question(name: str, stored: Description, asked: Description, force: bool) -> None:
    changes = differences(stored.settings, asked.settings) or differences(
        *({"objectives": each.objectives.directions} for each in (stored, asked))
    )
    alike = (stored.command, stored.objectives) == (asked.command, asked.objectives)
    if not alike or (changes and not force):
        remedy = ", or add force=true to go on with it all the same" if alike else ""
        heading = f"study={name} was made with other settings; choose another name{remedy}:"
        raise InputError("\n".join([heading, *changes[:20]]))
