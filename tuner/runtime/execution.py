"""Carrying out a ticket's attempt in this process, slice by slice."""

import time
import traceback
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Literal

from simho_metaheuristics.core.errors import InputError
from simho_metaheuristics.core.protocols import Progress, Run
from simho_storage.errors import StorageError
from tuner.core.attempt import Attempt
from tuner.core.history import History
from tuner.runtime.deadline import Deadline, Overdue
from tuner.runtime.dispatcher import Dispatcher
from tuner.runtime.evaluations import EvaluationLog
from tuner.runtime.interrupts import Interrupts
from tuner.runtime.pace import SLICE_SECONDS, Pace
from tuner.runtime.runs import Runs
from tuner.runtime.tickets import Breach, Outcome, Ticket, rows_of

Watch = Callable[[History, Attempt | None], None]
"""Called often, with the attempt that this worker is running."""

MAX_ERROR = 8000
HANG_FACTOR = 10
"""A step that the deadline ends has hung if it took so many times as long as any other."""


class _Lost(Exception):
    """Other workers have given up on the attempt."""


@dataclass
class Execution:
    ticket: Ticket
    dispatcher: Dispatcher
    runs: Runs
    pace: Pace
    interrupts: Interrupts
    deadline: Deadline
    log: EvaluationLog | None
    watch: Callable[[Attempt], None]

    def carry_out(self) -> None:
        self._run: Run | None = None
        self._began = self._saved_at = self._sliced_at = time.monotonic()
        self._allowed, self._asked = self.pace.allowance, 0
        try:
            with self.interrupts.breakable():
                self._run = run = self.runs.open(self._attempt)
            if self.log:
                run.watch(self.log.add)
            progress = self._work(run)
        except _Lost:
            return
        except StorageError:
            raise
        except Overdue:
            self._give_up()
            return
        except (KeyboardInterrupt, InputError):
            self._break_off("interrupted")
            raise
        except (Exception, SystemExit):
            self._break_off("failed", traceback.format_exc()[-MAX_ERROR:])
            return
        attempt = self._attempt
        breach = Breach("interrupted") if attempt.state == "running" else None
        if resumable := breach is not None or attempt.pausable:
            self.runs.pause(attempt, run)
        self.dispatcher.tell(self.ticket, self._outcome(run, progress, resumable), breach)

    @property
    def _attempt(self) -> Attempt:
        return self.dispatcher.attempt(self.ticket)

    def _work(self, run: Run) -> Progress:
        """Until the dispatcher has had enough, or a signal has come."""
        while True:
            progress = self._slice(run)
            going = self.dispatcher.report(self.ticket, progress, rows_of(run))
            if not going or self.interrupts.received:
                return progress
            stale = time.monotonic() - self._saved_at > self.pace.save_interval
            if self.pace.saves and (stale or self._attempt.spent >= self._allowed):
                self._save(run, progress)
            self.watch(self._attempt)

    def _slice(self, run: Run) -> Progress:
        attempt, pace, began = self._attempt, self.pace, time.monotonic()
        left = SLICE_SECONDS if attempt.seconds is None else self._began + attempt.seconds - began
        wanted = self.dispatcher.until_report(self.ticket)
        units = min(pace.slice(wanted, left), attempt.granted - attempt.spent)
        self._sliced_at = began
        if pace.width == 1:
            units = min(units, self._allowed - attempt.spent)
        else:  # parts of two batches would take two steps
            with self.interrupts.breakable(), self._timely():
                units = min(units, run.ready() or 1)
        if attempt.spent + units > self._allowed:
            self._allowed = attempt.spent + units
            if not self.dispatcher.save(self.ticket, None, at_risk=units):
                raise _Lost
        with self.interrupts.breakable(), self._timely():
            self._asked = units
            progress = run.advance(units)
            self._asked = 0
        pace.observe(progress.evaluations - attempt.evaluations, time.monotonic() - began)
        if self.log:
            self.log.seconds = pace.step_seconds
        return progress

    def _save(self, run: Run, progress: Progress) -> None:
        began, cpu, allowance = time.monotonic(), time.thread_time(), self.pace.allowance
        if not self.dispatcher.save(self.ticket, self._outcome(run, progress, True), allowance):
            raise _Lost
        self._saved_at, self._allowed = time.monotonic(), self._attempt.spent + allowance
        self.pace.observe_save(self._saved_at - began, time.thread_time() - cpu)

    def _timely(self) -> AbstractContextManager[None]:
        """A stage without a limit of seconds only closes the study."""
        return nullcontext() if self.ticket.deadline is None else self.deadline.enforced()

    def _give_up(self) -> None:
        """A step that was only slow is tried again if the study is extended, but not a hang."""
        seconds = time.monotonic() - self._sliced_at
        longest = max(self.dispatcher.longest_step, self.pace.step_seconds)
        if 0 < HANG_FACTOR * longest < seconds:
            self._break_off("failed", f"no result after {seconds:.3g} s, at the end of the budget")
        else:
            self._break_off("interrupted")

    def _break_off(self, state: Literal["failed", "interrupted"], error: str | None = None) -> None:
        """The run stopped in the middle of a step, which is paid for."""
        run, before, outcome = self._run, self._attempt, Outcome()
        units = int(state == "failed")
        if run is not None:
            progress = run.advance(0)
            finished = progress.evaluations - before.evaluations
            begun = self._asked if self.pace.width > 1 else min(finished + 1, self._asked)
            units = max(units, finished, begun)
            valid = state == "interrupted" and run.breakable and progress.evaluations < before.until
            outcome = self._outcome(run, progress, valid)
        self.dispatcher.tell(self.ticket, outcome, Breach(state, units, error))

    def _outcome(self, run: Run, progress: Progress, resumable: bool) -> Outcome:
        return Outcome.of(run, progress, resumable, self.log.take() if self.log else None)
