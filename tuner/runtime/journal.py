"""Keeps a history and the stored study in step."""

from collections.abc import Callable, Mapping
from typing import Any

from simho_storage.records import Limit, Record, Trial, Update
from simho_storage.study import Study
from tuner.core.attempt import Attempt
from tuner.core.history import History
from tuner.core.scope import Budget, Scope
from tuner.runtime.trials import TrialMirror

RECORD_FIELDS = ("number", "trial", "state", "slot", "granted", "spent", "started", "ended")
BLANK = Attempt(stage="", heuristic="", params={})
DEFAULTS = {name: value for name, value in vars(BLANK).items() if name not in RECORD_FIELDS}


class Journal:
    def __init__(self, study: Study, scope: Scope, maximize: bool = False) -> None:
        self.study = study
        self.history = History(scope, study.payload, lambda: study.seconds)
        self._mirror = TrialMirror(scope, maximize) if study.durable else None
        self._maximize, self._reported = maximize, 0

    def sibling(self) -> Callable[[], "Journal"]:
        """Opens another worker's journal of the same study, in any process."""
        study, scope, maximize = self.study, self.history.scope, self._maximize
        backend, lease_seconds = study.backend, study.lease_seconds
        return lambda: Journal(Study(backend, lease_seconds), scope, maximize)

    def refresh(self) -> History:
        self.study.refresh()
        return self.sync()

    def sync(self) -> History:
        """Take over what the study's last transaction saw."""
        self._take_over()
        return self.history

    def has_news(self, stage: str) -> bool:
        """Whether an attempt of this stage has changed, or is about to."""
        self.study.refresh(wait_for_writers=True)
        return stage in self._take_over()

    def mend(self) -> None:
        """optuna-dashboard renames a study by copying it, and misses what workers add meanwhile."""
        if mirror := self._mirror:
            self.study.mend_trials(lambda record: mirror.whole(_attempt(record)))

    def claim(
        self, attempt: Attempt, counted: bool, budget: Budget, at_risk: int, points: Any = None
    ) -> Attempt | None:
        """Reserve its units. None if another worker has taken its slot or the budget."""
        update = Update(
            _data(attempt),
            at_risk=at_risk,
            trial=self._mirror.opening(attempt) if self._mirror and counted else Trial(),
            payloads={} if points is None else {"points": list(points)},
        )
        wanted = attempt.until - attempt.evaluations
        record = self.study.claim(wanted, attempt.slot, counted, Limit(*budget), update)
        self._reported = 0
        self.sync()
        return self.history.attempts[record.number] if record else None

    def save(self, attempt: Attempt, payloads: Mapping[str, Any], at_risk: int = 0) -> bool:
        """Record its progress or its end. False if it was given up on as lost."""
        trial = Trial()
        if self._mirror and attempt.trial is not None:
            trial = self._mirror.news(attempt, self._reported)
        update = Update(_data(attempt), attempt.state, attempt.spent, at_risk, trial, payloads)
        kept = self.study.save(attempt.number, update)
        self._reported = len(attempt.curve)
        self.sync()
        return kept

    def _take_over(self) -> set[str]:
        """Returns the stages that have news."""
        study, history, stages = self.study, self.history, set()
        records, ledger = study.changes()
        records.reverse()
        while records:  # each is freed at once, which halves the peak memory of a large study
            history.put(attempt := _attempt(records.pop()))
            stages.add(attempt.stage)
        history.counted, history.spent = ledger.attempts, ledger.spent
        history.reserved, history.seconds, history.seat = ledger.reserved, study.seconds, study.seat
        return stages


def _data(attempt: Attempt) -> dict[str, Any]:
    """Every worker reads every record, so fields at their defaults are left out."""
    fields = vars(attempt)
    return {name: fields[name] for name, default in DEFAULTS.items() if fields[name] != default}


def _attempt(record: Record) -> Attempt:
    return BLANK.changed(**{name: getattr(record, name) for name in RECORD_FIELDS}, **record.data)
