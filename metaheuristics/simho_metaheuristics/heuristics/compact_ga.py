"""The compact genetic algorithm."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from simho_metaheuristics.core.populations import check_population
from simho_metaheuristics.core.protocols import Run, Solution
from simho_metaheuristics.core.search import Search, SearchRun
from simho_metaheuristics.walks.choices import ChoiceHeuristic, Choices

NEAR_FIRST = 8
"""On a tour, the first frequencies fall with this power of an edge's length."""
HEAD_START = 0.5
"""The share of the first frequencies that the best given solution decides."""


@dataclass(frozen=True)
class CompactGA(ChoiceHeuristic):
    """A population is only imagined: the frequency of each choice in it. Of two samples, the
    winner takes the loser's place. As usual, a bit's frequency stays within 1/n of 0 and 1."""

    population: int | None = None

    def __post_init__(self) -> None:
        check_population(self.population, 2)

    def usual_population(self, problem: Any) -> int:
        size = problem.domain.size
        return max(8, round(math.sqrt(size) * math.log(size)))

    def start(self, problem: Any, initial: Sequence[Solution], rng: Generator) -> Run:
        step = 1 / (self.population or self.usual_population(problem))
        return SearchRun(problem, self._search(self.choices(problem), step, initial, rng))

    def _search(
        self, choices: Choices, step: float, initial: Sequence[Solution], rng: Generator
    ) -> Search:
        frequency = choices.closeness**NEAR_FIRST
        frequency /= frequency.sum(axis=1, keepdims=True)
        rows, options = frequency.shape
        floor = 1 / max(rows * (options - 1), 3)
        if len(initial):
            costs = yield initial
            best = choices.made_by(initial[costs.index(min(costs))])
            frequency += HEAD_START * (best - frequency)
        while True:
            a, b = choices.build(frequency, 2, rng)
            cost_a, cost_b = yield [a, b]
            gain = np.subtract(choices.made_by(a), choices.made_by(b), dtype=float)
            frequency += (step if cost_a <= cost_b else -step) * gain
            np.clip(frequency, floor, 1 - floor, out=frequency)
