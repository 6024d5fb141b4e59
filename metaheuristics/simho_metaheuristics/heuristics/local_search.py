"""Multi-start local search."""

from dataclasses import dataclass

from simho_metaheuristics.core.jit import hot
from simho_metaheuristics.walks.heuristic import WalkHeuristic
from simho_metaheuristics.walks.protocols import Walk


@dataclass
class Memory:
    descents: int = 0


@hot
def descend_and_restart(walk: Walk, params: "LocalSearch", memory: Memory) -> None:
    while walk.going():
        if not walk.descend():
            memory.descents += 1
            walk.restart()


@dataclass(frozen=True)
class LocalSearch(WalkHeuristic):
    steer = descend_and_restart
    memory = Memory
