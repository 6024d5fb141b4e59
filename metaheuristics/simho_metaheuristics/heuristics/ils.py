"""Iterated local search."""

import math
from dataclasses import dataclass

from simho_metaheuristics.core.errors import check_range, require
from simho_metaheuristics.core.jit import hot
from simho_metaheuristics.walks.acceptance import Setbacks, observe, tolerance
from simho_metaheuristics.walks.heuristic import WalkHeuristic
from simho_metaheuristics.walks.protocols import MAX_STRENGTH, Walk


@dataclass
class Memory(Setbacks):
    kept: float = math.inf
    best: float = math.inf
    stalled: int = 0
    """Kicks since the best cost last fell."""


@hot
def iterate(walk: Walk, params: "IteratedLocalSearch", memory: Memory) -> None:
    while walk.going():
        if walk.descend():
            continue
        cost = walk.cost()
        memory.stalled = 0 if cost < memory.best else memory.stalled + 1
        memory.best = min(memory.best, cost)
        observe(memory, memory.kept, cost - memory.kept)
        stuck = memory.stalled > params.patience * walk.size()
        if cost <= memory.kept + tolerance(walk, memory, params.temperature if stuck else 0.0):
            memory.kept = cost
            walk.keep()
        else:
            walk.revert()
        walk.kick(params.strength)


@dataclass(frozen=True)
class IteratedLocalSearch(WalkHeuristic):
    strength: int = 2
    temperature: float = 0.2
    patience: float = 0.2

    steer = iterate
    memory = Memory

    def __post_init__(self) -> None:
        require(
            1 <= self.strength <= MAX_STRENGTH, "strength", self.strength, f"1 to {MAX_STRENGTH}"
        )
        check_range(self, ("temperature", "patience"), 0, 1000)
