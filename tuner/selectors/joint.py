"""Mechanism S with one model for all heuristics and their parameters, and perhaps the stop."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from simho_metaheuristics.core.arrays import Array
from simho_metaheuristics.core.errors import require
from tuner.core.attempt import Attempt
from tuner.core.draft import Draft, Resume
from tuner.core.encoding import Encoding, unit_point
from tuner.core.history import History
from tuner.core.scope import Scope
from tuner.core.tasks import Configuration
from tuner.samplers.surrogates import SurrogateSampler, standardized
from tuner.samplers.view import SamplerFactory, check_sampler
from tuner.selectors.incremental import IncrementalSelector, Notable, outcome
from tuner.selectors.shares import check_solving

BEST, LATEST = 16, 80
CANDIDATES = 120


class JointModel(IncrementalSelector):
    """What one model of all heuristics is fitted to, and chooses among."""

    def check(self, scope: Scope) -> None:
        check_solving(scope)

    def begin(self, scope: Scope) -> None:
        self._spaces = {name: spec.space for name, spec in scope.heuristics.items()}
        self._encoding = Encoding(scope.heuristics)
        self.attempts = Notable(BEST, LATEST)

    def read(self, attempt: Attempt) -> None:
        if attempt.heuristic in self._spaces:
            self.attempts.add(attempt)

    def rows(self, configurations: Sequence[Configuration]) -> Array:
        return self._encoding.blocks(configurations)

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
        return Configuration(name, self._spaces[name].sample(rng))

    def candidates(self, draft: Draft, rng: Generator) -> list[Configuration]:
        """Random ones, and as many near the best."""
        found = [self.random(draft, rng) for _ in range(CANDIDATES // 2)]
        best = [a for a in self.attempts.best if a.heuristic in self._names(draft)][:4]
        for attempt in best:
            name, space = attempt.heuristic, self._spaces[attempt.heuristic]
            centre = np.nan_to_num(unit_point(space, attempt.params), nan=0.5)
            steps = rng.normal(0, 0.15, (CANDIDATES // 8, space.size))
            near = map(space.from_unit, np.clip(centre + steps, 0, 1))
            found += [Configuration(name, params) for params in near if space.allows(params)]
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
        return draft.fill(Draft(heuristic=name, params=params, why=why))


def configurations_of(attempts: Sequence[Attempt]) -> list[Configuration]:
    return [Configuration(attempt.heuristic, attempt.params) for attempt in attempts]
