"""Random search."""

from collections.abc import Sequence
from dataclasses import dataclass

from numpy.random import Generator

from simho_metaheuristics.core.protocols import Problem, Run, Solution
from simho_metaheuristics.core.search import Search, SearchRun

BATCH = 64


@dataclass(frozen=True)
class RandomSearch:
    def start(self, problem: Problem, initial: Sequence[Solution], rng: Generator) -> Run:
        return SearchRun(problem, self._search(problem, initial, rng))

    def _search(self, problem: Problem, initial: Sequence[Solution], rng: Generator) -> Search:
        yield initial
        while True:
            yield [problem.domain.sample(rng) for _ in range(BATCH)]
