"""Dividing each round among the members of a portfolio."""

import itertools
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from simho_metaheuristics.core.arrays import Array
from simho_metaheuristics.core.errors import require
from tuner.core.draft import Draft, configuration_key
from tuner.core.history import History
from tuner.core.rounds import Plan
from tuner.core.scope import Scope
from tuner.selectors.bandit import LATEST
from tuner.selectors.controllers import Arms, Controller, check_stages
from tuner.selectors.incremental import Notable, qualities_by_arm
from tuner.selectors.plans.planned import Planned
from tuner.selectors.predictors import Predictor
from tuner.selectors.shares import portion


@dataclass
class Allocation(Planned):
    """The budget makes `rounds` rounds. The first treats all members alike, and the controller's
    probabilities divide the later ones.

    A round shares out `slots` equal attempts. Without `slots`, each member has one attempt, and
    it shares out their length. The members are the heuristics, or `variants`
    configurations of each: its default, and random ones.
    """

    predictor: Predictor
    controller: Controller
    rounds: int = 6
    slots: int | None = None
    variants: int = 1
    decides = ("heuristic", "stop")

    def __post_init__(self) -> None:
        check_stages(self.predictor, self.controller)
        require(2 <= self.rounds <= 10_000, "rounds", self.rounds, "2 to 10,000")
        require(1 <= self.variants <= 100, "variants", self.variants, "1 to 100")
        fits = self.slots is None or 1 <= self.slots <= 10_000
        require(fits, "slots", self.slots, "1 to 10,000, or null")

    def plan(self, history: History, rng: Generator, lap: int) -> Plan:
        scope = history.scope
        members = self._members(scope, rng)
        records = [Notable(1, LATEST) for _ in members]
        share = 1 / (self.rounds * (self.slots or len(members)))
        probabilities = np.full(len(members), 1 / len(members))
        for number in itertools.count():
            going = list(range(len(members)))
            if self.slots and number:
                going = _apportioned(probabilities, self.slots, rng)
            drafts = []
            for member in going:
                times = 1 if self.slots else probabilities[member] * len(members)
                stop = portion(scope, share, times)
                why = f"round {number + 1}: its share is {probabilities[member]:.0%}"
                drafts.append(
                    members[member].fill(Draft(stop=stop.stop, seconds=stop.seconds, why=why))
                )
            for member, attempt in zip(going, (yield drafts), strict=True):
                records[member].add(attempt)
            ahead = max(self.rounds - number - 1, 1)
            seen = qualities_by_arm([record.attempts() for record in records])
            utilities = [self.predictor(qualities, ahead) for qualities in seen]
            pulls = np.array([record.count for record in records], float)
            used = min((number + 1) / self.rounds, 1)
            proposed = self.controller(Arms(utilities, pulls, used, probabilities))
            probabilities = proposed if proposed.any() else probabilities

    def _members(self, scope: Scope, rng: Generator) -> list[Draft]:
        if self.variants == 1:
            return [Draft(name) for name in scope.heuristics]
        members = {
            configuration_key(name, params): Draft(name, params)
            for name, spec in scope.heuristics.items()
            for params in [
                spec.space.default,
                *(spec.space.sample(rng) for _ in range(self.variants - 1)),
            ]
        }
        return list(members.values())


def _apportioned(probabilities: Array, slots: int, rng: Generator) -> list[int]:
    """Systematic sampling: each gets its due, rounded up or down by chance."""
    marks = (np.arange(slots) + rng.random()) / slots * probabilities.sum()
    return list(np.searchsorted(np.cumsum(probabilities)[:-1], marks, side="right").tolist())
