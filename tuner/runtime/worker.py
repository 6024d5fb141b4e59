"""The one loop: choose an alternative, execute it, record what it found."""

import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from simho_metaheuristics.core.threads import one_thread
from simho_storage.errors import StorageError
from simho_storage.study import Study
from tuner.core.attempt import Attempt
from tuner.core.draft import UNLIMITED, Points
from tuner.core.history import History
from tuner.core.protocols import Exhausted, Goal, NothingSucceededError, Stage
from tuner.core.scope import Budget
from tuner.runtime.execution import Execution, Watch
from tuner.runtime.interrupts import Interrupts
from tuner.runtime.journal import Journal
from tuner.runtime.pace import Pace
from tuner.runtime.runs import Runs, planned, retry_of

MAX_LOSSES = 3
MAX_FIRST_FAILURES = 5
MAX_IDLE_ATTEMPTS = 100
FIRST_PAUSE, MAX_PAUSE, PAUSE_GROWTH = 0.004, 0.25, 1.2


class Worker:
    def __init__(self, journal: Journal, goal: Goal, watch: Watch = lambda *_: None) -> None:
        self.reason: str | None = None
        """Why the search ended with budget left, if it did."""
        self._journal, self._goal, self._watch = journal, goal, watch
        self._history = journal.history
        self._runs = Runs(goal, journal)
        width = getattr(goal.scope.problem, "parallel", 1)
        self._paces: defaultdict[str, Pace] = defaultdict(lambda: Pace(width, goal.budget.units))
        self._interrupts = Interrupts()
        self._failures = self._idle_attempts = 0

    def work(self) -> None:
        """Until the study is done. Raises KeyboardInterrupt after settling what was running."""
        with self._interrupts, _leased(self._journal.study):
            for index, stage in enumerate(self._goal.stages(self._journal.sync())):
                reason = self._work_through(stage)
                self.reason = self.reason if index else reason
            self._journal.mend()
        self._journal.sync()

    def _work_through(self, stage: Stage) -> str | None:
        pause = FIRST_PAUSE
        while not self._interrupts.received:
            self._watch(self._history, None)
            try:
                if _has_room(self._history, stage.budget) and self._attempt_one(stage):
                    pause = FIRST_PAUSE
                    continue
                reason = None
            except Exhausted as exhausted:
                reason = str(exhausted)
            if any(attempt.stage == stage.name for attempt in self._history.running.values()):
                # A running attempt may yet give back units, or be lost and need a retry.
                time.sleep(pause)
                pause = min(PAUSE_GROWTH * pause, MAX_PAUSE)
                self._journal.refresh()
            elif not self._journal.has_news(stage.name):  # all plan the next from the same history
                return reason
        raise KeyboardInterrupt

    def _attempt_one(self, stage: Stage) -> bool:
        """False if the strategy waits."""
        history = self._history
        if history.conclusion or self._idle_attempts >= MAX_IDLE_ATTEMPTS:
            raise Exhausted(history.conclusion or "the heuristics have nothing more to evaluate")
        for ended in history.awaiting_retry.values():
            if ended.stage == stage.name and ended.slot not in history.slots:
                self._execute(retry_of(ended), ended.trial is not None, stage)
                return True
        rng = history.scope.rng("decision", len(history.attempts), history.seat)
        with self._interrupts.breakable(), one_thread():
            draft = stage.strategy.select(history, rng)
        if draft is None:
            return False
        draft = self._goal.complete(draft, history)
        assert draft.slot not in history.slots, f"a selector chose the held slot {draft.slot}"
        points = draft.init.solutions if isinstance(draft.init, Points) else None
        self._execute(planned(draft, stage.name, history), draft.counted, stage, points)
        return True

    def _execute(self, plan: Attempt, counted: bool, stage: Stage, points: object = None) -> None:
        journal, pace = self._journal, self._paces[plan.heuristic]
        allowed = pace.allowance if journal.study.durable else UNLIMITED
        attempt = journal.claim(plan, counted, stage.budget, allowed, points)
        if attempt is None:
            return
        if attempt.losses >= MAX_LOSSES:
            error = f"its worker died {attempt.losses} times"
            journal.save(attempt.changed(state="failed", error=error), {})
        else:
            parts = self._goal, journal, self._runs, pace, self._interrupts, self._watch
            Execution(attempt, stage, *parts, allowed).carry_out()
        ended = self._history.attempts[attempt.number]
        self._idle_attempts = 0 if ended.spent else self._idle_attempts + 1
        self._failures += ended.state == "failed"
        if self._failures >= MAX_FIRST_FAILURES and not (
            self._history.successes or self._history.best
        ):
            raise NothingSucceededError.of(self._history)


def _has_room(history: History, budget: Budget) -> bool:
    used = history.counted, history.spent + history.reserved, history.seconds
    return all(limit is None or value < limit for value, limit in zip(used, budget, strict=True))


@contextmanager
def _leased(study: Study) -> Iterator[None]:
    """Join the study, and keep the lease from a thread while the work goes on."""
    done = threading.Event()

    def keep_lease() -> None:
        while not done.wait(study.lease_seconds / 6):
            with suppress(StorageError):  # the worker's own next transaction reports it
                study.renew()

    study.renew()
    heartbeat = threading.Thread(target=keep_lease, daemon=True)
    if study.durable:
        heartbeat.start()
    try:
        yield
    finally:
        done.set()
        if study.durable:
            heartbeat.join()
        with suppress(StorageError):  # then the lease expires by itself
            study.leave()
