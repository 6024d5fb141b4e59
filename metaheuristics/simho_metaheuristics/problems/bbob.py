"""The 24 noiseless BBOB functions, through `ioh`."""

from typing import Any

import numpy as np

from simho_metaheuristics.core.domains import Box
from simho_metaheuristics.core.errors import require
from simho_metaheuristics.core.protocols import Solution

MAX_DIMENSION = 1000


class BBOB:
    traits = frozenset({"box"})

    def __init__(self, function: int = 1, dimension: int = 10, instance: int = 1) -> None:
        require(1 <= function <= 24, "function", function, "a number from 1 to 24")
        require(2 <= dimension <= MAX_DIMENSION, "dimension", dimension, "from 2 to 1,000")
        require(1 <= instance <= 100_000, "instance", instance, "a number from 1 to 100,000")
        import ioh

        self._arguments = function, dimension, instance
        self._function: Any = ioh.get_problem(function, instance, dimension, ioh.ProblemClass.BBOB)
        self.name = f"bbob-f{function}-{dimension}d-i{instance}"
        self.domain = Box(np.full(dimension, -5.0), np.full(dimension, 5.0))
        self.optimum = float(self._function.optimum.y)
        """For reports only."""

    def cost(self, x: Solution) -> float:
        return self._function(x.tolist() if isinstance(x, np.ndarray) else x)

    def __reduce__(self) -> tuple[type, tuple[int, int, int]]:
        return BBOB, self._arguments
