"""In tuning: the tasks that all configurations share, and what else a strategy may know."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, NamedTuple, Protocol, runtime_checkable

import numpy as np

from simho_metaheuristics.core.space import Params
from tuner.core.history import History
from tuner.core.scope import Scope
from tuner.core.standings import Standing, Standings

Aggregate = Literal["auto", "mean", "relative"]


class Configuration(NamedTuple):
    heuristic: str
    params: Params


class Task(NamedTuple):
    number: int
    instance: int
    """Its position among the test instances if `test`, otherwise among the others."""
    seed: int
    held_out: bool
    test: bool


@dataclass(frozen=True)
class TaskOrder:
    """Each pass visits every instance once, in a new order and with new seeds."""

    seed: int = 0
    instances: int = 1
    test_instances: int = 0
    deterministic: bool = False
    shuffle: bool = True

    @property
    def exact(self) -> bool:
        """Whether nothing can be held out, so that validation only completes the tasks."""
        return self.deterministic and not self.test_instances

    def count(self, held_out: bool = False) -> float:
        """A deterministic target has one task for each instance."""
        return self._size(held_out) if self.deterministic else math.inf

    def instance(self, number: int, held_out: bool = False) -> int:
        size = self._size(held_out)
        lap, position = divmod(number, size)
        if not self.shuffle or size == 1:
            return position
        return int(_permutation(self.seed, lap, held_out and not self.exact, size)[position])

    def task(self, number: int, held_out: bool = False) -> Task:
        """Seeds are from 2 to 2^31 - 1, which any program takes. Only held-out ones are odd."""
        fresh = held_out and not self.exact
        sequence = np.random.SeedSequence(self.seed, spawn_key=(number, fresh))
        seed = (int(sequence.generate_state(1)[0]) // 4 or 1) * 2 + fresh
        test = held_out and self.test_instances > 0
        return Task(number, self.instance(number, held_out), seed, held_out, test)

    def _size(self, held_out: bool) -> int:
        return (held_out and self.test_instances) or self.instances


@lru_cache(maxsize=4096)
def _permutation(seed: int, lap: int, held_out: bool, size: int) -> np.ndarray:
    return np.random.default_rng([seed, lap, held_out]).permutation(size)


@dataclass(frozen=True)
class TuningScope(Scope):
    tasks: TaskOrder = field(default_factory=TaskOrder)
    starts: Sequence[Configuration] = ()
    """The default, and then the user's starting configurations."""
    aggregate: Aggregate = "auto"
    target_seconds: float | None = None
    """A further budget: the sum of the times that the target's runs take."""

    def progress(self, history: History) -> float:
        """The share of the search's runs or time that is used."""
        used = history.spent + history.reserved, history.seconds, Standings.live(history).seconds
        limits = self.budget.units, self.budget.seconds, self.target_seconds
        return max((u / limit for u, limit in zip(used, limits, strict=True) if limit), default=0)


@runtime_checkable
class Judge(Protocol):
    """A selector that holds its own races, and so names the winner itself."""

    def ranking(self, history: History) -> Sequence[Standing]:
        """The best few, winner first: the same on every worker. None if nothing succeeded."""
