"""The selector: it keeps the lanes' tallies, and turns each decision into a draft."""

import math
from typing import Any

from numpy.random import Generator

from tuner.core.attempt import Attempt
from tuner.core.draft import UNLIMITED, Draft, Resume
from tuner.core.history import History
from tuner.core.scope import Scope
from tuner.selectors.auto.lanes import Tally
from tuner.selectors.auto.portfolio import portfolio
from tuner.selectors.auto.prospects import Prospect
from tuner.selectors.auto.turns import Turn, next_turn, remaining
from tuner.selectors.incremental import Reader
from tuner.selectors.shares import resumable

AMPLE_TURNS = 20
"""With so many turns left for each worker, every worker may have a run of its own."""


class Auto(Reader):
    decides = ("heuristic", "parameters", "start", "stop")

    def begin(self, scope: Scope) -> None:
        self._tallies = {lane.name: Tally(lane) for lane in portfolio(scope)}
        self._paused: list[Prospect] = []

    def claimed(self, attempt: Attempt) -> None:
        if (tally := self._tally_of(attempt)) and "opening" in attempt.notes:
            tally.runs = max(tally.runs, attempt.notes["opening"] + 1)

    def read(self, attempt: Attempt) -> None:
        assert self._history is not None
        if tally := self._tally_of(attempt):
            tally.add(attempt)
            if resumable(attempt) and _slot_after(attempt) not in self._history.slots:
                self._paused.append(Prospect.of(attempt, self._history))

    def __call__(self, draft: Draft, history: History, rng: Generator) -> Draft | None:
        self.catch_up(history)
        if self._workers_are_lent(history):
            return None
        self._paused = [
            prospect
            for prospect in self._paused
            if _slot_after(prospect.attempt) not in history.slots
            and (self._is_patient(prospect.attempt) or not prospect.is_hopeless(history))
        ]
        # Earlier selectors of the chain may have decided a part.
        tallies = [t for t in self._tallies.values() if draft.heuristic in (None, t.lane.heuristic)]
        if draft.init is not None or draft.params is not None or not tallies:
            return draft
        turn = next_turn(tallies, self._paused, history)
        notes: dict[str, Any] = {"lane": turn.tally.lane.name, "after": history.spent}
        if history.best:
            notes["to_beat"] = history.best.cost
        alternative = _resumption(turn) if turn.resume else _opening(turn, history, rng)
        return draft.fill(**vars(alternative)).fill(notes=notes, **self._stop(turn, history))

    def _tally_of(self, attempt: Attempt) -> Tally | None:
        return self._tallies.get(attempt.notes.get("lane", ""))

    def _is_patient(self, attempt: Attempt) -> bool:
        return len(self._tallies) == 1 or self._tallies[attempt.notes["lane"]].lane.patient

    def _workers_are_lent(self, history: History) -> bool:
        """A small budget goes further in a few runs whose batches keep all workers busy."""
        workers = getattr(history.scope.problem, "parallel", 1)
        busy = [tally.lane for a in history.running.values() if (tally := self._tally_of(a))]
        if workers == 1 or sum(lane.width for lane in busy) < workers:
            return False
        return remaining(history) < AMPLE_TURNS * workers * min(lane.turn for lane in busy)

    def _stop(self, turn: Turn, history: History) -> dict[str, Any]:
        """Turns grow with the run and the lane, so their number grows like a logarithm."""
        attempts, units, seconds = history.scope.budget
        if "dynamic_tsp" in history.scope.problem.traits or not (units or seconds):
            return {}  # whole runs
        free = units - history.spent - history.reserved if units else UNLIMITED
        tally, alone = turn.tally, len(self._tallies) == 1
        behind = turn.resume.evaluations if turn.resume else 0
        stop = max(tally.lane.turn, 3 * behind if alone else behind // 4, tally.evaluations // 30)
        time = None if alone or not seconds else seconds / 20
        if attempts:
            left = max(attempts - history.counted, 1)
            stop, time = math.ceil(free / left), seconds and (seconds - history.seconds) / left
        elif tally.lane.width == 1 and (history.running or not history.attempts):
            stop = min(stop, free // (len(history.running) + 2))  # others need some too
        stop = int(max(min(stop, tally.lane.limit - tally.evaluations), 1))
        return {"stop": stop, "seconds": time, "pausable": True}


def _resumption(turn: Turn) -> Draft:
    assert turn.resume is not None
    why = f"{turn.tally.lane.name}: go on with attempt {turn.resume.number}; {turn.why}"
    return Draft(init=Resume(turn.resume.number), slot=_slot_after(turn.resume), notes={"why": why})


def _opening(turn: Turn, history: History, rng: Generator) -> Draft:
    tally, lane = turn.tally, turn.tally.lane
    init, wishes, purpose = lane.opener(tally, history, rng)
    return Draft(
        heuristic=lane.heuristic,
        params=history.scope.heuristics[lane.heuristic].granted(wishes),
        init=init,
        slot=f"{lane.name}:{tally.runs}",
        notes={"why": f"{lane.name}: {purpose}; {turn.why}", "opening": tally.runs},
    )


def _slot_after(attempt: Attempt) -> str:
    return f"resume:{attempt.number}"
