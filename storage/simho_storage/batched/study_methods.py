"""The half of an Optuna storage that deals with studies."""

import uuid
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from optuna.exceptions import DuplicatedStudyError
from optuna.storages import BaseStorage
from optuna.study import StudyDirection
from optuna.study._frozen import FrozenStudy
from sqlalchemy import Connection, Table, bindparam, select

from simho_storage.database import Database
from simho_storage.errors import DuplicateError
from simho_storage.optuna import studies as optuna_studies
from simho_storage.optuna.studies import read_attributes
from simho_storage.optuna.tables import directions, studies, study_attributes, study_system

T = TypeVar("T")

READ_NAME = select(studies.c.study_name).where(studies.c.study_id == bindparam("study"))
LOCK_STUDY = READ_NAME.with_for_update()


class StudyMethods(BaseStorage):
    def __init__(self, database: Database) -> None:
        self._database = database

    def create_new_study(
        self, directions: Sequence[StudyDirection], study_name: str | None = None
    ) -> int:
        name = f"no-name-{uuid.uuid4()}" if study_name is None else study_name
        senses = [direction.name for direction in directions]
        try:
            return self._database.transact(
                lambda connection: optuna_studies.create_study(connection, name, senses), write=True
            )
        except DuplicateError:
            raise DuplicatedStudyError(f"a study named {name!r} exists") from None

    def delete_study(self, study_id: int) -> None:
        self._in_study(study_id, lambda c: optuna_studies.delete_study(c, study_id), write=True)

    def set_study_user_attr(self, study_id: int, key: str, value: Any) -> None:
        self._set_attribute(study_attributes, study_id, {key: value})

    def set_study_system_attr(self, study_id: int, key: str, value: Any) -> None:
        self._set_attribute(study_system, study_id, {key: value})

    def get_study_id_from_name(self, study_name: str) -> int:
        return self._database.transact(optuna_studies.list_studies, False)[study_name].study_id

    def get_study_name_from_id(self, study_id: int) -> str:
        return self._database.transact(lambda connection: name_of(connection, study_id), False)

    def get_study_directions(self, study_id: int) -> list[StudyDirection]:
        return self._in_study(study_id, lambda connection: _directions(connection, study_id))

    def get_study_user_attrs(self, study_id: int) -> dict[str, Any]:
        return self._in_study(study_id, lambda c: read_attributes(c, study_attributes, study_id))

    def get_study_system_attrs(self, study_id: int) -> dict[str, Any]:
        return self._in_study(study_id, lambda c: read_attributes(c, study_system, study_id))

    def get_all_studies(self) -> list[FrozenStudy]:
        def work(connection: Connection) -> list[FrozenStudy]:
            return [
                FrozenStudy(
                    study_name=name,
                    direction=None,
                    directions=_directions(connection, study_id),
                    user_attrs=read_attributes(connection, study_attributes, study_id),
                    system_attrs=read_attributes(connection, study_system, study_id),
                    study_id=study_id,
                )
                for name, (study_id, _) in optuna_studies.list_studies(connection).items()
            ]

        return self._database.transact(work, write=False)

    def _set_attribute(self, table: Table, study_id: int, entry: dict[str, Any]) -> None:
        self._in_study(
            study_id, lambda c: optuna_studies.set_attributes(c, table, study_id, entry), write=True
        )

    def _in_study(self, study_id: int, work: Callable[[Connection], T], write: bool = False) -> T:
        def checked(connection: Connection) -> T:
            name_of(connection, study_id)
            return work(connection)

        return self._database.transact(checked, write)


def name_of(connection: Connection, study_id: int, lock: bool = False) -> str:
    name = connection.scalar(LOCK_STUDY if lock else READ_NAME, {"study": study_id})
    if name is None:
        raise KeyError(f"no study has the id {study_id}")
    return str(name)


def _directions(connection: Connection, study_id: int) -> list[StudyDirection]:
    rows = connection.execute(directions.select().filter_by(study_id=study_id))
    return [StudyDirection[row.direction] for row in sorted(rows)]
