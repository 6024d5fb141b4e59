"""Reading a study without the user's problem or code."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from simho_metaheuristics.core.errors import InputError, unknown
from simho_storage.database import Database
from simho_storage.study import Study
from tuner.core.description import Description
from tuner.core.history import History
from tuner.core.history_table import HistoryTable
from tuner.runtime.journal import Journal


@dataclass(frozen=True)
class StoredStudy:
    name: str
    study: Study
    description: Description

    @classmethod
    def open(cls, database: Database, name: str) -> "StoredStudy":
        backend = database.find(name)
        if backend is None:
            raise unknown("study", name, database.names())
        return cls._of(name, Study(backend))

    @classmethod
    def choose(cls, database: Database, name: str | None) -> "StoredStudy":
        """Without a name, the only study."""
        names = database.names() if name is None else [name]
        if len(names) != 1:
            listed = ", ".join(names[-20:]) or f"a study, but {database.address} holds none"
            raise InputError(f"study is not set: expected one of {listed}")
        return cls.open(database, names[0])

    @classmethod
    def all(cls, database: Database) -> list["StoredStudy"]:
        return [cls._of(name, Study(backend)) for name, backend in database.backends().items()]

    def history(self) -> History:
        """Brought up to date on each call."""
        history = self._journal.refresh()
        if not self.study.workers():
            history.seconds = self.study.ledger.seconds
        return history

    def table(self) -> HistoryTable:
        description = self.description
        return HistoryTable.read(self.history(), description.command, description.problem["name"])

    def elites(self) -> dict[int, list[Any]]:
        """Pairs of solution and cost, best first, by the attempt's number."""
        return self.study.payloads("elite")

    @classmethod
    def _of(cls, name: str, study: Study) -> "StoredStudy":
        return cls(name, study, Description.read(study.description()))

    @cached_property
    def _journal(self) -> Journal:
        return Journal(self.study, self.description.scope())
