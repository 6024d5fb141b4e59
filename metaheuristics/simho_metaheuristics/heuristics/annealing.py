"""Simulated annealing."""

from dataclasses import dataclass
from typing import Any

from simho_metaheuristics.core.errors import require
from simho_metaheuristics.core.jit import hot
from simho_metaheuristics.walks.acceptance import Setbacks, observe, tolerance
from simho_metaheuristics.walks.heuristic import WalkHeuristic
from simho_metaheuristics.walks.protocols import Walk

USUAL_CYCLES = 10


@dataclass
class Memory(Setbacks):
    temperature: float = 0.0
    factor: float = 1.0
    cycle: int = 0
    """The moves of this cooling cycle."""
    left: int = 0


@hot
def anneal(walk: Walk, params: "Annealing", memory: Memory) -> None:
    """A run does not know its budget. So it cools again and again, each time twice as slowly."""
    while walk.going():
        if not memory.left:
            memory.cycle = memory.left = 2 * memory.cycle or params.sweeps * walk.size()
            memory.temperature, memory.setbacks = params.temperature, 0
            memory.factor = params.cooling ** (1 / memory.cycle)
        memory.left -= 1
        memory.temperature *= memory.factor
        observe(memory, walk.cost(), walk.change())
        walk.try_move(tolerance(walk, memory, memory.temperature))


@dataclass(frozen=True)
class Annealing(WalkHeuristic):
    temperature: float = 0.4
    cooling: float = 0.05
    sweeps: int = 10

    steer = anneal
    memory = Memory

    def __post_init__(self) -> None:
        require(0 <= self.temperature <= 1000, "temperature", self.temperature, "0 to 1000")
        require(0 < self.cooling <= 1, "cooling", self.cooling, "above 0, and at most 1")
        require(1 <= self.sweeps <= 10**9, "sweeps", self.sweeps, "1 to 10^9")

    def length(self, problem: Any) -> int | None:
        """Whole cycles, after the first solution. With delta moves, a sweep is an evaluation."""
        return super().length(problem) and 1 + self.sweeps * (2**USUAL_CYCLES - 1)
