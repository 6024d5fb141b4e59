"""Which lane has the next turn: the one that has had the least, for what it deserves."""

import math
import statistics
from collections.abc import Sequence
from typing import NamedTuple

from simho_metaheuristics.core.costs import INFEASIBLE
from tuner.core.attempt import Attempt
from tuner.core.history import History
from tuner.core.protocols import Exhausted
from tuner.selectors.auto.lanes import Tally, standing
from tuner.selectors.auto.prospects import Prospect
from tuner.selectors.shares import progress


class Favour(NamedTuple):
    factor: float
    """Multiplies a lane's weight."""
    why: str


ADVANCING = Favour(15, "it leads and still gains")
LEADING = Favour(2, "this lane has found the best so far")
ORDINARY = Favour(1, "this lane has had less than its share")
LAGGING = Favour(0.25, "this lane lags, but keeps a small share")

FINE = 1e-3
"""A run is only fine-tuning once it gains less than this share of its lead on the median run."""
FINE_TUNING_SHARE, FINAL_PER_AXIS = 0.15, 40


class Turn(NamedTuple):
    tally: Tally
    resume: Attempt | None
    """None opens a new run."""
    why: str


def next_turn(tallies: Sequence[Tally], paused: Sequence[Prospect], history: History) -> Turn:
    # Only the best paused run of a lane goes on.
    paused = sorted(paused, key=lambda prospect: standing(prospect.attempt))
    for tally in tallies:
        own = tally.first_of(prospect.attempt for prospect in paused)
        if tally.evaluations < tally.lane.head_start and tally.runs == bool(own):
            return Turn(tally, own, "this lane has a head start")

    record = min((tally.record for tally in tallies if tally.record), key=standing, default=None)
    leader = next((tally for tally in tallies if record and tally.record is record), None)
    front = next((p for p in paused if record and p.attempt.run == record.run), None)
    if leader and front and len(tallies) > 1 and _is_fine_tuning(front, tallies):
        if _is_due(front.attempt, history) and leader.has_room:
            return Turn(leader, front.attempt, "it is fine-tuning the best solution")
        paused, front = [prospect for prospect in paused if prospect is not front], None
    advancing = bool(record and front and front.attempt.evaluations <= 1.5 * record.evaluations)

    options = []
    for tally in tallies:
        own, lane = tally.first_of(prospect.attempt for prospect in paused), tally.lane
        held_back = lane.waits and (advancing or not record)
        if tally.has_room and (own or tally.can_open):
            factor, why = _favour(tally, leader, advancing)
            debt = _effort(tally, history) / (lane.weight * factor)
            options.append(((held_back and not own, debt), Turn(tally, own, why)))
    if not options:
        raise Exhausted("further runs would only repeat the earlier ones")
    return min(options, key=lambda option: option[0])[1]


def remaining(history: History) -> float:
    """Evaluations; an estimate if time or attempts will run out first."""
    return history.spent * (1 / max(progress(history), 1e-9) - 1)


def _favour(tally: Tally, leader: Tally | None, advancing: bool) -> Favour:
    if leader is None or leader.record is None:
        return ORDINARY
    if tally is leader:
        return ADVANCING if advancing and leader.record.evaluations < tally.lane.sprint else LEADING
    typical = statistics.median_high(leader.scores.values())
    lags = len(tally.scores) > 1 and tally.best is not None and tally.best.score > typical
    return LAGGING if lags else ORDINARY


def _is_fine_tuning(front: Prospect, tallies: Sequence[Tally]) -> bool:
    scores = [score for tally in tallies for score in tally.scores.values() if score < INFEASIBLE]
    if len(scores) <= 2:
        return False
    return front.momentum < FINE * (statistics.median(scores) - front.attempt.score)


def _is_due(attempt: Attempt, history: History) -> bool:
    """Fine-tuning gets a small share while a better basin may turn up, and all of the end."""
    since = history.spent - attempt.notes["after"]
    size = history.scope.problem.domain.size
    reserve = min(2 * attempt.evaluations, max(history.spent / 4, FINAL_PER_AXIS * size))
    return remaining(history) < reserve or attempt.spent < FINE_TUNING_SHARE * since


def _effort(tally: Tally, history: History) -> float:
    """In the currency of the budget, running attempts included."""
    running = tally.all_of(history.running.values())
    _, units, seconds = history.scope.budget
    if units:
        ahead = tally.lane.turn * (1 + tally.barren**2 / 4) / 2
        return tally.evaluations + sum(attempt.granted for attempt in running) + ahead
    count = tally.attempts + len(running)
    if not seconds:
        return count + 0.5
    return count * max(tally.seconds / max(tally.attempts, 1), math.ulp(1))
