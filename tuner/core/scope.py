"""What a strategy may choose from, and how much it may spend."""

import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from numpy.random import Generator

from simho_metaheuristics.core.info import ProblemInfo, info_of
from simho_metaheuristics.core.objectives import Objectives
from simho_metaheuristics.core.protocols import Heuristic, Problem, check_fit, length_of
from simho_metaheuristics.core.space import Params, Space
from tuner.core.rows import Prior

ChosenBy = Literal["user", "file", "suitability"]
"""Why a heuristic is on offer. The file is its problem's, or a preset's."""


class Budget(NamedTuple):
    """Totals over all workers and restarts; None is no limit. The first one reached ends it."""

    attempts: int | None = None
    units: int | None = None
    """Evaluations in solving, runs in tuning."""
    seconds: float | None = None


@dataclass(frozen=True)
class HeuristicSpec:
    name: str
    space: Space
    factory: Callable[..., Heuristic] | None = None
    """None where the target is the user's own, or the study is only read."""
    settings: Params = field(default_factory=dict)
    """The values of the parameters outside the space."""
    chosen_by: ChosenBy = "user"

    def build(self, params: Params) -> Heuristic:
        assert self.factory is not None
        return self.factory(**{**self.settings, **params})

    def granted(self, wishes: Params) -> Params:
        """The defaults, and those wishes that the heuristic takes and the user leaves open."""
        params = dict(self.space.default)
        for name, value in wishes.items():
            parameter = self.space.parameters.get(name)
            if parameter is None:
                if name in self.settings:
                    params[name] = value
            elif parameter.count > 1:
                params[name] = parameter.nearest(value, params) if parameter.numeric else value
        return params

    def length(self, params: Params, problem: Problem) -> int | None:
        """The evaluations of a whole run, if the heuristic has a length of its own."""
        return length_of(self.build(params), problem)

    def check(self, problem: Problem) -> None:
        check_fit(self.build(self.space.default), problem)


@dataclass(frozen=True)
class Scope:
    heuristics: Mapping[str, HeuristicSpec]
    subject: Problem | None = None
    """None in tuning, and where the study is only read."""
    budget: Budget = field(default_factory=Budget)
    seed: int = 0
    distinct: bool = False
    """Whether a configuration is worth only one trial, as in tuning."""
    objectives: Objectives = field(default_factory=Objectives)
    priors: Sequence[Prior] = ()
    """They are in no history, so they cost no budget and no answer can rest on them."""

    @property
    def problem(self) -> Problem:
        assert self.subject is not None, "only solve and run have a problem"
        return self.subject

    @cached_property
    def info(self) -> ProblemInfo:
        return ProblemInfo() if self.subject is None else info_of(self.subject)

    def rng(self, *purpose: int | str) -> Generator:
        """A generator that depends on the study's seed and the purpose alone."""
        words = [zlib.crc32(part.encode()) if isinstance(part, str) else part for part in purpose]
        return np.random.default_rng(np.random.SeedSequence(self.seed, spawn_key=words))


def usual_length(problem: Problem) -> int:
    """For a run that neither its heuristic nor the budget gives an end."""
    return 1000 * max(min(problem.domain.size, 100), 1)
