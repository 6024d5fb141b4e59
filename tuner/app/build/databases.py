"""Which database a command means, and finding its study there."""

import os
from typing import TYPE_CHECKING

from simho_metaheuristics.core.errors import InputError, require
from simho_storage.backend import PATIENCE_SECONDS
from simho_storage.study import LEASE_SECONDS, Study
from tuner.app.config.catalog import Tree
from tuner.app.config.keys import Config
from tuner.runtime.fingerprint import differences, without_paths
from tuner.app.words.terminal import Terminal

if TYPE_CHECKING:  # a study in memory does without SQLAlchemy
    from simho_storage.database import Database

DEFAULT_STORAGE, MEMORY = "sqlite:///simho.db", "memory"
MAX_NAME = 400


def storage_url(config: Config) -> str:
    url = config.get("storage.url")
    if not isinstance(url, str | None):  # the usual message would repeat a password
        raise InputError(f"storage.url: expected text, such as {DEFAULT_STORAGE}")
    return url or os.environ.get("SIMHO_STORAGE") or DEFAULT_STORAGE


def check_storage(config: Config, connect: bool = False) -> None:
    """Refuses what cannot work, and creates nothing."""
    name = config.get("study", str | None)
    require(name is None or is_study_name(name), "study", name, "1 to 400 printable characters")
    _patience(config), _lease_seconds(config)
    if (url := storage_url(config)) != MEMORY:
        from simho_storage.database import check_url

        check_url(url, connect)


def is_study_name(name: object) -> bool:
    return isinstance(name, str) and 0 < len(name) <= MAX_NAME and name.isprintable()


def open_database(config: Config, create: bool = True) -> "Database":
    from simho_storage.database import Database

    return Database(storage_url(config), create, _patience(config))


def join_study(
    database: "Database", name: str, description: Tree, config: Config, terminal: Terminal
) -> tuple[str, Study]:
    """The study of this name, which is created if need be."""
    backend = database.find(name)
    if backend is None and config.get("study") is None:
        for other, kept in database.backends().items():
            stored = without_paths(Study(kept).description()["settings"])
            if other[:-8] == name[:-8] and not differences(stored, description["settings"]):
                name, backend = other, kept
    if backend is None:
        if config.get("study") is None:
            _mention_predecessor(database, name, description["settings"], terminal)
        backend = database.create(name, description["maximize"], description)
    study = Study(backend, _lease_seconds(config))
    _check_same_question(name, study.description(), description, config.get("force", bool))
    study.describe(description)
    verb = "Continuing" if study.ledger.records else "Starting"
    terminal.note(f"{verb} study {name} in {database.address}")
    return name, study


def _patience(config: Config) -> float:
    return float(config.positive("storage.patience", float) or PATIENCE_SECONDS)


def _lease_seconds(config: Config) -> float:
    seconds = config.positive("lease_seconds", float) or LEASE_SECONDS
    require(1 <= seconds <= 86_400, "lease_seconds", seconds, "1 to 86,400")
    return float(seconds)


def _check_same_question(name: str, stored: Tree, asked: Tree, force: bool) -> None:
    changes = differences(without_paths(stored["settings"]), asked["settings"])
    alike = all(stored[key] == asked[key] for key in ("command", "maximize"))
    if stored["maximize"] != asked["maximize"] and not changes:
        changes = differences(*({"maximize": each["maximize"]} for each in (stored, asked)))
    if not alike or (changes and not force):
        remedy = ", or add force=true to go on with it all the same" if alike else ""
        heading = f"study={name} was made with other settings; choose another name{remedy}:"
        raise InputError("\n".join([heading, *changes[:20]]))


def _mention_predecessor(
    database: "Database", name: str, settings: Tree, terminal: Terminal
) -> None:
    alike = [other for other in database.names() if other[:-8] == name[:-8] and other != name]
    if alike and (backend := database.find(alike[-1])):
        changes = differences(Study(backend).description()["settings"], settings)
        terminal.note(
            "\n".join([f"A new study, since this differs from {alike[-1]}:", *changes[:5]])
        )
