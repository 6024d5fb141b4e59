"""The selector: it keeps the lanes' tallies, and turns each decision into a draft."""

import math
from collections.abc import Mapping
from typing import Any

from numpy.random import Generator

from simho_metaheuristics.core.errors import unknown
from tuner.core.attempt import Attempt
from tuner.core.draft import UNLIMITED, Draft, Resume
from tuner.core.history import History
from tuner.core.scope import Scope
from tuner.core.trees import leaves
from tuner.selectors.auto.lanes import Tally
from tuner.selectors.auto.portfolio import Portfolio
from tuner.selectors.auto.prospects import Prospect
from tuner.selectors.auto.rules import Rules
from tuner.selectors.auto.turns import Turn, next_turn, remaining
from tuner.selectors.incremental import IncrementalSelector
from tuner.selectors.shares import check_solving, progress, resumable

OWED_BY = 0.5
AMPLE_TURNS = 20
"""With so many turns left for each worker, every worker may have a run of its own."""


class Auto(IncrementalSelector):
    """`lanes` holds changes to conf/auto/lanes.yaml."""

    decides = ("heuristic", "parameters", "start", "stop")

    def __init__(self, lanes: Mapping[str, Any] | None = None) -> None:
        self._rules, self._changed = Rules.read(lanes or {}), lanes or {}

    def check(self, scope: Scope) -> None:
        check_solving(scope)
        # The packaged lanes name stand-ins, but what the user names is meant to run.
        for key, entries in leaves(self._changed):
            for entry in entries if key.endswith(".heuristics") else ():
                if (name := entry.partition(" if ")[0]) not in scope.heuristics:
                    raise unknown(f"heuristic in lanes.{key}", name, scope.heuristics)
        self.begin(scope)

    def begin(self, scope: Scope) -> None:
        self._tallies = {lane.name: Tally(lane) for lane in Portfolio(scope, self._rules).lanes()}
        self._paused: list[Prospect] = []
        listed = [name for name, spec in scope.heuristics.items() if spec.chosen_by == "user"]
        self._owed = dict.fromkeys(listed if len(listed) > 1 else ())
        """The heuristics that the user listed, and that have had no turn."""

    def claimed(self, attempt: Attempt) -> None:
        self._owed.pop(attempt.heuristic, None)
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
        turn = self._overdue(tallies, history) or next_turn(tallies, self._paused, history)
        notes: dict[str, Any] = {"lane": turn.tally.lane.name, "after": history.spent}
        if history.best:
            notes["to_beat"] = history.best.cost
        alternative = _resumption(turn) if turn.resume else _opening(turn, history, rng)
        return draft.fill(alternative).fill(self._stop(turn, history)).fill(Draft(notes=notes))

    def _tally_of(self, attempt: Attempt) -> Tally | None:
        return self._tallies.get(attempt.notes.get("lane", ""))

    def _is_patient(self, attempt: Attempt) -> bool:
        return len(self._tallies) == 1 or self._tallies[attempt.notes["lane"]].lane.patient

    def _overdue(self, tallies: list[Tally], history: History) -> Turn | None:
        """Whatever the weights, a listed heuristic runs once half of the budget is gone."""
        owed = [tally for tally in tallies if tally.lane.heuristic in self._owed]
        attempts = history.scope.budget.attempts
        left = (attempts or math.inf) - history.counted, _free(history)
        if owed and (progress(history) >= OWED_BY or min(left) <= len(self._owed)):
            return Turn(owed[0], None, "it was listed, and has had no turn")
        return None

    def _workers_are_lent(self, history: History) -> bool:
        """A small budget goes further in a few runs whose batches keep all workers busy."""
        workers = history.scope.info.parallel
        busy = [tally.lane for a in history.running.values() if (tally := self._tally_of(a))]
        if workers == 1 or sum(lane.width for lane in busy) < workers:
            return False
        return remaining(history) < AMPLE_TURNS * workers * min(lane.turn for lane in busy)

    def _stop(self, turn: Turn, history: History) -> Draft:
        """Turns grow with the run and the lane, so their number grows like a logarithm."""
        attempts, units, seconds = history.scope.budget
        if history.scope.info.whole_runs or not (units or seconds):
            return Draft()  # whole runs
        tally, free, alone = turn.tally, _free(history), len(self._tallies) == 1
        behind = turn.resume.evaluations if turn.resume else 0
        stop = max(tally.lane.turn, 3 * behind if alone else behind // 4, tally.evaluations // 30)
        time = None if alone or not seconds else seconds / 20
        if attempts:
            left = max(attempts - history.counted, 1)
            stop, time = math.ceil(free / left), seconds and (seconds - history.seconds) / left
        elif tally.lane.width == 1 and (history.running or not history.attempts):
            stop = min(stop, free // (len(history.running) + 2))  # others need some too
        if waiting := len(self._owed.keys() - {tally.lane.heuristic}):
            # Up to the point at which they are overdue; from there on, they share half the rest.
            used = progress(history)
            share = max(OWED_BY - used, (1 - used) / (2 * waiting + 2))
            stop = min(stop, math.ceil(share * units), free - waiting) if units else stop
            time = min(time or math.inf, share * seconds) if seconds else time
        stop = int(max(min(stop, tally.lane.limit - tally.evaluations), 1))
        return Draft(stop=stop, seconds=time, pausable=True)


def _free(history: History) -> int:
    units = history.scope.budget.units
    return units - history.spent - history.reserved if units else UNLIMITED


def _resumption(turn: Turn) -> Draft:
    assert turn.resume is not None
    why = f"{turn.tally.lane.name}: go on with attempt {turn.resume.number}; {turn.why}"
    return Draft(init=Resume(turn.resume.number), slot=_slot_after(turn.resume), why=why)


def _opening(turn: Turn, history: History, rng: Generator) -> Draft:
    tally, lane = turn.tally, turn.tally.lane
    init, wishes, purpose = lane.opener(tally, history, rng)
    return Draft(
        heuristic=lane.heuristic,
        params=history.scope.heuristics[lane.heuristic].granted(wishes),
        init=init,
        slot=f"{lane.name}:{tally.runs}",
        why=f"{lane.name}: {purpose}; {turn.why}",
        notes={"opening": tally.runs},
    )


def _slot_after(attempt: Attempt) -> str:
    return f"resume:{attempt.number}"
