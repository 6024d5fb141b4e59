"""H-SPPBO's parameters."""

from dataclasses import dataclass
from typing import Literal

from simho_metaheuristics.core.errors import InputError, check_range, require
from simho_metaheuristics.problems.tsp.dynamic import DynamicTSP
from simho_metaheuristics.problems.tsp.static import TSP

MAX_CITIES = 10_000
"""The tables take 22 n^2 bytes: 2.2 GB at this size."""
MAX_ENTITIES = 10_000
MAX_EXPONENT = 25
STATIC_ITERATIONS = 2600


@dataclass(frozen=True)
class Parameters:
    w_persprev: float = 0.075
    w_persbest: float = 0.075
    w_parentbest: float = 0.01
    alpha: float = 1
    beta: float = 5
    theta: float = 0.25
    reaction: Literal["full", "partial"] = "partial"
    children: int = 3
    levels: int = 3
    pause: int = 5
    """The least number of iterations between two reactions."""

    def __post_init__(self) -> None:
        ranges = {
            **dict.fromkeys(("w_persprev", "w_persbest", "w_parentbest"), (0, 100)),
            **dict.fromkeys(("alpha", "beta"), (0, MAX_EXPONENT)),
            **{"theta": (0, 1), "children": (1, 100), "levels": (1, 100), "pause": (0, 10**9)},
        }
        for name, (low, high) in ranges.items():
            check_range(self, [name], low, high)
        require(
            self.entities <= MAX_ENTITIES,
            "levels",
            self.levels,
            f"a tree of at most {MAX_ENTITIES:,} entities, with {self.children} children each",
        )

    @property
    def entities(self) -> int:
        return sum(self.children**level for level in range(self.levels))

    def length(self, problem: TSP) -> int:
        """One evaluation is one tour built."""
        dynamic = problem.schedule.iterations if isinstance(problem, DynamicTSP) else None
        return self.entities * (dynamic or STATIC_ITERATIONS)

    def check(self, problem: TSP) -> None:
        if problem.size > MAX_CITIES:
            raise InputError(
                f"hsppbo takes at most {MAX_CITIES:,} cities, as its memory grows with their "
                f"square; {problem.name} has {problem.size:,}"
            )
