"""Tabu search."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simho_metaheuristics.core.errors import require
from simho_metaheuristics.core.jit import hot
from simho_metaheuristics.walks.heuristic import WalkHeuristic
from simho_metaheuristics.walks.protocols import Walk


@dataclass
class Memory:
    step: int = 0
    drawn: int = 0
    """The moves looked at in this step."""
    least: float = math.inf
    first: int = 0
    second: int = 0
    """The change and the elements of the best one that is allowed."""
    best: float = math.inf


@hot
def step_past_tabus(
    walk: Walk, params: "TabuSearch", memory: Memory, frozen: NDArray[np.int64]
) -> None:
    """A step makes the first allowed move that improves, or else the best of a sample.

    An element that has moved is tabu for a while, unless moving it gives a new best cost.
    """
    while walk.going():
        memory.best = min(memory.best, walk.cost())
        if memory.drawn and walk.change() < memory.least:
            first, second = walk.moved()
            free = max(frozen[first], frozen[second]) <= memory.step
            if free or walk.cost() + walk.change() < memory.best:
                memory.least, memory.first, memory.second = walk.change(), first, second
                walk.shortlist()
        if memory.least < 0 or memory.drawn >= params.sample * walk.size():
            memory.step += 1
            if memory.least < math.inf:
                walk.take_shortlisted()
                tenure = 1 + int(2 * walk.uniform() * params.tenure * walk.size())
                frozen[memory.first] = frozen[memory.second] = memory.step + tenure
            memory.drawn, memory.least = 0, math.inf
        memory.drawn += 1
        walk.try_move(-math.inf)


@dataclass(frozen=True)
class TabuSearch(WalkHeuristic):
    tenure: float = 0.1
    sample: float = 2.0

    steer = step_past_tabus
    memory = Memory

    def __post_init__(self) -> None:
        require(0 <= self.tenure <= 100, "tenure", self.tenure, "0 to 100")
        require(0 < self.sample <= 10**6, "sample", self.sample, "above 0, and at most 10^6")

    def tables(self, problem: Any) -> tuple[NDArray[np.int64]]:
        return (np.zeros(problem.domain.size, np.int64),)
