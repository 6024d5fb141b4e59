"""The one loop, cut at the point where an attempt is executed: ask, report, tell.

Workers and `AskTell` are faces of it, and so make the same decisions.
"""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Any

from simho_metaheuristics.core.protocols import Progress
from simho_metaheuristics.core.threads import one_thread
from tuner.core.attempt import Attempt, State
from tuner.core.draft import UNLIMITED
from tuner.core.history import History
from tuner.core.milestones import next_milestone
from tuner.core.protocols import Exhausted, Goal, NothingSucceededError, Stage
from tuner.core.results import StudyResult
from tuner.core.rows import RunRow
from tuner.core.scope import Budget
from tuner.runtime.claims import Claim, planned, retry_of
from tuner.runtime.enqueued import Queue
from tuner.runtime.journal import Journal
from tuner.runtime.tickets import Breach, Outcome, Ticket

MAX_LOSSES = 3
MAX_FIRST_FAILURES = 5
MAX_IDLE_ATTEMPTS = 100


@dataclass
class _Open:
    """An attempt as far as it has been reported. Its state is the one that it will end in."""

    attempt: Attempt
    began: float
    spent_before: int
    """By the rest of the study."""


class Dispatcher:
    """Owns stages, retries, claims, pruning and settling. A study may have any number of them."""

    def __init__(
        self,
        journal: Journal,
        goal: Goal[StudyResult],
        deciding: Callable[[], AbstractContextManager[object]] = nullcontext,
    ) -> None:
        """`deciding` surrounds each decision of the strategy, which may take long."""
        self.done = False
        self.reason: str | None = None
        """Why the search ended with budget left, if it did."""
        self._journal, self._goal, self._deciding = journal, goal, deciding
        journal.check_parameters()
        self._history, self._queue = journal.history, Queue(journal.study, goal.scope.heuristics)
        self._stages: Iterator[tuple[int, Stage]] | None = None
        self._stage: tuple[int, Stage] | None = None
        self._open: dict[int, _Open] = {}
        self._failures = self._idle_attempts = 0

    def ask(
        self, lease: float | None = None, at_risk: Callable[[str], int] = lambda _: UNLIMITED
    ) -> Ticket | None:
        """None if the study is `done`, or cannot go on before a running attempt has ended.

        With `lease`, the ticket is good for so many seconds whatever becomes of this process,
        and any dispatcher of the study may be told about it. `at_risk` gives, for a heuristic,
        the units that are forfeited if nothing more is heard.
        """
        if lease is not None and self._journal.study.durable:
            self._journal.study.renew()  # no worker may be there to notice an expired ticket
        self._journal.sync()
        if self._stages is None:
            self._stages = enumerate(self._goal.stages(self._history))
            self._stage = next(self._stages)
        while self._stage:
            (index, stage), reason = self._stage, None
            try:
                while claim := self._choose(stage):
                    if ticket := self._claim(claim, stage, lease, at_risk(claim.attempt.heuristic)):
                        return ticket
            except Exhausted as exhausted:
                reason = str(exhausted)
            # A running attempt may yet give back units, or be lost and need a retry.
            if any(attempt.stage == stage.name for attempt in self._history.running.values()):
                return None
            if not self._journal.has_news(stage.name):  # all plan the next from the same history
                self.reason = self.reason if index else reason
                self._stage = next(self._stages, None)
        self.done = True
        return None

    @property
    def longest_step(self) -> float:
        """Seconds for one unit, in the slowest of the attempts that have succeeded."""
        done = (a for a in self._history.finished if a.succeeded and a.spent)
        return max((((a.ended or a.started) - a.started) / a.spent for a in done), default=0)

    def attempt(self, ticket: Ticket) -> Attempt:
        return self._opened(ticket).attempt

    def until_report(self, ticket: Ticket) -> int:
        """The units after which its score is next wanted."""
        opened = self._opened(ticket)
        attempt, spent = opened.attempt, opened.spent_before + opened.attempt.spent
        report = self._goal.next_report(attempt) - attempt.evaluations
        return min(report, next_milestone(spent) - spent)

    def report(self, ticket: Ticket, progress: Progress, runs: Sequence[RunRow] = ()) -> bool:
        """Whether the run is to go on. This stores nothing."""
        opened = self._opened(ticket)
        before = opened.attempt
        units = progress.evaluations - before.evaluations
        converged, spent = bool(progress.converged) or not units, before.spent + units
        timed_out = before.seconds is not None and time.monotonic() - opened.began >= before.seconds
        whole = converged or timed_out or progress.evaluations >= before.until
        late = ticket.deadline is not None and self._journal.study.seconds >= ticket.deadline
        ended = whole or late or spent >= before.granted
        reports = bool(units) and (ended or progress.evaluations >= self._goal.next_report(before))
        marks = opened.spent_before + spent >= next_milestone(opened.spent_before + before.spent)
        point = progress.evaluations, float(progress.score)
        state: State = "running"
        if ended:
            partial = before.partial or (ticket.prune_partial and not whole)
            state = "pruned" if partial else "complete"
        opened.attempt = attempt = before.changed(
            state=state,
            spent=spent,
            evaluations=progress.evaluations,
            score=point[1],
            converged=converged,
            curve=[*before.curve, point] if reports else before.curve,
            marks=[*before.marks, point] if marks and not reports else before.marks,
        )
        if reports and not ended and ticket.prunable and (pruner := self._goal.pruner):
            pruned, kept = pruner(attempt.changed(runs=runs), self._history)
            opened.attempt = attempt.changed(state="pruned" if pruned else state, pruner_state=kept)
        return opened.attempt.state == "running"

    def save(self, ticket: Ticket, outcome: Outcome | None, at_risk: int) -> bool:
        """Store how far it has come. False if it was given up on as lost, which ends the ticket."""
        opened = self._opened(ticket)
        opened.attempt, payloads = _enriched(opened.attempt, outcome)
        rows = outcome.evaluations if outcome else None
        if not (kept := self._journal.save(opened.attempt, payloads, at_risk, rows)):
            del self._open[ticket.attempt]
        return kept

    def tell(self, ticket: Ticket, outcome: Outcome, breach: Breach | None = None) -> bool:
        """Settle it. False if it had ended already, or was given up on: it then counts no more."""
        if (
            ticket.attempt not in self._open
            and ticket.attempt not in self._journal.refresh().running
        ):
            return False
        while not breach and self.attempt(ticket).state == "running":
            self.report(ticket, outcome.progress, outcome.runs)  # a second time ends it
        attempt, payloads = _enriched(self.attempt(ticket), outcome)
        del self._open[ticket.attempt]
        if breach:
            spent = min(attempt.spent + breach.units, attempt.granted)
            attempt = attempt.changed(state=breach.state, spent=spent, error=breach.error)
        elif not math.isfinite(attempt.score):
            error = attempt.findings.error or "no evaluation gave a finite cost"
            attempt = attempt.changed(state="failed", error=error)
        if attempt.checkpoint and attempt.finished and not (attempt.pausable and attempt.succeeded):
            attempt, payloads["checkpoint"] = attempt.changed(checkpoint=None), None
        return self._settle(attempt, payloads, outcome)

    def _choose(self, stage: Stage) -> Claim | None:
        """None if the stage has no room, or its strategy waits."""
        history = self._history
        if self._failures >= MAX_FIRST_FAILURES and not (history.successes or history.best):
            if self._open:
                return None
            raise NothingSucceededError.of(history)
        if not _has_room(history, stage.budget):
            return None
        if history.conclusion and not stage.exhaustive:
            raise Exhausted(history.conclusion)
        if self._idle_attempts >= MAX_IDLE_ATTEMPTS:
            raise Exhausted("the heuristics have nothing more to evaluate")
        for ended in history.awaiting_retry.values():
            if ended.stage == stage.name and ended.slot not in history.slots:
                return retry_of(ended)
        if stage.admit and (wish := self._queue.first()):
            return planned(self._goal.complete(stage.admit(wish, history), history), stage, history)
        rng = history.scope.rng("decision", len(history.attempts), history.seat)
        with self._deciding(), one_thread():
            draft = stage.strategy.select(history, rng)
        if draft is None:
            return None
        draft = self._goal.complete(draft, history)
        assert draft.slot not in history.slots, f"a selector chose the held slot {draft.slot}"
        return planned(draft, stage, history)

    def _claim(self, claim: Claim, stage: Stage, lease: float | None, risk: int) -> Ticket | None:
        attempt = self._journal.claim(claim, stage.budget, risk, lease)
        if attempt is None:
            return None
        if attempt.losses >= MAX_LOSSES:
            error = f"its worker died {attempt.losses} times"
            self._settle(attempt.changed(state="failed", error=error), {}, Outcome())
            return None
        self._open[attempt.number] = _Open(attempt, time.monotonic(), self._history.spent)
        prunable = stage.strategy.pruner is not None
        return Ticket(attempt.number, stage.budget.seconds, prunable, stage.prune_partial)

    def _opened(self, ticket: Ticket) -> _Open:
        if ticket.attempt not in self._open:  # another process asked for it
            history = self._journal.refresh()
            attempt = history.running[ticket.attempt]
            began = time.monotonic() - max(time.time() - attempt.started, 0)
            self._open[attempt.number] = _Open(attempt, began, history.spent - attempt.spent)
        return self._open[ticket.attempt]

    def _settle(self, attempt: Attempt, payloads: dict[str, Any], outcome: Outcome) -> bool:
        kept = self._journal.save(attempt, payloads, rows=outcome.evaluations)
        self._idle_attempts = 0 if attempt.spent else self._idle_attempts + 1
        self._failures += kept and attempt.state == "failed"
        return kept


def _enriched(attempt: Attempt, outcome: Outcome | None) -> tuple[Attempt, dict[str, Any]]:
    """The attempt with what its run has found, and what is stored beside it."""
    if outcome is None:
        return attempt, {}
    payloads = {**outcome.payloads, **({"elite": outcome.elite} if outcome.elite else {})}
    attempt = attempt.changed(
        cost=outcome.elite[0].cost if outcome.elite else math.inf,
        findings=outcome.findings,
        runs=outcome.runs,
        logged=attempt.logged or outcome.evaluations is not None,
    )
    if outcome.checkpoint is not None:
        position, payloads["checkpoint"] = outcome.progress.evaluations, outcome.checkpoint
        attempt = attempt.changed(evaluations=position, checkpoint=(attempt.number, position))
    return attempt, payloads


def _has_room(history: History, budget: Budget) -> bool:
    used = history.counted, history.spent + history.reserved, history.seconds
    return all(limit is None or value < limit for value, limit in zip(used, budget, strict=True))
