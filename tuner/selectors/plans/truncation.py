"""A population of runs, in which the worst start again from the best."""

import itertools
from dataclasses import dataclass
from typing import Any

from numpy.random import Generator

from simho_metaheuristics.core.errors import require
from simho_metaheuristics.core.parameters import Parameter
from simho_metaheuristics.core.space import Params, Space
from tuner.core.attempt import Attempt
from tuner.core.draft import Draft, Points
from tuner.core.history import History
from tuner.core.rounds import Plan
from tuner.selectors.incremental import outcome
from tuner.selectors.plans.planned import Planned
from tuner.selectors.shares import check_share, portion, resumable, resumed

REDRAWN = 0.25
"""The probability that a choice is drawn anew."""


@dataclass
class Truncation(Planned):
    """Each round gives each of `runs` runs `share` of the budget.

    Then the worst `replaced` of them each take the heuristic and the elite of one of the best
    `replaced`, and its parameters times 1 ± `perturbation`. A run that has ended makes way for
    a new one.
    """

    runs: int = 8
    share: float = 0.01
    replaced: float = 0.25
    perturbation: float = 0.2

    def __post_init__(self) -> None:
        require(2 <= self.runs <= 1000, "runs", self.runs, "2 to 1,000")
        check_share(self.share)
        require(0 < self.replaced <= 0.5, "replaced", self.replaced, "above 0 and at most 0.5")
        require(0 <= self.perturbation < 1, "perturbation", self.perturbation, "from 0 to below 1")

    def plan(self, history: History, rng: Generator, lap: int) -> Plan:
        step = portion(history.scope, self.share).fill(Draft(pausable=True))
        cut = max(round(self.runs * self.replaced), 1)
        outcomes = yield [step.fill(Draft(why="the first generation"))] * self.runs
        for generation in itertools.count(2):
            ranked = sorted(outcomes, key=outcome)
            top = [attempt for attempt in ranked[:cut] if attempt.succeeded]
            drafts = []
            for rank, attempt in enumerate(ranked):
                if top and rank >= self.runs - cut:
                    model = top[rng.integers(len(top))]
                    draft, why = self._copy(model, step, history, rng), f"copies {model.number}"
                elif resumable(attempt):
                    draft, why = resumed(attempt, step), f"ranks {rank + 1} of {self.runs}"
                else:
                    draft, why = step, "replaces a run that has ended"
                drafts.append(draft.fill(Draft(why=f"generation {generation}: {why}")))
            outcomes = yield drafts

    def _copy(self, model: Attempt, step: Draft, history: History, rng: Generator) -> Draft:
        space = history.scope.heuristics[model.heuristic].space
        return step.fill(
            Draft(
                heuristic=model.heuristic,
                params=perturbed(space, model.params, self.perturbation, rng),
                init=Points([solution for solution, _ in history.elite(model)]),
            )
        )


def perturbed(space: Space, params: Params, perturbation: float, rng: Generator) -> Params:
    """The parameters themselves if the result is forbidden."""

    def value_of(name: str, parameter: Parameter, values: Params) -> Any:
        if params.get(name) is None or (not parameter.numeric and rng.random() < REDRAWN):
            return parameter.from_unit(rng.random(), values)
        if not parameter.numeric:
            return params[name]
        step = params[name] * perturbation
        if parameter.type == "int" and perturbation:  # rounding must not undo it
            step = max(abs(step), 1)
        return parameter.nearest(params[name] + step * (-1) ** int(rng.integers(2)), values)

    moved = space.fill(value_of)
    return moved if space.allows(moved) else params
