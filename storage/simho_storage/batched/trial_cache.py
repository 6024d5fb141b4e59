"""Reading Optuna's trials, each finished one only once."""

import json
from collections.abc import Container, Iterator, Sequence
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

from optuna.distributions import json_to_distribution
from optuna.trial import FrozenTrial, TrialState
from sqlalchemy import Connection, Row, Table, bindparam, literal_column, select

from simho_storage.optuna import tables
from simho_storage.optuna.rows import NOT_FINITE
from simho_storage.optuna.tables import trials

MAX_IDS = 500

_of_study = trials.select().where(trials.c.study_id == bindparam("study"))
READ_FROM = _of_study.where(trials.c.trial_id >= bindparam("first"))
READ_SOME = trials.select().where(trials.c.trial_id.in_(bindparam("ids", expanding=True)))
_distribution = lru_cache(maxsize=4096)(json_to_distribution)


class TrialCache:
    """Of one study. Trials are created under a lock, so their ids appear in order."""

    def __init__(self, study_id: int) -> None:
        self.trials: dict[int, FrozenTrial] = {}
        """By id."""
        self._study_id = study_id
        self._unfinished: set[int] = set()
        self._last: Row[Any] | None = None
        self._ordered: list[FrozenTrial] | None = []

    def put(self, trial: FrozenTrial) -> None:
        self.trials[trial._trial_id], self._ordered = trial, None
        note = self._unfinished.discard if trial.state.is_finished() else self._unfinished.add
        note(trial._trial_id)

    def ordered(self) -> list[FrozenTrial]:
        if self._ordered is None:
            self._ordered = sorted(self.trials.values(), key=lambda trial: trial.number)
        return self._ordered

    def refresh(self, connection: Connection, own: Container[int]) -> None:
        """The cache is ahead of the database for the trials that this process runs."""
        first = self._last.trial_id if self._last else 0
        rows = sorted(connection.execute(READ_FROM, {"study": self._study_id, "first": first}))
        if self._last and not (rows and _same_trial(rows[0], self._last)):
            self.trials, self._unfinished = {}, set()  # deleted, and SQLite uses its ids again
            self._last, self._ordered = None, None
            self.refresh(connection, own)
            return
        ids = [row.trial_id for row in rows if row.trial_id not in self.trials]
        ids += [trial_id for trial_id in self._unfinished if trial_id not in own]
        for trial in read_trials(connection, ids):
            self.put(trial)
        self._last = rows[-1] if rows else None


def read_trials(connection: Connection, ids: Sequence[int]) -> Iterator[FrozenTrial]:
    for start in range(0, len(ids), MAX_IDS):
        some = {"ids": ids[start : start + MAX_IDS]}
        found = {row.trial_id: _bare(row) for row in connection.execute(READ_SOME, some)}
        for trial_id, name, value, text in connection.execute(_details(tables.params), some):
            distribution = found[trial_id].distributions[name] = _distribution(text)
            found[trial_id].params[name] = distribution.to_external_repr(value)
        for trial_id, key, text in connection.execute(_details(tables.attributes), some):
            found[trial_id].user_attrs[key] = json.loads(text)
        for trial_id, key, text in connection.execute(_details(tables.system), some):
            found[trial_id].system_attrs[key] = json.loads(text)
        for trial_id, step, value, kind in connection.execute(_details(tables.reports), some):
            found[trial_id].intermediate_values[step] = NOT_FINITE.get(kind, value)
        for trial_id, _, value, kind in connection.execute(_details(tables.values), some):
            trial = found[trial_id]
            trial.values = [*(trial.values or ()), NOT_FINITE.get(kind, value)]
        yield from found.values()


@lru_cache
def _details(table: Table) -> Any:
    """Parameters come in the order in which they were suggested."""
    order = literal_column("param_id") if table is tables.params else table.c[1]
    its_rows = table.c.trial_id.in_(bindparam("ids", expanding=True))
    return select(table).where(its_rows).order_by(order)


def _bare(row: Row[Any]) -> FrozenTrial:
    start, end = _local(row.datetime_start), _local(row.datetime_complete)
    state = TrialState[row.state]
    return FrozenTrial(row.number, state, None, start, end, {}, {}, {}, {}, {}, row.trial_id)


def _same_trial(now: Row[Any], before: Row[Any]) -> bool:
    started = before.datetime_start in (None, now.datetime_start)
    return started and (now.trial_id, now.number) == (before.trial_id, before.number)


def _local(stored: datetime | None) -> datetime | None:
    return stored and stored.replace(tzinfo=UTC).astimezone().replace(tzinfo=None)
