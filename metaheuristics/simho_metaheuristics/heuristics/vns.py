"""Variable neighbourhood search."""

import math
from dataclasses import dataclass

from simho_metaheuristics.core.errors import require
from simho_metaheuristics.core.jit import hot
from simho_metaheuristics.walks.heuristic import WalkHeuristic
from simho_metaheuristics.walks.protocols import MAX_STRENGTH, Walk


@dataclass
class Memory:
    kept: float = math.inf
    failures: int = 0


@hot
def shake_ever_harder(walk: Walk, params: "VariableNeighbourhoodSearch", memory: Memory) -> None:
    while walk.going():
        if walk.descend():
            continue
        cost = walk.cost()
        memory.failures = 0 if cost < memory.kept else memory.failures + 1
        if cost <= memory.kept:
            memory.kept = cost
            walk.keep()
        else:
            walk.revert()
        walk.kick(1 + memory.failures // params.tries % params.neighbourhoods)


@dataclass(frozen=True)
class VariableNeighbourhoodSearch(WalkHeuristic):
    neighbourhoods: int = 5
    tries: int = 3

    steer = shake_ever_harder
    memory = Memory

    def __post_init__(self) -> None:
        count = self.neighbourhoods
        require(1 <= count <= MAX_STRENGTH, "neighbourhoods", count, f"1 to {MAX_STRENGTH}")
        require(1 <= self.tries <= 10**9, "tries", self.tries, "1 to 10^9")
