"""Reading a study without the user's problem or code."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from simho_metaheuristics.core.errors import InputError, unknown
from simho_metaheuristics.core.space import Space
from simho_storage.database import Database
from simho_storage.study import Study
from tuner.core.history import History
from tuner.core.scope import Budget, HeuristicSpec, Scope
from tuner.runtime.journal import Journal


@dataclass(frozen=True)
class StoredStudy:
    name: str
    study: Study
    description: dict[str, Any]
    """`command`, `settings`, `problem`, `spaces`, `maximize`, `unit`, `budget`, `versions`,
    and `result` once a worker has ended."""

    @classmethod
    def open(cls, database: Database, name: str) -> "StoredStudy":
        backend = database.find(name)
        if backend is None:
            raise unknown("study", name, database.names())
        study = Study(backend)
        return cls(name, study, study.description())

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
        studies = {name: Study(backend) for name, backend in database.backends().items()}
        return [cls(name, study, study.description()) for name, study in studies.items()]

    @property
    def sign(self) -> int:
        """Turns the history's scores and costs, which are minimized, into the user's."""
        return -1 if self.description["maximize"] else 1

    def history(self) -> History:
        """Brought up to date on each call."""
        history = self._journal.refresh()
        if not self.study.workers():
            history.seconds = self.study.ledger.seconds
        return history

    def elites(self) -> dict[int, list[Any]]:
        """Pairs of solution and cost, best first, by the attempt's number."""
        return self.study.payloads("elite")

    @cached_property
    def _journal(self) -> Journal:
        spaces = self.description["spaces"].items()
        heuristics = {name: HeuristicSpec(name, Space.parse(**space)) for name, space in spaces}
        return Journal(self.study, Scope(heuristics, budget=Budget(**self.description["budget"])))
