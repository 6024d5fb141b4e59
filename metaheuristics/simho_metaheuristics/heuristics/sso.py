"""Simplified swarm optimization."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from numpy.random import Generator

from simho_metaheuristics.core.errors import require
from simho_metaheuristics.core.populations import check_population
from simho_metaheuristics.core.protocols import Run, Solution
from simho_metaheuristics.core.search import Search, SearchRun
from simho_metaheuristics.walks.choices import ChoiceHeuristic, Choices

USUAL_POPULATION = 10


@dataclass(frozen=True)
class SimplifiedSwarm(ChoiceHeuristic):
    """For each decision, a particle follows its last solution, its best one, the swarm's best
    one or chance."""

    population: int | None = None
    w_previous: float = 0.1
    w_personal: float = 0.4
    w_global: float = 0.5
    novelty: float = 4.0
    beta: float = 3.0

    def __post_init__(self) -> None:
        check_population(self.population, 1)
        for name in ("w_previous", "w_personal", "w_global"):
            require(0 <= getattr(self, name) <= 1, name, getattr(self, name), "0 to 1")
        require(0.01 <= self.novelty <= 10**6, "novelty", self.novelty, "0.01 to 10^6")
        require(0 <= self.beta <= 20, "beta", self.beta, "0 to 20")

    def usual_population(self, problem: Any) -> int:
        return USUAL_POPULATION

    def start(self, problem: Any, initial: Sequence[Solution], rng: Generator) -> Run:
        return SearchRun(problem, self._search(self.choices(problem), initial, rng))

    def _search(self, choices: Choices, initial: Sequence[Solution], rng: Generator) -> Search:
        appeal = choices.closeness**self.beta
        missing = max((self.population or USUAL_POPULATION) - len(initial), 0)
        swarm = [*initial, *choices.build(appeal, missing, rng)]
        bests, least = list(swarm), [math.inf] * len(swarm)
        while True:
            costs = yield swarm
            for particle, cost in enumerate(costs):
                if cost <= least[particle]:
                    bests[particle], least[particle] = swarm[particle], cost
            leader = choices.made_by(bests[least.index(min(least))])
            shared = self.w_global * leader + self.novelty / appeal.size
            own = (
                self.w_previous * choices.made_by(last) + self.w_personal * choices.made_by(best)
                for last, best in zip(swarm, bests, strict=True)
            )
            swarm = [choices.build(appeal * (shared + weights), 1, rng)[0] for weights in own]
