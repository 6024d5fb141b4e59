"""The dynamic TSP: from time to time, cities swap positions in pairs.

A swap only relabels cities. So tours are kept as sequences of positions, named after the
city that stood there first: distances never change, and a change rewrites the stored tours.
"""

import math
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from simho_metaheuristics.core.errors import require
from simho_metaheuristics.core.info import ProblemInfo, portrayed
from simho_metaheuristics.problems.tsp.static import TSP

MAX_ITERATIONS = 10_000_000


@dataclass(frozen=True)
class Schedule:
    """When cities move, in iterations counted from 0, and how many of them."""

    intensity: float = 0.25
    iterations: int = 2600
    first_change: int = 2000
    period: int = 100

    def __post_init__(self) -> None:
        require(0 <= self.intensity <= 1, "intensity", self.intensity, "a share from 0 to 1")
        require(self.iterations <= MAX_ITERATIONS, "iterations", self.iterations, "at most 10^7")
        require(self.period >= 1, "period", self.period, "at least 1")
        require(
            1 <= self.first_change < self.iterations,
            "first_change",
            self.first_change,
            f"at least 1 and below iterations ({self.iterations})",
        )

    @property
    def changes(self) -> range:
        """The iterations that start with a change."""
        return range(self.first_change, self.iterations, self.period)


@dataclass(frozen=True, eq=False)
class DynamicTSP(TSP):
    """A run's score is its mean best length just before each change and at the end."""

    schedule: Schedule = Schedule()

    @property
    def traits(self) -> frozenset[str]:
        return frozenset({"dynamic_tsp"})

    @property
    def info(self) -> ProblemInfo:
        return replace(super().info, whole_runs=True)

    def change(self, rng: Generator) -> NDArray[np.int64]:
        """Where the city at each position moves to."""
        # Rounding first keeps 0.07 * 100 = 7.000000000000001 from counting as 8.
        pairs = math.ceil(round(self.schedule.intensity * self.size, 9)) // 2
        left, right = rng.choice(self.size, (2, pairs), replace=False)
        destination = np.arange(self.size)
        destination[left], destination[right] = right, left
        return destination

    def _portrait(self) -> dict[str, Any]:
        metric, table, rounded = self.distances
        distances = {"metric": metric, "table": portrayed(table), "rounded": rounded}
        return super()._portrait() | {"schedule": asdict(self.schedule), "distances": distances}
