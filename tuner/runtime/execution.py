"""Carrying out one claimed attempt, slice by slice."""

import math
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from simho_metaheuristics.core.errors import InputError
from simho_metaheuristics.core.protocols import Progress, Run, details_of
from simho_storage.errors import StorageError
from tuner.core.attempt import Attempt, State
from tuner.core.history import History
from tuner.core.milestones import next_milestone
from tuner.core.protocols import Goal, Stage
from tuner.runtime.interrupts import Interrupts
from tuner.runtime.journal import Journal
from tuner.runtime.pace import SLICE_SECONDS, Pace
from tuner.runtime.runs import Runs

Watch = Callable[[History, Attempt | None], None]
"""Called often, with the attempt that this worker is running."""

MAX_ERROR = 8000


@dataclass
class Execution:
    attempt: Attempt
    stage: Stage
    goal: Goal
    journal: Journal
    runs: Runs
    pace: Pace
    interrupts: Interrupts
    watch: Watch
    allowed: int
    """How much the attempt may have spent before it must save."""

    def carry_out(self) -> None:
        self._run: Run | None = None
        self._began = self._saved_at = time.monotonic()
        self._spent_before, self._asked = self.journal.history.spent, 0
        try:
            with self.interrupts.breakable():
                self._run = self.runs.open(self.attempt)
            while (state := self._advance(self._run)) == "running":
                self.watch(self.journal.history, self.attempt)
        except StorageError:
            raise
        except (KeyboardInterrupt, SystemExit, InputError):
            self._break_off("interrupted")
            raise
        except Exception:
            self._break_off("failed", traceback.format_exc()[-MAX_ERROR:])
        else:
            if state != "lost":
                self._settle(self._run, state)

    def _advance(self, run: Run) -> State:
        """Run one slice, and tell what has become of the attempt."""
        attempt, report = self.attempt, self.goal.next_report(self.attempt)
        milestone = next_milestone(self._spent_before + attempt.spent) - self._spent_before
        progress = self._slice(run, min(report - attempt.evaluations, milestone - attempt.spent))
        if progress is None:
            return "lost"
        now, units = time.monotonic(), progress.evaluations - attempt.evaluations

        converged, spent = bool(progress.converged) or not units, attempt.spent + units
        whole = converged or progress.evaluations >= attempt.until or self._has_had_its_time(now)
        ended = whole or spent >= attempt.granted or self._study_is_out_of_time()
        reports = bool(units) and (ended or progress.evaluations >= report)
        point = progress.evaluations, float(progress.score)
        self.attempt = attempt.changed(
            spent=spent,
            evaluations=progress.evaluations,
            score=point[1],
            converged=converged,
            curve=[*attempt.curve, point] if reports else attempt.curve,
            marks=[*attempt.marks, point] if spent >= milestone and not reports else attempt.marks,
        )
        if ended:
            partial = (self.stage.prune_partial and not whole) or attempt.notes.get("partial")
            return "pruned" if partial else "complete"
        if reports and self._is_pruned(run):
            return "pruned"
        if self.interrupts.received:
            return "interrupted"
        due = spent >= self.allowed or now - self._saved_at > self.pace.save_interval
        return "lost" if due and self.journal.study.durable and not self._save(run) else "running"

    def _slice(self, run: Run, wanted: int) -> Progress | None:
        """None if the attempt turns out to be lost."""
        attempt, pace, began = self.attempt, self.pace, time.monotonic()
        left = SLICE_SECONDS if attempt.seconds is None else self._began + attempt.seconds - began
        units = min(pace.slice(wanted, left), attempt.granted - attempt.spent)
        if pace.width == 1:
            units = min(units, self.allowed - attempt.spent)
        elif hasattr(run, "ready"):  # parts of two batches would take two steps
            with self.interrupts.breakable():
                units = min(units, run.ready() or 1)
        if attempt.spent + units > self.allowed:
            self.allowed = attempt.spent + units
            if not self.journal.save(attempt, {}, at_risk=units):
                return None
        with self.interrupts.breakable():
            self._asked = units
            progress = run.advance(units)
            self._asked = 0
        pace.observe(progress.evaluations - attempt.evaluations, time.monotonic() - began)
        return progress

    def _has_had_its_time(self, now: float) -> bool:
        return self.attempt.seconds is not None and now - self._began >= self.attempt.seconds

    def _study_is_out_of_time(self) -> bool:
        seconds = self.stage.budget.seconds
        return seconds is not None and self.journal.study.seconds >= seconds

    def _is_pruned(self, run: Run) -> bool:
        if self.stage.strategy.pruner is None:
            return False
        attempt = self.attempt.changed(details=details_of(run))
        pruned, notes = self.stage.strategy.pruner(attempt, self.journal.history)
        self.attempt = attempt.changed(notes={**attempt.notes, **notes})
        return pruned

    def _save(self, run: Run) -> bool:
        began, cpu, allowance = time.monotonic(), time.thread_time(), self.pace.allowance
        payloads = self._take_elite(run) | self._take_checkpoint(run)
        kept = self.journal.save(self.attempt, payloads, allowance)
        self._saved_at, self.allowed = time.monotonic(), self.attempt.spent + allowance
        self.pace.observe_save(self._saved_at - began, time.thread_time() - cpu)
        return kept

    def _settle(self, run: Run, state: State) -> None:
        self.attempt = self.attempt.changed(state=state)
        payloads = self._take_elite(run)
        if self.attempt.succeeded and not math.isfinite(self.attempt.score):
            error = self.attempt.details.get("error") or "no evaluation gave a finite cost"
            self.attempt = self.attempt.changed(state="failed", error=error)
        if state == "interrupted" or (self.attempt.pausable and self.attempt.succeeded):
            payloads |= self._take_checkpoint(run)
            self.runs.pause(self.attempt, run)
        elif self.attempt.checkpoint:
            self.attempt, payloads["checkpoint"] = self.attempt.changed(checkpoint=None), None
        self.journal.save(self.attempt, payloads)

    def _break_off(self, state: State, error: str | None = None) -> None:
        """The run stopped in the middle of a step, which is paid for."""
        run, before, payloads = self._run, self.attempt, {}
        units = int(state == "failed")
        if run is not None:
            done = run.advance(0).evaluations
            finished = done - before.evaluations
            begun = self._asked if self.pace.width > 1 else min(finished + 1, self._asked)
            units = max(units, finished, begun)
            payloads = self._take_elite(run)
            if state == "interrupted" and getattr(run, "breakable", False) and done < before.until:
                self.attempt = self.attempt.changed(evaluations=done)
                payloads |= self._take_checkpoint(run)
        spent = min(before.spent + units, before.granted)
        self.journal.save(self.attempt.changed(state=state, spent=spent, error=error), payloads)

    def _take_elite(self, run: Run) -> dict[str, Any]:
        elite = [(solution, float(cost)) for solution, cost in run.elite() if math.isfinite(cost)]
        cost = elite[0][1] if elite else math.inf
        self.attempt = self.attempt.changed(cost=cost, details=details_of(run))
        more = run.payloads() if hasattr(run, "payloads") else {}
        return more | ({"elite": elite} if elite else {})

    def _take_checkpoint(self, run: Run) -> dict[str, Any]:
        attempt = self.attempt
        self.attempt = attempt.changed(checkpoint=(attempt.number, attempt.evaluations))
        return {"checkpoint": run.checkpoint()}
