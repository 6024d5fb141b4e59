"""Population-based ant colony optimization."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from simho_metaheuristics.core.errors import require
from simho_metaheuristics.core.protocols import Solution
from simho_metaheuristics.core.search import Search
from simho_metaheuristics.walks.choices import Choices, Colony


@dataclass(frozen=True)
class PopulationACO(Colony):
    """The pheromone is that of a few stored solutions: the best ant of each of the latest
    generations, and the best of all. Nothing evaporates; a solution takes its share with it."""

    archive: int = 3
    elitism: float = 0.5
    novelty: float = 5.0

    def __post_init__(self) -> None:
        super().__post_init__()
        require(1 <= self.archive <= 1000, "archive", self.archive, "1 to 1000")
        require(0 <= self.elitism <= 1, "elitism", self.elitism, "a share from 0 to 1")

    def search(self, choices: Choices, initial: Sequence[Solution], rng: Generator) -> Search:
        count, appeal = self.size, choices.closeness**self.beta
        stored: deque[Any] = deque()
        tally, elite, least = np.zeros(appeal.shape), np.zeros(appeal.shape, bool), math.inf
        ants = list(initial) or choices.build(appeal, count, rng)
        while True:
            costs = yield ants
            winner = int(np.argmin(costs))
            stored.append(choices.made_by(ants[winner]))
            tally += stored[-1]
            if costs[winner] <= least:
                elite, least = stored[-1], costs[winner]
            if len(stored) > self.archive:
                tally -= stored.popleft()
            pheromone = self.elitism * elite + (1 - self.elitism) / len(stored) * tally
            ants = choices.build(appeal * (pheromone + self.novelty / appeal.size), count, rng)
