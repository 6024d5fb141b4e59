"""What commands and entry points return. Fields read as attributes or as keys, at any depth."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, Literal, TypeGuard

import numpy as np

from simho_metaheuristics.core.protocols import Solution

Row = dict[str, Any]


class Result(Mapping[str, Any]):
    def to_dict(self) -> dict[str, Any]:
        """Strict JSON: arrays become lists, and NaN and infinities become None."""
        return dict(as_json(self))


class Fields(dict[str, Any], Result):
    """Where the names are not known beforehand, as with a user's parameters."""

    def __init__(self, given: Mapping[str, Any] | None = None, /, **more: Any) -> None:
        for name, value in {**(given or {}), **more}.items():
            self[name] = Fields(value) if _is_plain(value) else value

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(f"no field '{name}'; there are {', '.join(self)}") from None


@dataclass(frozen=True, eq=False)
class Declared(Result):
    """The base of the results whose fields are known."""

    def __getitem__(self, name: str) -> Any:
        if name not in self._names():
            raise KeyError(name)
        return vars(self)[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._names())

    def __len__(self) -> int:
        return len(self._names())

    def _names(self) -> list[str]:
        return [each.name for each in fields(self) if each.repr]


@dataclass(frozen=True, eq=False)
class Spent(Declared):
    attempts: int = 0
    evaluations: int = 0
    runs: int = 0
    seconds: float = 0.0


@dataclass(frozen=True, eq=False, kw_only=True)
class StudyResult(Declared):
    heuristic: str
    params: Fields
    first_failure: str | None = None
    failed_attempts: int = 0
    failed_evaluations: int = 0
    study: str | None = None
    """Its name. None under `AskTell`."""
    spent: Spent = field(default_factory=Spent)
    stopped: str = ""
    """Why it ended."""
    notes: Sequence[str] = ()
    """What the user should know about it."""
    overrides: str | None = None
    """In a multirun, those that tell its job from the others."""
    table: Callable[[], list[Row]] = field(default=list, repr=False)

    @cached_property
    def history(self) -> list[Row]:
        """One flat mapping for each evaluation of `solve`, or run of `tune` and `run`."""
        return self.table()

    def __getitem__(self, name: str) -> Any:
        return self.history if name == "history" else super().__getitem__(name)


@dataclass(frozen=True, eq=False, kw_only=True)
class SolveResult(StudyResult):
    cost: float
    solution: Solution
    metrics: Fields
    feasible: bool
    constraints: list[float] | None
    attempt: int
    rpd: float | None
    """The relative deviation from the optimum, if that is known."""
    samples: int | None = None
    """With `noisy`, the evaluations behind `cost`, whose 95% interval is `low` to `high`."""
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class RunResult(SolveResult):
    """`low`, `high` and `rpd` are of the mean, and the solution is the best of all seeds."""

    scores: list[float]
    mean: float
    infeasible_runs: int


@dataclass(frozen=True, eq=False, kw_only=True)
class Estimate(Declared):
    """A mean with its 95% interval."""

    mean: float | None = None
    low: float | None = None
    high: float | None = None
    runs: int = 0


@dataclass(frozen=True, eq=False, kw_only=True)
class Validation(Estimate):
    """Of the winner, on runs that had no part in choosing it."""

    on: Literal["fresh seeds", "test instances", "instances"]
    failures: int
    default_mean: float | None
    default_runs: int
    default_failures: int
    rpd: float | None


@dataclass(frozen=True, eq=False, kw_only=True)
class Gain(Estimate):
    """By how much the winner is better than the default, on the tasks that both ran."""

    relative: Estimate | None
    significant: bool


@dataclass(frozen=True, eq=False, kw_only=True)
class AblationStep(Declared):
    changes: Fields
    """For each parameter, its old value and its new one."""
    share: float | None
    """The model's guess at its part of the gain."""
    mean: float | None
    runs: int


@dataclass(frozen=True, eq=False, kw_only=True)
class TuneResult(StudyResult):
    is_default: bool
    validation: Validation
    gain: Gain
    ablation: list[AblationStep]
    failures: int
    timeouts: int
    capped: int
    command_line: str | None


def _is_plain(value: object) -> TypeGuard[Mapping[str, Any]]:
    return isinstance(value, Mapping) and not isinstance(value, Declared)


def rpd(cost: float | None, optimum: float | None) -> float | None:
    """The relative deviation from the optimum."""
    return cost / optimum - 1 if cost is not None and optimum and optimum > 0 else None


def as_json(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): as_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [as_json(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
