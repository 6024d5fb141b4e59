"""Threshold accepting."""

from dataclasses import dataclass

from simho_metaheuristics.core.errors import require
from simho_metaheuristics.core.jit import hot
from simho_metaheuristics.walks.acceptance import Setbacks, observe
from simho_metaheuristics.walks.heuristic import WalkHeuristic
from simho_metaheuristics.walks.protocols import Walk

FROZEN = 1e-3
"""At this share of the first threshold, cooling starts over."""


@dataclass
class Memory(Setbacks):
    share: float = 1.0
    moves: int = 0


@hot
def accept_below_threshold(walk: Walk, params: "ThresholdAccepting", memory: Memory) -> None:
    while walk.going():
        memory.moves += 1
        if memory.moves == params.sweeps * walk.size():
            memory.moves = 0
            memory.share = memory.share * params.cooling if memory.share > FROZEN else 1.0
        observe(memory, walk.size(), walk.change())
        walk.try_move(1e-300 + params.threshold * memory.share * memory.typical)


@dataclass(frozen=True)
class ThresholdAccepting(WalkHeuristic):
    threshold: float = 1.0
    cooling: float = 0.85
    sweeps: int = 100

    steer = accept_below_threshold
    memory = Memory

    def __post_init__(self) -> None:
        require(0 <= self.threshold <= 1000, "threshold", self.threshold, "0 to 1000")
        require(0 < self.cooling <= 1, "cooling", self.cooling, "above 0, and at most 1")
        require(1 <= self.sweeps <= 10**9, "sweeps", self.sweeps, "1 to 10^9")
