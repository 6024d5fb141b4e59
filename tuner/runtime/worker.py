"""A worker: ask the dispatcher, execute, tell it."""

import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial

from simho_storage.errors import StorageError
from simho_storage.study import Study
from tuner.core.protocols import Goal
from tuner.core.results import StudyResult
from tuner.runtime.deadline import Deadline
from tuner.runtime.dispatcher import Dispatcher
from tuner.runtime.evaluations import EvaluationLog
from tuner.runtime.execution import Execution, Watch
from tuner.runtime.interrupts import Interrupts
from tuner.runtime.isolation import contained
from tuner.runtime.journal import Journal
from tuner.runtime.pace import Pace
from tuner.runtime.runs import Runs
from tuner.runtime.tickets import Ticket

FIRST_PAUSE, MAX_PAUSE, PAUSE_GROWTH = 0.004, 0.25, 1.2


class Worker:
    def __init__(
        self, journal: Journal, goal: Goal[StudyResult], watch: Watch = lambda *_: None
    ) -> None:
        self._journal, self._logs = journal, goal.command == "solve"
        self._watch = partial(watch, journal.history)
        self._interrupts = Interrupts()
        self._deadline = Deadline(goal.budget.seconds, lambda: journal.study.seconds)
        self._dispatcher = Dispatcher(journal, goal, self._interrupts.breakable)
        self._runs = Runs(goal, journal.history)
        pace = partial(Pace, goal.scope.info.parallel, goal.budget.units, journal.study.durable)
        self._paces: defaultdict[str, Pace] = defaultdict(pace)

    @property
    def reason(self) -> str | None:
        return self._dispatcher.reason

    def work(self) -> None:
        """Until the study is done. Raises KeyboardInterrupt after settling what was running."""
        dispatcher, pause = self._dispatcher, FIRST_PAUSE
        with self._interrupts, contained(), _leased(self._journal.study), self._deadline:
            while not dispatcher.done:
                if self._interrupts.received:
                    raise KeyboardInterrupt
                self._watch(None)
                if ticket := dispatcher.ask(at_risk=lambda name: self._paces[name].allowance):
                    self._execute(ticket)
                    pause = FIRST_PAUSE
                elif not dispatcher.done:
                    time.sleep(pause)
                    pause = min(PAUSE_GROWTH * pause, MAX_PAUSE)
                    self._journal.refresh()
            self._journal.mend()
        self._journal.sync()

    def _execute(self, ticket: Ticket) -> None:
        pace = self._paces[self._dispatcher.attempt(ticket).heuristic]
        log = EvaluationLog(self._journal.history) if self._logs else None
        Execution(
            ticket,
            self._dispatcher,
            self._runs,
            pace,
            self._interrupts,
            self._deadline,
            log,
            self._watch,
        ).carry_out()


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
