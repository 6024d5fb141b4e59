"""Keeps a history and the stored study in step."""

from collections.abc import Callable, Mapping
from typing import Any

from simho_metaheuristics.core.protocols import Findings
from simho_storage.records import Limit, Record, TrialChange, Update
from simho_storage.study import Study
from tuner.core.attempt import Attempt
from tuner.core.history import History
from tuner.core.rows import Block, RunRow, brief
from tuner.core.scope import Budget, Scope
from tuner.runtime.claims import Claim
from tuner.runtime.trials import TrialMirror

RECORD_FIELDS = ("number", "trial", "state", "slot", "granted", "spent", "started", "ended")
BLANK = Attempt(stage="", heuristic="", params={})
DEFAULTS = {name: value for name, value in vars(BLANK).items() if name not in RECORD_FIELDS}


class Journal:
    def __init__(
        self, study: Study, scope: Scope, record_inputs: Callable[[Study], None] | None = None
    ) -> None:
        self.study, self.history = study, History(scope, study)
        self._record_inputs = record_inputs
        self._mirror = TrialMirror(scope) if study.durable else None

    def sibling(self) -> Callable[[], "Journal"]:
        """Opens another worker's journal of the same study, in any process."""
        study, scope, record_inputs = self.study, self.history.scope, self._record_inputs
        backend, lease_seconds = study.backend, study.lease_seconds
        return lambda: Journal(Study(backend, lease_seconds), scope, record_inputs)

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

    def check_parameters(self) -> None:
        if self._mirror:
            self.study.backend.check_parameters(self._mirror.parameters())

    def mend(self) -> None:
        """optuna-dashboard renames a study by copying it, and misses what workers add meanwhile."""
        if mirror := self._mirror:
            self.study.mend_trials(lambda record: mirror.whole(_attempt(record)))

    def claim(
        self, claim: Claim, budget: Budget, at_risk: int, lease: float | None
    ) -> Attempt | None:
        """Reserve its units. None if another worker has taken its slot or the budget."""
        attempt, counted, points = claim
        update = Update(
            _data(attempt),
            at_risk=at_risk,
            trial=self._mirror.opening(attempt) if self._mirror and counted else TrialChange(),
            payloads={} if points is None else {"points": list(points)},
        )
        wanted = attempt.until - attempt.evaluations
        limit, enqueued = Limit(*budget), attempt.enqueued if attempt.retries is None else None
        record = self.study.claim(wanted, attempt.slot, counted, limit, update, lease, enqueued)
        self.sync()
        return self.history.attempts[record.number] if record else None

    def save(
        self,
        attempt: Attempt,
        payloads: Mapping[str, Any],
        at_risk: int = 0,
        rows: Block | None = None,
    ) -> bool:
        """Record its progress or its end. False if it was given up on as lost."""
        trial, stored = TrialChange(), self.history.attempts[attempt.number]
        if self._record_inputs and attempt.spent > stored.spent:
            self._record_inputs(self.study)
        if self._mirror and attempt.trial is not None:
            trial = self._mirror.news(attempt, len(stored.curve) if stored.spent else 0)
        figures = attempt.state, attempt.spent, at_risk
        update = Update(_data(attempt), *figures, trial, payloads, rows or None)
        kept = self.study.save(attempt.number, update)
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
    data = {name: fields[name] for name, default in DEFAULTS.items() if fields[name] != default}
    if "findings" in data:
        data["findings"] = brief(attempt.findings)
    if "runs" in data:
        data["runs"] = list(map(brief, attempt.runs))
    return data


def _attempt(record: Record) -> Attempt:
    stored = vars(record)
    fields = {name: stored[name] for name in RECORD_FIELDS} | dict(record.data)
    if "findings" in fields:
        fields["findings"] = Findings(**fields["findings"])
    if "runs" in fields:
        fields["runs"] = [RunRow(**run) for run in fields["runs"]]
    return BLANK.changed(**fields)
