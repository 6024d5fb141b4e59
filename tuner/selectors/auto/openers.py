"""Where a lane's next run starts, and with which parameters."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from simho_metaheuristics.core.domains import Box
from simho_metaheuristics.core.space import Params, Space
from tuner.core.draft import Fresh, Init, Points
from tuner.core.history import History
from tuner.selectors.auto.lanes import Opening, Tally
from tuner.selectors.auto.turns import remaining

MAX_POPULATION = 2048
GENERATIONS_PER_AXIS = 12
"""A population is small enough for the rest of the budget to hold so many generations."""
SMALL_STEP = 0.05
NUDGE = 0.15


def separate(tally: Tally, history: History, rng: Generator) -> Opening:
    why = "test whether the cost is a sum over the axes, and if so search each axis"
    return Opening(_best_known(history), {"separable": True, "patience": 100}, why)


def vary(tally: Tally, history: History, rng: Generator) -> Opening:
    return Opening(
        _best_known(history), {"patience": 5}, "vary one parameter of the best at a time"
    )


def descend(tally: Tally, history: History, rng: Generator) -> Opening:
    if not tally.runs:
        return Opening(_best_known(history), {}, "descend from the best point so far")
    return Opening(_anywhere(history, rng), {"step": 0.1}, "descend from a new point")


def polish(tally: Tally, history: History, rng: Generator) -> Opening:
    return Opening(_best_known(history), {"step": SMALL_STEP}, "descend from the best point so far")


def scout(tally: Tally, history: History, rng: Generator) -> Opening:
    return Opening(_anywhere(history, rng), {"step": SMALL_STEP}, "search around a new point")


def refine(tally: Tally, history: History, rng: Generator) -> Opening:
    step = 10 ** rng.uniform(-2.5, -1)
    init, domain = _best_known(history), history.scope.problem.domain
    if isinstance(init, Points) and isinstance(domain, Box) and tally.runs % 2:
        unit = domain.to_unit(init.solutions[0]) + step * rng.standard_normal(domain.size)
        why = f"hop {step:.1%} of the box away from the best point"
        return Opening(Points([domain.from_unit(unit)]), {"step": step / 2}, why)
    return Opening(init, {"step": step}, f"search within {step:.1%} of the box of the best point")


@dataclass(frozen=True)
class Evolve:
    """Each restart doubles the population, which then sees through more ruggedness or noise."""

    population: int
    warm: bool = True

    def __call__(self, tally: Tally, history: History, rng: Generator) -> Opening:
        problem = history.scope.problem
        restarts = tally.runs - len(tally.all_of(history.running.values()))
        affordable = remaining(history) / (GENERATIONS_PER_AXIS * max(problem.domain.size, 1))
        size = max(
            min(self.population << min(restarts, 12), affordable, MAX_POPULATION), self.population
        )
        workers = history.scope.info.parallel
        params = {"population": int(size)} | ({"batch": workers} if workers > 1 else {})
        if tally.runs:
            return Opening(_anywhere(history, rng), params, "restart from a new point")
        init = _best_known(history) if self.warm else Fresh()
        return Opening(init, params, "learn the shape of the landscape")


@dataclass(frozen=True)
class Restart:
    """For any heuristic: its defaults first, then parameters near the best that it has had."""

    warm: bool = False
    """Whether every second run sets out from the best solution so far."""
    adapts: bool = True

    def __call__(self, tally: Tally, history: History, rng: Generator) -> Opening:
        warm = self.warm and history.best and tally.runs % 2
        init = _best_known(history) if warm else Fresh()
        why = "start from the best solution so far" if warm else "start afresh"
        workers = history.scope.info.parallel
        params = {"batch": workers} if workers > 1 else {}
        if self.adapts and tally.best and tally.runs > 1:
            space = history.scope.heuristics[tally.lane.heuristic].space
            params |= _nudged(tally.best.params, space, rng)
            why += ", with parameters near the lane's best"
        return Opening(init, params, why)


def _nudged(params: Params, space: Space, rng: Generator) -> Params:
    moved = space.to_unit(params) + NUDGE * rng.standard_normal(space.size)
    nudged = space.from_unit(np.clip(moved, 0, 1))
    return nudged if space.allows(nudged) else params


def _best_known(history: History) -> Init:
    """Before any result, that is the user's start or else the middle of a box."""
    if history.best:
        return Points([history.elite(history.best)[0].solution])
    problem = history.scope.problem
    if history.finished:  # it has failed
        return Fresh()
    if (start := history.scope.info.start) is not None:
        return Points([start]) if history.attempts else Fresh()  # the goal gives it to the first
    if isinstance(problem.domain, Box):
        return Points([problem.domain.from_unit(np.full(problem.domain.size, 0.5))])
    return Fresh()


def _anywhere(history: History, rng: Generator) -> Init:
    """But not next to a face, where half of the first steps would be lost."""
    domain = history.scope.problem.domain
    if not isinstance(domain, Box):
        return Fresh()
    return Points([domain.from_unit(rng.uniform(0.1, 0.9, domain.size))])
