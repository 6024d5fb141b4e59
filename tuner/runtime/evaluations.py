"""Keeping an attempt's evaluations until they are stored as rows."""

import math
from copy import copy

from simho_metaheuristics.core.protocols import Solution
from tuner.core.history import History
from tuner.core.rows import Block, block_of

MAX_ROWS = 100_000
"""Past so many evaluations of a study, a cheap objective keeps only its improvements."""
CHEAP_SECONDS = 0.001
MAX_NUMBERS = 25_000_000
"""Past so many numbers in solutions (200 MB), only an improvement's row has its solution."""


class EvaluationLog:
    def __init__(self, history: History) -> None:
        self.seconds = 0.0
        """What one evaluation has lately taken."""
        self._count = self._taken = history.spent
        self._best = history.best.cost if history.best else math.inf
        self._with_solutions = MAX_NUMBERS // max(history.scope.problem.domain.size, 1)
        self._solutions: list[Solution | None] = []
        self._costs: list[float] = []

    def add(self, solution: Solution, cost: float) -> None:
        self._count += 1
        if cost < self._best:
            self._best = cost
        elif self._count > MAX_ROWS and self.seconds < CHEAP_SECONDS:
            return
        elif self._count > self._with_solutions:
            solution = None
        self._solutions.append(copy(solution))
        self._costs.append(cost if cost < math.inf else math.inf)  # without a failure's text

    def take(self) -> Block | None:
        """Those since the last call. None if there were none."""
        if self._count == self._taken:
            return None
        block = block_of(self._solutions, self._costs) if self._costs else {}
        self._taken, self._solutions, self._costs = self._count, [], []
        return block
