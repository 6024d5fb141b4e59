"""Stops as shares of the budget, whether that is evaluations, seconds or attempts."""

import statistics

from simho_metaheuristics.core.errors import InputError, require
from tuner.core.attempt import Attempt
from tuner.core.draft import UNLIMITED, Draft, Resume
from tuner.core.history import History
from tuner.core.scope import Scope

RUNS_IN_A_BUDGET = 10
"""A budget of attempts alone is taken to hold this many whole runs."""
EVALUATIONS_PER_AXIS = 200
"""Of a whole run, where no heuristic has a length of its own."""


def portion(scope: Scope, share: float, times: float = 1) -> Draft:
    """A draft whose stop is `times` steps, each of this share of the budget.

    A step is never too short to say anything, nor so short that the attempts run out first.
    """
    attempts, _, seconds = scope.budget
    share = max(share, 1 / attempts) if attempts else share
    units = total_units(scope)
    step = max(share * units, shortest_step(scope)) if units else None
    return Draft(
        stop=UNLIMITED if step is None else max(round(step * times), 1),
        seconds=seconds and seconds * share * times,
    )


def total_units(scope: Scope) -> int | None:
    """What shares refer to. None if only time does, or in tuning only attempts."""
    attempts, units, seconds = scope.budget
    if units or seconds or not attempts or scope.subject is None:
        return units
    specs = scope.heuristics.values()
    lengths = [spec.length(spec.space.default, scope.problem) for spec in specs]
    usual = list(filter(None, lengths)) or [EVALUATIONS_PER_AXIS * max(_size(scope), 1)]
    return min(attempts, RUNS_IN_A_BUDGET) * statistics.median_low(usual)


def shortest_step(scope: Scope) -> int:
    """About what a local method needs for its first move. In tuning, one run."""
    return 1 if scope.subject is None else min(2 * _size(scope) + 2, 32)


def progress(history: History) -> float:
    """The share of the budget that is used."""
    used = history.counted, history.spent + history.reserved, history.seconds
    limits = history.scope.budget
    shares = [done / limit for done, limit in zip(used, limits, strict=True) if limit]
    return min(max(shares, default=0.0), 1.0)


def resumable(attempt: Attempt) -> bool:
    """A partial trial counts as pruned, although no pruner has stopped it."""
    paused = attempt.state == "complete" or (attempt.succeeded and attempt.partial)
    return paused and attempt.checkpoint is not None and not attempt.converged


def resumed(attempt: Attempt, stop: Draft) -> Draft:
    return stop.fill(Draft(init=Resume(attempt.number), pausable=True))


def check_share(share: float, key: str = "share") -> None:
    require(0 < share <= 1, key, share, "a share above 0 and at most 1")


def check_solving(scope: Scope) -> None:
    if scope.subject is None:
        raise InputError("it is for simho solve only")


def check_divisible(scope: Scope) -> None:
    check_solving(scope)
    if scope.info.whole_runs:
        raise InputError("it cuts runs short, and on the dynamic TSP only whole runs compare")


def _size(scope: Scope) -> int:
    return scope.problem.domain.size
