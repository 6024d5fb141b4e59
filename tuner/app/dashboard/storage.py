"""The dashboard's storage, which shows our figures even where it may not store them."""

from typing import Any

from optuna.study._frozen import FrozenStudy

from simho_storage.batched.storage import BatchedStorage
from simho_storage.database import Database
from simho_storage.errors import StorageRefusedError

FIGURE_KEY = "dashboard:plot_data:"


class DashboardStorage(BatchedStorage):
    def __init__(self, database: Database) -> None:
        super().__init__(database)
        self._figures: dict[int, dict[str, Any]] = {}

    def set_study_system_attr(self, study_id: int, key: str, value: Any) -> None:
        try:
            super().set_study_system_attr(study_id, key, value)
        except StorageRefusedError:
            if not key.startswith(FIGURE_KEY):
                raise
            self._figures.setdefault(study_id, {})[key] = value

    def get_study_system_attrs(self, study_id: int) -> dict[str, Any]:
        return super().get_study_system_attrs(study_id) | self._figures.get(study_id, {})

    def get_all_studies(self) -> list[FrozenStudy]:
        studies = super().get_all_studies()
        for study in studies:
            study.system_attrs |= self._figures.get(study._study_id, {})
        return studies
