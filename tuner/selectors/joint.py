"""Mechanism S with one model for all heuristics and their parameters, and perhaps the stop."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from simho_metaheuristics.core.errors import require
from simho_metaheuristics.core.space import Params
from tuner.core.attempt import Attempt
from tuner.core.draft import Draft, Resume
from tuner.core.history import History
from tuner.core.scope import Scope
from tuner.samplers.base import Array
from tuner.samplers.surrogates import SurrogateSampler, standardized
from tuner.samplers.view import SamplerFactory, check_sampler
from tuner.selectors.incremental import Notable, Reader, outcome
from tuner.selectors.shares import check_solving

BEST, LATEST = 16, 80
CANDIDATES = 120
Configuration = tuple[str, Params]


class JointModel(Reader):
    """A configuration is a row: an indicator of its heuristic, and that heuristic's parameters
    in the unit cube. All other columns are 0."""

    def check(self, scope: Scope) -> None:
        check_solving(scope)

    def begin(self, scope: Scope) -> None:
        self._spaces = {name: spec.space for name, spec in scope.heuristics.items()}
        widths = [space.size + 1 for space in self._spaces.values()]
        self._columns = dict(zip(self._spaces, np.cumsum([0, *widths[:-1]]), strict=True))
        self._width = sum(widths)
        self.attempts = Notable(BEST, LATEST)

    def read(self, attempt: Attempt) -> None:
        if attempt.heuristic in self._spaces:
            self.attempts.add(attempt)

    def rows(self, configurations: Sequence[Configuration]) -> Array:
        rows = np.zeros((len(configurations), self._width))
        for row, (name, params) in zip(rows, configurations, strict=True):
            space, first = self._spaces[name], self._columns[name]
            given = {key: value for key, value in params.items() if value is not None}
            for key in given.keys() & space.parameters.keys():  # a schedule may leave the space
                given[key] = space.parameters[key].nearest(given[key], params)
            row[first : first + space.size + 1] = 1, *space.to_unit(given)
        return rows

    def observations(self, history: History) -> tuple[list[Attempt], Array] | None:
        """With standardized costs; running attempts count as middling. None while all are alike."""
        attempts = [*self.attempts.attempts(), *history.running.values()]
        costs = np.array([outcome(a) if a.finished else math.nan for a in attempts])
        if len(np.unique(costs[np.isfinite(costs)])) < 2:
            return None
        return attempts, standardized(costs)

    def untried(self, draft: Draft, history: History) -> list[str]:
        """The heuristics whose default is still to be run."""
        tried = {attempt.heuristic for attempt in history.attempts[: 4 * len(self._spaces)]}
        names = [name for name in self._names(draft) if name not in tried]
        return names if len(history.attempts) < 4 * len(self._spaces) else []

    def random(self, draft: Draft, rng: Generator) -> Configuration:
        names = self._names(draft)
        name = names[rng.integers(len(names))]
        return name, self._spaces[name].sample(rng)

    def candidates(self, draft: Draft, rng: Generator) -> list[Configuration]:
        """Random ones, and as many near the best."""
        found = [self.random(draft, rng) for _ in range(CANDIDATES // 2)]
        best = [a for a in self.attempts.best if a.heuristic in self._names(draft)][:4]
        for attempt, row in zip(best, self.rows(configurations_of(best)), strict=True):
            space, first = self._spaces[attempt.heuristic], self._columns[attempt.heuristic] + 1
            steps = rng.normal(0, 0.15, (CANDIDATES // 8, space.size))
            near = map(space.from_unit, np.clip(row[first : first + space.size] + steps, 0, 1))
            found += [(attempt.heuristic, params) for params in near if space.allows(params)]
        return found

    def _names(self, draft: Draft) -> list[str]:
        return [draft.heuristic] if draft.heuristic else list(self._spaces)


@dataclass
class Joint(JointModel):
    """After each heuristic's default, takes the candidate that a surrogate `sampler` expects most
    of. With probability `random_share` it takes a random one."""

    sampler: SamplerFactory
    random_share: float = 0.5
    decides = ("heuristic", "parameters")

    def __post_init__(self) -> None:
        check_sampler(self.sampler)
        self._surrogate: Any = self.sampler(seed=0)
        modelled = isinstance(self._surrogate, SurrogateSampler)
        require(modelled, "sampler", type(self._surrogate).__name__, "gp, et, rf or gbrt")
        require(0 <= self.random_share <= 1, "random_share", self.random_share, "from 0 to 1")

    def __call__(self, draft: Draft, history: History, rng: Generator) -> Draft:
        if draft.params is not None or isinstance(draft.init, Resume):
            return draft
        self.catch_up(history)
        seen = self.observations(history)
        if untried := self.untried(draft, history):
            name = untried[rng.integers(len(untried))]
            params, why = history.scope.heuristics[name].space.default, "the heuristic's default"
        elif seen is None or rng.random() < self.random_share:
            (name, params), why = self.random(draft, rng), "a random configuration"
        else:
            candidates, (attempts, costs) = self.candidates(draft, rng), seen
            known = self.rows(configurations_of(attempts))
            promise = self._surrogate.promise(known, costs, self.rows(candidates), rng)
            name, params = candidates[np.argmax(promise)]
            why = f"the most promising of {len(candidates)} configurations"
        return draft.fill(heuristic=name, params=params, notes={"why": why})


def configurations_of(attempts: Sequence[Attempt]) -> list[Configuration]:
    return [(attempt.heuristic, attempt.params) for attempt in attempts]
