"""Several workers on this machine. They share nothing but the stored study."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from multiprocessing.connection import wait

from simho_storage.errors import StorageError
from tuner.core.protocols import Goal, NothingSucceededError
from tuner.core.results import StudyResult
from tuner.runtime.dispatcher import MAX_FIRST_FAILURES, MAX_LOSSES
from tuner.runtime.execution import Watch
from tuner.runtime.interrupts import Interrupts
from tuner.runtime.journal import Journal
from tuner.runtime.processes import Child
from tuner.runtime.worker import Worker

POLL_SECONDS = 0.2


class Pool:
    """Works like one `Worker`. This process only watches, and replaces the workers that die."""

    def __init__(self, journal: Journal, goal: Goal[StudyResult], watch: Watch, size: int) -> None:
        self.reason: str | None = None
        self._journal, self._watch, self._size = journal, watch, size
        self._task = partial(_work, journal.sibling(), goal)
        self._children: list[Child] = []
        self._interrupts = Interrupts()
        self._error: BaseException | None = None
        self._done = False
        self._deaths, self._progress = 0, (0, 0)

    def work(self) -> None:
        with self._interrupts:
            try:
                self._start(self._size)
                while self._children and not (self._interrupts.received or self._error):
                    wait([child.pipe for child in self._children], POLL_SECONDS)
                    self._watch(self._journal.refresh(), None)
                    self._replace(self._collect())
            finally:
                self._stop()
        self._journal.sync()
        if self._error:
            raise self._error
        if self._interrupts.received or not self._done:
            raise KeyboardInterrupt

    def _start(self, count: int) -> None:
        self._journal.study.backend.disconnect()
        for _ in range(count):
            self._children.append(Child(self._task, self._size))

    def _collect(self) -> list[Child]:
        """Take leave of the workers that have ended. Returns those that died."""
        died = []
        for child in [child for child in self._children if child.ended]:
            self._children.remove(child)
            if (outcome := child.outcome()) is None:
                died.append(child)
            elif outcome.error is None:
                self._done, self.reason = True, self.reason or outcome.value
            elif not isinstance(outcome.error, KeyboardInterrupt):
                self._error = self._error or outcome.error
        return died

    def _replace(self, died: list[Child]) -> None:
        if not died or self._interrupts.received or self._error:
            return
        history = self._journal.history
        progress = history.successes, history.best.evaluations if history.best else 0
        self._deaths = len(died) + (self._deaths if progress == self._progress else 0)
        self._progress = progress
        if self._deaths < MAX_LOSSES * max(MAX_FIRST_FAILURES, 2 * self._size):
            self._start(len(died))
        else:
            self._error = NothingSucceededError(
                f"workers died {self._deaths} times with no result in between, "
                f"the last with exit status {died[-1].process.exitcode}"
            )

    def _stop(self) -> None:
        for child in self._children:
            child.stop()
        try:
            while self._children:
                wait([child.pipe for child in self._children], POLL_SECONDS)
                self._collect()
        finally:
            for child in self._children:  # the user will not wait
                child.kill()
            with suppress(StorageError):
                self._journal.study.leave()  # which settles what killed workers left running


def _work(open_journal: Callable[[], Journal], goal: Goal[StudyResult]) -> str | None:
    worker = Worker(open_journal(), goal)
    worker.work()
    return worker.reason
