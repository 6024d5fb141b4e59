"""Accepting a worse solution by chance, whatever the scale of the costs."""

import math
from dataclasses import dataclass

from simho_metaheuristics.core.jit import inlined
from simho_metaheuristics.walks.protocols import Walk

SAMPLE = 500
PENALTY = 1e4
"""An increase of so many times the cost is a penalty, and says nothing about the landscape."""


@dataclass
class Setbacks:
    """The first increases in cost that a heuristic meets, which are its unit of temperature."""

    setbacks: int = 0
    typical: float = 0.0
    """Their geometric mean."""


@inlined
def observe(memory: Setbacks, cost: float, change: float) -> None:
    limit = PENALTY * abs(cost)
    if memory.typical > limit:  # it was measured among penalized solutions
        memory.setbacks = 0
    if memory.setbacks < SAMPLE and 0 < change < limit:
        memory.setbacks += 1
        weight = 1 / memory.setbacks
        memory.typical = memory.typical ** (1 - weight) * change**weight


@inlined
def tolerance(walk: Walk, memory: Setbacks, temperature: float) -> float:
    """Metropolis' rule as a limit on the increase. It is positive, so that ties pass."""
    return 1e-300 - temperature * memory.typical * math.log(1 - walk.uniform())
