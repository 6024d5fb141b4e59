"""Mechanism D: draws and schedules, which look at no result."""

from collections import Counter
from dataclasses import dataclass

from numpy.random import Generator

from simho_metaheuristics.adapters.unit_cube import OnUnitCube
from simho_metaheuristics.core.errors import InputError, require
from simho_metaheuristics.core.protocols import HasPopulation, SizesPopulation
from simho_metaheuristics.core.space import Params
from tuner.core.attempt import Attempt
from tuner.core.draft import Draft, Resume
from tuner.core.history import History
from tuner.core.protocols import BaseSelector
from tuner.core.scope import HeuristicSpec, Scope
from tuner.selectors.incremental import IncrementalSelector
from tuner.selectors.shares import check_divisible, check_share, check_solving, portion

MAX_POPULATION = 100_000


@dataclass(frozen=True)
class Draw(BaseSelector):
    """A heuristic, uniformly at random."""

    decides = ("heuristic",)

    def __call__(self, draft: Draft, history: History, rng: Generator) -> Draft:
        names = list(history.scope.heuristics)
        if draft.heuristic or isinstance(draft.init, Resume) or len(names) == 1:
            return draft
        return draft.fill(Draft(heuristic=names[rng.integers(len(names))], why="a random draw"))


@dataclass
class Growth(IncrementalSelector):
    """Each restart of a heuristic has `factor` times the population of the one before.

    After `restarts` of them it begins again at `first`, or else at the heuristic's usual size.
    Where the heuristic is open, those that have a population take turns.
    """

    factor: float = 2.0
    restarts: int = 9
    first: int | None = None
    decides = ("parameters",)

    def __post_init__(self) -> None:
        require(1 < self.factor <= 100, "factor", self.factor, "a number above 1 and at most 100")
        require(1 <= self.restarts <= 100, "restarts", self.restarts, "1 to 100")
        fits = self.first is None or 2 <= self.first <= MAX_POPULATION
        require(fits, "first", self.first, "2 to 100,000, or null")

    def check(self, scope: Scope) -> None:
        check_solving(scope)
        self.begin(scope)
        if not self._sizes:
            names = ", ".join(scope.heuristics)
            raise InputError(f"it needs a heuristic with a population, and was given {names}")
        for name, size in self._sizes.items():
            spec = scope.heuristics[name]
            spec.build(spec.space.default | {"population": size})

    def begin(self, scope: Scope) -> None:
        specs = scope.heuristics.items()
        usual = {name: population_of(spec, spec.space.default, scope) for name, spec in specs}
        self._sizes = {name: self.first or size for name, size in usual.items() if size}
        self._started: Counter[str] = Counter()

    def claimed(self, attempt: Attempt) -> None:
        name = attempt.heuristic
        self._started[name] = max(self._started[name], attempt.notes.get("restart", -1) + 1)

    def __call__(self, draft: Draft, history: History, rng: Generator) -> Draft:
        self.catch_up(history)
        name = draft.heuristic or min(self._sizes, key=self._started.__getitem__)
        if draft.params is not None or isinstance(draft.init, Resume) or name not in self._sizes:
            return draft
        restart = self._started[name]
        size = self._sizes[name] * self.factor ** (restart % (self.restarts + 1))
        population = round(min(size, MAX_POPULATION))
        return draft.fill(
            Draft(
                heuristic=name,
                params=history.scope.heuristics[name].space.default | {"population": population},
                slot=f"restart:{name}:{restart}",
                why=f"restart {restart}, population {population}",
                notes={"restart": restart},
            )
        )


@dataclass(frozen=True)
class Stop(BaseSelector):
    """Every attempt gets this share of the budget, unless it converges sooner."""

    share: float = 0.1
    decides = ("stop",)

    def __post_init__(self) -> None:
        check_share(self.share)

    def check(self, scope: Scope) -> None:
        check_divisible(scope)

    def __call__(self, draft: Draft, history: History, rng: Generator) -> Draft:
        stop = portion(history.scope, self.share)
        return draft if draft.stop else draft.fill(Draft(stop=stop.stop, seconds=stop.seconds))


@dataclass(frozen=True)
class PopulationStop(BaseSelector):
    """`factor` * population^`power` evaluations. With the power 1, `factor` generations."""

    factor: float = 1000.0
    power: float = 1.0
    decides = ("stop",)

    def __post_init__(self) -> None:
        require(0 < self.factor <= 1e9, "factor", self.factor, "a number above 0, at most 10^9")
        require(0 <= self.power <= 4, "power", self.power, "a number from 0 to 4")

    def check(self, scope: Scope) -> None:
        check_divisible(scope)

    def __call__(self, draft: Draft, history: History, rng: Generator) -> Draft:
        scope = history.scope
        spec = scope.heuristics[draft.heuristic or next(iter(scope.heuristics))]
        population = population_of(spec, draft.params or spec.space.default, scope)
        if population is None:
            return draft
        most = portion(scope, 1).stop or 1
        return draft.fill(
            Draft(stop=max(min(round(self.factor * population**self.power), most), 1))
        )


def population_of(spec: HeuristicSpec, params: Params, scope: Scope) -> int | None:
    """None for a heuristic without a population."""
    built = spec.build(params)
    heuristic = built.heuristic if isinstance(built, OnUnitCube) else built
    if isinstance(heuristic, SizesPopulation):
        return heuristic.population or heuristic.usual_population(scope.problem)
    return heuristic.population if isinstance(heuristic, HasPopulation) else None
