"""An Optuna storage on Optuna's own schema, with batched writes and incremental reads."""

import copy
import json
import threading
from collections.abc import Container, Sequence
from datetime import datetime
from typing import Any

from optuna.distributions import (
    BaseDistribution,
    check_distribution_compatibility,
    distribution_to_json,
    json_to_distribution,
)
from optuna.exceptions import UpdateFinishedTrialError
from optuna.trial import FrozenTrial, TrialState
from sqlalchemy import Connection, bindparam, select

from simho_storage.batched.study_methods import StudyMethods, name_of
from simho_storage.batched.trial_cache import TrialCache, read_trials
from simho_storage.database import Database
from simho_storage.optuna import rows as optuna_rows
from simho_storage.optuna.tables import params, trials
from simho_storage.payloads import to_json
from simho_storage.records import TrialChange

FLUSH_SECONDS = 0.25

_in_study = trials.c.study_id == bindparam("study")
STUDY_OF = select(trials.c.study_id).where(trials.c.trial_id == bindparam("trial"))
DISTRIBUTION_OF = (
    select(params.c.distribution_json)
    .join_from(params, trials, params.c.trial_id == trials.c.trial_id)
    .where(_in_study, params.c.param_name == bindparam("name"))
    .limit(1)
)


class BatchedStorage(StudyMethods):
    """Takes the place of `optuna.storages.RDBStorage`; either reads what the other wrote.

    What a running trial sets is written when it ends, or a quarter of a second later.
    """

    def __init__(self, url: str | Database) -> None:
        super().__init__(Database(url) if isinstance(url, str) else url)
        self._lock = threading.RLock()
        self._caches: dict[int, TrialCache] = {}
        self._own: dict[int, int] = {}
        """The study of each trial that this process runs."""
        self._unwritten: dict[int, list[TrialChange]] = {}
        self._distributions: dict[tuple[int, str], BaseDistribution] = {}
        self._timer: threading.Timer | None = None

    def __reduce__(self) -> tuple[type, tuple[Database]]:
        self.flush()
        return type(self), (self._database,)

    def flush(self) -> None:
        def work(connection: Connection) -> None:
            for trial_id, changes in self._unwritten.items():
                optuna_rows.add_details(connection, trial_id, TrialChange.merged(changes))

        with self._lock:
            self._timer = None
            if self._unwritten:
                self._database.transact(work, write=True)
                self._unwritten.clear()

    def delete_study(self, study_id: int) -> None:
        with self._lock:
            self.flush()
            super().delete_study(study_id)
            self._caches.pop(study_id, None)
            self._own = {trial: study for trial, study in self._own.items() if study != study_id}
            self._distributions.clear()

    def create_new_trial(self, study_id: int, template_trial: FrozenTrial | None = None) -> int:
        trial = copy.deepcopy(template_trial) or FrozenTrial(
            -1, TrialState.RUNNING, None, datetime.now(), None, {}, {}, {}, {}, {}, -1
        )
        details, state = _details(trial), trial.state.name

        def work(connection: Connection) -> None:
            name_of(connection, study_id, lock=True)
            trial.number = optuna_rows.next_number(connection, study_id)
            start, end = map(_seconds, (trial.datetime_start, trial.datetime_complete))
            key = optuna_rows.insert_trial(connection, study_id, trial.number, state, start)
            if end is not None:
                optuna_rows.change_state(connection, key, state, state, datetime_complete=end)
            optuna_rows.add_details(connection, key, details)
            trial._trial_id = key

        with self._lock:
            for name, distribution in trial.distributions.items():
                self._check_distribution(study_id, name, distribution)
            self._database.transact(work, write=True)
            if template_trial is None:
                self._cache(study_id).put(trial)
                self._own[trial._trial_id] = study_id
            return trial._trial_id

    def set_trial_param(
        self,
        trial_id: int,
        param_name: str,
        param_value_internal: float,
        distribution: BaseDistribution,
    ) -> None:
        stored = float(param_value_internal), distribution_to_json(distribution)
        with self._lock:
            study_id, trial = self._updatable(trial_id)
            self._check_distribution(study_id, param_name, distribution)
            value = distribution.to_external_repr(param_value_internal)
            trial.params = trial.params | {param_name: value}
            trial.distributions = trial.distributions | {param_name: distribution}
            self._change(trial, TrialChange(params={param_name: stored}))

    def set_trial_intermediate_value(
        self, trial_id: int, step: int, intermediate_value: float
    ) -> None:
        with self._lock:
            _, trial = self._updatable(trial_id)
            trial.intermediate_values = trial.intermediate_values | {step: intermediate_value}
            self._change(trial, TrialChange(reports=[(step, intermediate_value)]))

    def set_trial_user_attr(self, trial_id: int, key: str, value: Any) -> None:
        entry = {key: json.loads(to_json(value))}
        with self._lock:
            _, trial = self._updatable(trial_id)
            trial.user_attrs = trial.user_attrs | entry
            self._change(trial, TrialChange(attributes=entry))

    def set_trial_system_attr(self, trial_id: int, key: str, value: Any) -> None:
        entry = {key: json.loads(to_json(value))}
        with self._lock:
            _, trial = self._updatable(trial_id)
            trial.system_attrs = trial.system_attrs | entry
            self._change(trial, TrialChange(system=entry))

    def set_trial_state_values(
        self, trial_id: int, state: TrialState, values: Sequence[float] | None = None
    ) -> bool:
        with self._lock:
            study_id, trial = self._updatable(trial_id)
            if state == TrialState.RUNNING and trial.state != TrialState.WAITING:
                return False
            details = TrialChange.merged(
                [*self._unwritten.get(trial_id, ()), TrialChange(values=values or ())]
            )
            column = "datetime_complete" if state.is_finished() else "datetime_start"
            now, before = datetime.now(), trial.state.name

            def work(connection: Connection) -> bool:
                when = {column: now.timestamp()}
                moved = optuna_rows.change_state(connection, trial_id, before, state.name, **when)
                if moved:
                    optuna_rows.add_details(connection, trial_id, details)
                return moved

            moved = self._database.transact(work, write=True)
            was_own = self._own.pop(trial_id, None) is not None
            if not moved:
                if state == TrialState.RUNNING:  # another worker has taken it from the queue
                    return False
                raise UpdateFinishedTrialError(f"Trial#{trial.number} was finished elsewhere.")
            self._unwritten.pop(trial_id, None)
            trial.state, trial.values = state, list(values) if values else trial.values
            setattr(trial, column, now)
            if was_own or state == TrialState.RUNNING:
                self._cache(study_id).put(trial)
            if state == TrialState.RUNNING:
                self._own[trial_id] = study_id
            return True

    def get_trial(self, trial_id: int) -> FrozenTrial:
        with self._lock:
            return self._find(trial_id)[1]

    def get_all_trials(
        self, study_id: int, deepcopy: bool = True, states: Container[TrialState] | None = None
    ) -> list[FrozenTrial]:
        def work(connection: Connection) -> None:
            cache.refresh(connection, self._own)
            if not cache.trials:
                name_of(connection, study_id)

        with self._lock:
            cache = self._cache(study_id)
            self._database.transact(work, write=False)
            found = [trial for trial in cache.ordered() if states is None or trial.state in states]
        return copy.deepcopy(found) if deepcopy else found

    def get_trial_id_from_study_id_trial_number(self, study_id: int, trial_number: int) -> int:
        query = select(trials.c.trial_id).filter_by(study_id=study_id, number=trial_number)
        trial_id = self._database.transact(lambda connection: connection.scalar(query), False)
        if trial_id is None:
            raise KeyError(f"the study with the id {study_id} has no trial {trial_number}")
        return int(trial_id)

    def _cache(self, study_id: int) -> TrialCache:
        return self._caches.setdefault(study_id, TrialCache(study_id))

    def _find(self, trial_id: int) -> tuple[int, FrozenTrial]:
        """A trial with the id of its study."""
        if (study_id := self._own.get(trial_id)) is not None:
            if trial := self._cache(study_id).trials.get(trial_id):
                return study_id, trial
            del self._own[trial_id]
        for study_id, cache in self._caches.items():
            if (trial := cache.trials.get(trial_id)) and trial.state.is_finished():
                return study_id, trial

        def work(connection: Connection) -> tuple[int, FrozenTrial]:
            for trial in read_trials(connection, [trial_id]):
                return connection.execute(STUDY_OF, {"trial": trial_id}).scalar_one(), trial
            raise KeyError(f"no trial has the id {trial_id}")

        return self._database.transact(work, write=False)

    def _updatable(self, trial_id: int) -> tuple[int, FrozenTrial]:
        """A copy, since trials that were handed out must not change."""
        study_id, trial = self._find(trial_id)
        self.check_trial_is_updatable(trial_id, trial.state)
        return study_id, copy.copy(trial)

    def _change(self, trial: FrozenTrial, change: TrialChange) -> None:
        trial_id = trial._trial_id
        self._unwritten.setdefault(trial_id, []).append(change)
        if trial_id not in self._own:
            self.flush()
            return
        self._cache(self._own[trial_id]).put(trial)
        if self._timer is None:  # not a daemon, so Python waits for it before it exits
            self._timer = threading.Timer(FLUSH_SECONDS, self.flush)
            self._timer.daemon = False
            self._timer.start()

    def _check_distribution(self, study_id: int, name: str, distribution: BaseDistribution) -> None:
        if (study_id, name) not in self._distributions:
            key = {"study": study_id, "name": name}
            text = self._database.transact(lambda c: c.scalar(DISTRIBUTION_OF, key), write=False)
            self._distributions[study_id, name] = (
                json_to_distribution(text) if text else distribution
            )
        check_distribution_compatibility(self._distributions[study_id, name], distribution)


def _details(trial: FrozenTrial) -> TrialChange:
    stored = {
        name: (
            float(distribution.to_internal_repr(trial.params[name])),
            distribution_to_json(distribution),
        )
        for name, distribution in trial.distributions.items()
    }
    reports = list(trial.intermediate_values.items())
    return TrialChange(stored, trial.user_attrs, reports, trial.values or (), trial.system_attrs)


def _seconds(moment: datetime | None) -> float | None:
    return moment.timestamp() if moment else None
