"""A problem of which only the answers to single candidates are known."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, Protocol

import numpy as np

from simho_metaheuristics.adapters.functions import user_traceback
from simho_metaheuristics.core.costs import Constrained, Failure, Measured, Printed
from simho_metaheuristics.core.errors import UnclearOutputError
from simho_metaheuristics.core.info import ProblemInfo
from simho_metaheuristics.core.objectives import Objectives
from simho_metaheuristics.core.protocols import Metrics, Solution
from simho_metaheuristics.problems.blackbox.variables import TRAITS, Variables, describe_domain

MAX_ERROR = 4000


class BatchEvaluator(Protocol):
    """Other processes, which evaluate in the problem's place and share a batch."""

    size: int

    @property
    def cost(self) -> Callable[[Solution], float]: ...

    def width(self, batch: int) -> int: ...

    def costs(self, batch: Sequence[Solution]) -> Iterable[float]: ...


@dataclass(frozen=True, eq=False)
class Blackbox:
    name: str
    domain: Variables
    objective: Callable[[Solution], Any]
    objectives: Objectives = field(default_factory=Objectives)
    start: Solution | None = None
    constraints: Sequence[Callable[[Solution], Any]] = ()
    reported: int = 0
    """How many values of constraints the objective returns after the cost."""
    sources: Mapping[str, Any] = field(default_factory=dict)
    """Digests of the user's code."""
    timeout: float | None = None
    """Of a function, for the `evaluators` to keep. A program keeps its own."""
    in_python: bool = False
    """Whether the user's code would run in this process."""
    noisy: bool = False
    evaluators: BatchEvaluator | None = None

    @property
    def traits(self) -> frozenset[str]:
        return frozenset({TRAITS[type(self.domain)], "blackbox"})

    @cached_property
    def info(self) -> ProblemInfo:
        info = ProblemInfo(
            objectives=self.objectives,
            start=self.start,
            noisy=self.noisy,
            constrained=bool(self.constraints or self.reported),
            stand_in=partial(Blackbox, self.name, self.domain, len),
            fingerprint=self._fingerprint,
        )
        if (shared := self.evaluators) is None:
            return info
        return replace(info, costs=shared.costs, parallel=shared.size, width=shared.width)

    def cost(self, x: Solution) -> float:
        """A failure is returned. The user's code gets copies, which it is free to change."""
        if self.evaluators:
            return self.evaluators.cost(x)
        metrics: Metrics = {}
        try:
            answer = self.objective(x.copy())
            if type(answer) is Failure:
                return answer
            if not isinstance(answer, float):
                answer, metrics = self.objectives.split(answer)
            if self.constraints or self.reported:
                return self._constrained(x, _values(answer, 1 + self.reported), metrics)
            cost = float(answer if isinstance(answer, float) else _values(answer, 1)[0])
        except UnclearOutputError:
            raise
        except (Exception, SystemExit) as error:
            return Failure(user_traceback(error)[-MAX_ERROR:])
        if not math.isfinite(cost):
            return Failure(f"{self.name} gave {cost}")
        score = self.objectives.score(cost)
        if type(answer) is Printed:
            return Printed(score, answer.line)
        return Measured(score, metrics) if metrics else score

    def _constrained(self, x: Solution, values: list[float], metrics: Metrics) -> float:
        values += [value for rule in self.constraints for value in _values(rule(x.copy()))]
        cost, limits = float(values[0]), list(map(_limit, values[1:]))
        if not math.isfinite(cost) or any(map(math.isnan, limits)):
            return Failure(f"{self.name} gave {cost}, and the constraints {limits}")
        return Constrained(self.objectives.score(cost), limits, metrics)

    def _fingerprint(self) -> dict[str, Any]:
        return {**describe_domain(self.domain), "start": self.start, **self.sources}


def _values(answer: Any, count: int | None = None) -> list[float]:
    """Truth values stay what they are, which one array of them all would forget."""
    if isinstance(answer, tuple | list):
        values = [value for part in answer for value in _values(part)]
    elif answer is None or isinstance(answer, str | Mapping) or np.iscomplexobj(answer):
        raise TypeError(f"expected a real number as the result, not {answer!r:.100}")
    elif np.ma.is_masked(answer):
        raise ValueError("the result is masked, so it has no value")
    else:
        items = np.ravel(answer).tolist()
        values = [bool(v) if isinstance(v, bool | np.bool_) else float(v) for v in items]
    if count not in (None, len(values)):
        raise ValueError(f"expected {count} number(s) as the result, not {answer!r:.100}")
    return values


def _limit(value: float) -> float:
    """A constraint may also answer whether it holds."""
    return float(not value) if isinstance(value, bool) else value
