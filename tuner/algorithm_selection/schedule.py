"""Short runs of other algorithms before the chosen one, where runs have a time limit."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from simho_metaheuristics.core.arrays import Array
from tuner.algorithm_selection.portfolio import complementary
from tuner.algorithm_selection.scenario import PENALTY, Indices, Scenario

SHARES = (0.001, 0.003, 0.01, 0.02, 0.05, 0.1, 0.15)
MAX_SHARE, MAX_STEPS = 0.25, 4
"""Of the cutoff, for all steps together."""
MAX_FIXED, MAX_RUNNERS_UP = 15, 3
BLUR = 0.3
"""Times are taken as uncertain by about this factor's logarithm, so that a schedule is not
fitted to the few runs that end just inside a limit."""
WORTH = 0.3
"""A step must save this many timeouts in all."""


class Step(NamedTuple):
    fixed: bool
    """A fixed step runs one algorithm, before the features are computed. The others run after
    that, with the algorithm that has this place in the instance's ranking."""
    which: int
    seconds: float


def play(
    scenario: Scenario, ranking: Indices, steps: Sequence[Step], with_features: bool = True
) -> Array:
    """The cost on each instance of running the steps, and then the first of its ranking."""
    rows = np.arange(len(scenario))
    if not (cutoff := scenario.cutoff):
        return scenario.costs[rows, ranking[:, 0]]
    clock, ended = np.zeros(len(rows)), np.full(len(rows), np.inf)

    def run(needed: Array, limit: Array | float) -> None:
        ended[:] = np.where(np.isinf(ended) & (needed <= limit), clock + needed, ended)
        clock[:] += limit

    for step in (step for step in steps if step.fixed):
        run(scenario.costs[:, step.which], step.seconds)
    if with_features:
        run(np.where(scenario.presolved, scenario.feature_costs, np.inf), scenario.feature_costs)
    for step in (step for step in steps if not step.fixed):
        run(scenario.costs[rows, ranking[:, step.which]], step.seconds)
    run(scenario.costs[rows, ranking[:, 0]], cutoff)
    return np.where(ended <= cutoff, ended, PENALTY * cutoff)


def fit_schedule(scenario: Scenario, ranking: Indices) -> list[Step]:
    """Adds or lengthens one step at a time. The rankings must come from models that did not see
    their instances, or they would seem to need no help."""
    cutoff = scenario.cutoff
    assert cutoff
    slots = [(False, place) for place in range(1, min(MAX_RUNNERS_UP + 1, ranking.shape[1]))]
    slots += [(True, algorithm) for algorithm in complementary(scenario.costs, MAX_FIXED)]
    steps: list[Step] = []
    cost = _expected_cost(scenario, ranking, steps)
    while True:
        options = [
            sorted(
                [*(step for step in steps if step[:2] != slot), Step(*slot, share * cutoff)],
                key=lambda step: (not step.fixed, step.seconds),
            )
            for slot in slots
            for share in SHARES
        ]
        lower, best = min(
            (_expected_cost(scenario, ranking, option), option)
            for option in options
            if len(option) <= MAX_STEPS and sum(s.seconds for s in option) <= MAX_SHARE * cutoff
        )
        if lower > cost - WORTH * PENALTY * cutoff:
            return steps
        cost, steps = lower, best


def _expected_cost(scenario: Scenario, ranking: Indices, steps: Sequence[Step]) -> float:
    """As `play` would give in total, if all times were blurred."""
    cutoff, rows = scenario.cutoff or 0, np.arange(len(scenario))
    unsolved, total, clock = np.ones(len(rows)), 0.0, 0.0
    failed: list[tuple[NDArray[np.int64], Array]] = []
    last = Step(False, 0, cutoff - sum(step.seconds for step in steps))
    for step in (*steps, last):
        algorithm = np.full(len(rows), step.which) if step.fixed else ranking[:, step.which]
        needed = np.maximum(scenario.costs[rows, algorithm], 1e-9)
        fails = np.where(needed > cutoff, 1, expit(np.log(needed / step.seconds) / BLUR))
        # A second run of an algorithm repeats the first, as far as that one came.
        before = np.ones(len(rows))
        for earlier, chance in failed:
            before = np.where(earlier == algorithm, np.minimum(before, chance), before)
        failed.append((algorithm, fails))
        solved = unsolved * (1 - np.minimum(fails / np.maximum(before, 1e-300), 1))
        total += solved @ (clock + np.minimum(needed, step.seconds))
        unsolved, clock = unsolved - solved, clock + step.seconds
    return total + unsolved.sum() * PENALTY * cutoff
