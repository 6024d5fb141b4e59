"""Simplified swarm optimization."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from numpy.random import Generator

from simho_metaheuristics.core.errors import check_range
from simho_metaheuristics.core.protocols import Solution
from simho_metaheuristics.core.search import Search
from simho_metaheuristics.walks.choices import Choices, Colony


@dataclass(frozen=True)
class SimplifiedSwarm(Colony):
    """For each decision, a particle follows its last solution, its best one, the swarm's best
    one or chance."""

    w_previous: float = 0.1
    w_personal: float = 0.4
    w_global: float = 0.5
    novelty: float = 4.0

    def __post_init__(self) -> None:
        super().__post_init__()
        check_range(self, ("w_previous", "w_personal", "w_global"), 0, 1)

    def search(self, choices: Choices, initial: Sequence[Solution], rng: Generator) -> Search:
        appeal = choices.closeness**self.beta
        missing = max(self.size - len(initial), 0)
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
