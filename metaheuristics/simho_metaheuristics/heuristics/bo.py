"""Bayesian optimization with expected improvement (Jones, Schonlau and Welch 1998)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from numpy.random import Generator

from simho_metaheuristics.core.errors import require
from simho_metaheuristics.core.protocols import Run, Solution
from simho_metaheuristics.core.search import Search, SearchRun
from simho_metaheuristics.core.threads import one_thread

MAX_DIMENSION = 1000


@dataclass(frozen=True)
class ModelBased:
    """What Bayesian optimization and TuRBO share."""

    design: float = 2.0
    kernel: Literal["rbf", "matern"] = "rbf"
    batch: int = 1

    def __post_init__(self) -> None:
        require(0 < self.design <= 100, "design", self.design, "a number above 0, at most 100")
        require(1 <= self.batch <= 1000, "batch", self.batch, "a whole number from 1 to 1,000")

    def check(self, problem: Any) -> None:
        allowed = f"one without a model, as there are over {MAX_DIMENSION:,} variables"
        require(problem.domain.size <= MAX_DIMENSION, "heuristic", "bo or turbo", allowed)

    def start(self, problem: Any, initial: Sequence[Solution], rng: Generator) -> Run:
        return SearchRun(problem, self._search(problem, initial, rng))

    def _search(self, problem: Any, initial: Sequence[Solution], rng: Generator) -> Search:
        raise NotImplementedError

    def _explore(self, problem: Any, initial: Sequence[Solution], rng: Generator) -> Any:
        """Evaluate designs until costs differ. Returns the surrogate, or None if they never do."""
        from simho_metaheuristics.models.surrogate import Surrogate  # SciPy takes long to import

        surrogate = Surrogate(problem, self.kernel == "rbf")
        while not surrogate.costs or surrogate.is_blank:
            if len(surrogate.costs) > 100 * problem.domain.size:
                return None
            count = max(round(self.design * problem.domain.size), 3)
            batch = surrogate.design(() if surrogate.costs else initial, count, rng)
            surrogate.add(batch, (yield batch))
        return surrogate


@dataclass(frozen=True)
class BayesianOptimization(ModelBased):
    def _search(self, problem: Any, initial: Sequence[Solution], rng: Generator) -> Search:
        from simho_metaheuristics.models.proposals import by_improvement

        surrogate = yield from self._explore(problem, initial, rng)
        while surrogate:
            batch: list[Solution] = []
            with one_thread():
                for _ in range(self.batch):
                    new = surrogate.first_new(by_improvement(surrogate.models(batch), rng))
                    batch += [] if new is None else [new]
            if not batch:
                return
            surrogate.add(batch, (yield batch))
