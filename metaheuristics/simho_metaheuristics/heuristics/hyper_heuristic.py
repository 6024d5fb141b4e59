"""A selection hyper-heuristic, which picks low-level moves by pheromone and visibility."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simho_metaheuristics.core.errors import check_range
from simho_metaheuristics.core.jit import hot, inlined
from simho_metaheuristics.walks.acceptance import Setbacks, observe, tolerance
from simho_metaheuristics.walks.heuristic import WalkHeuristic
from simho_metaheuristics.walks.protocols import OPERATORS, Walk

IMPROVED, UNCHANGED, WORSENED, STUCK = STATES = range(4)
"""What the last operator did, or that the best cost has not fallen for a long time."""

VISIBILITY = np.array(
    [
        [1.00, 1.00, 1.00, 0.50, 0.25],
        [0.50, 0.75, 1.00, 0.75, 0.50],
        [1.00, 1.00, 1.00, 0.50, 0.25],
        [0.25, 0.50, 0.75, 1.00, 1.00],
    ]
)
"""How well each operator suits each state beforehand: mild ones unless the walk stands still."""
LEAST_PHEROMONE = 0.002

Table = NDArray[np.float64]


@dataclass
class Memory(Setbacks):
    state: int = IMPROVED
    operator: int = -1
    kept: float = math.inf
    best: float = math.inf
    stalled: int = 0


@hot
def select_operators(
    walk: Walk, params: "HyperHeuristic", memory: Memory, pheromone: Table, visibility: Table
) -> None:
    while walk.going():
        if walk.repair():
            continue
        cost, kept = walk.cost(), memory.kept
        if memory.operator >= 0:
            trail = pheromone[memory.state]
            trail[memory.operator] += params.evaporation * ((cost < kept) - trail[memory.operator])
        memory.stalled = 0 if cost < memory.best else memory.stalled + 1
        memory.best = min(memory.best, cost)
        stuck = memory.stalled > params.patience * walk.size()
        observe(memory, kept, cost - kept)
        if cost <= kept + tolerance(walk, memory, params.temperature if stuck else 0.0):
            memory.kept = cost
            walk.keep()
        else:
            walk.revert()
        memory.state = (
            IMPROVED if cost < kept else STUCK if stuck else UNCHANGED if cost == kept else WORSENED
        )
        memory.operator = _draw(walk, pheromone[memory.state], visibility[memory.state])
        walk.operate(memory.operator)


@inlined
def _draw(walk: Walk, pheromone: Table, visibility: Table) -> int:
    chosen, total = 0, 0.0
    for operator in range(OPERATORS):
        weight = (pheromone[operator] + LEAST_PHEROMONE) * visibility[operator]
        total += weight
        if walk.uniform() * total < weight:
            chosen = operator
    return chosen


@dataclass(frozen=True)
class HyperHeuristic(WalkHeuristic):
    evaporation: float = 0.05
    beta: float = 1.0
    temperature: float = 0.1
    patience: float = 1.0

    steer = select_operators
    memory = Memory

    def __post_init__(self) -> None:
        for name, most in {
            "evaporation": 1,
            "beta": 20,
            "temperature": 1000,
            "patience": 1000,
        }.items():
            check_range(self, [name], 0, most)

    def tables(self, problem: Any) -> tuple[Table, Table]:
        """The pheromone is a running share of the uses that improved the solution."""
        return np.full((len(STATES), OPERATORS), 0.2), VISIBILITY**self.beta
