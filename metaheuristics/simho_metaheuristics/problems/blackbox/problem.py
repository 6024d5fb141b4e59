"""A problem of which only the answers to single candidates are known."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from simho_metaheuristics.adapters.functions import user_traceback
from simho_metaheuristics.core.costs import Constrained, Failure
from simho_metaheuristics.core.protocols import Solution
from simho_metaheuristics.problems.blackbox.variables import TRAITS, Variables, describe_domain

MAX_ERROR = 4000


@dataclass(frozen=True, eq=False)
class Blackbox:
    name: str
    domain: Variables
    objective: Callable[[Solution], Any]
    maximize: bool = False
    start: Solution | None = None
    constraints: Sequence[Callable[[Solution], Any]] = ()
    reported: int = 0
    """How many values of constraints the objective returns after the cost."""
    sources: Mapping[str, Any] = field(default_factory=dict)
    """Digests of the user's code."""
    noisy: bool = False
    evaluators: Any = None
    """Processes that share a batch: they have `size`, `width(batch)` and `costs(batch)`."""

    @property
    def traits(self) -> frozenset[str]:
        return frozenset({TRAITS[type(self.domain)], "blackbox"})

    @property
    def size(self) -> int:
        return self.domain.size

    @property
    def constrained(self) -> bool:
        """Whether its costs are `Constrained`."""
        return bool(self.constraints or self.reported)

    @property
    def fingerprint(self) -> dict[str, Any]:
        return {**describe_domain(self.domain), "start": self.start, **self.sources}

    @property
    def parallel(self) -> int:
        return self.evaluators.size if self.evaluators else 1

    def stand_in(self) -> "Blackbox":
        """The same domain, with evaluations that cost nothing."""
        return Blackbox(self.name, self.domain, len)

    def width(self, batch: int) -> int:
        return self.evaluators.width(batch) if self.evaluators else batch

    def costs(self, batch: Sequence[Solution]) -> Iterable[float]:
        return self.evaluators.costs(batch) if self.evaluators else map(self.cost, batch)

    def cost(self, x: Solution) -> float:
        """Never raises. The user's code gets copies, which it is free to change."""
        try:
            answer = self.objective(x.copy())
            if type(answer) is Failure:
                return answer
            if self.constraints or self.reported:
                return self._constrained(x, _values(answer, 1 + self.reported))
            cost = float(answer) if isinstance(answer, float) else _values(answer, 1)[0]
        except (Exception, SystemExit) as error:
            return Failure(user_traceback(error)[-MAX_ERROR:])
        if not math.isfinite(cost):
            return Failure(f"{self.name} gave {cost}")
        return -cost if self.maximize else cost

    def _constrained(self, x: Solution, values: list[float]) -> float:
        cost, *limits = values
        limits += [value for rule in self.constraints for value in _limits(rule(x.copy()))]
        if not math.isfinite(cost) or any(map(math.isnan, limits)):
            return Failure(f"{self.name} gave {cost}, and the constraints {limits}")
        return Constrained(-cost if self.maximize else cost, limits)


def _values(answer: Any, count: int | None = None) -> list[float]:
    if isinstance(answer, tuple | list):
        values = [value for part in answer for value in _values(part)]
    elif answer is None or isinstance(answer, str | Mapping) or np.iscomplexobj(answer):
        raise TypeError(f"expected a real number as the result, not {answer!r:.100}")
    else:
        values = [float(value) for value in np.ravel(answer).tolist()]
    if count not in (None, len(values)):
        raise ValueError(f"expected {count} number(s) as the result, not {answer!r:.100}")
    return values


def _limits(answer: Any) -> list[float]:
    """A constraint may also answer whether it holds."""
    if np.asarray(answer).dtype == bool:
        return [0.0 if holds else 1.0 for holds in np.ravel(answer)]
    return _values(answer)
