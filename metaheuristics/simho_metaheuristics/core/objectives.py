"""What is optimized: its name and its direction. Inside, every score is minimized."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, Self, TypeVar

import numpy as np

from simho_metaheuristics.core.errors import require
from simho_metaheuristics.core.protocols import Metrics

Direction = Literal["min", "max"]
Value = TypeVar("Value", float, float | None)

COST = "cost"
MAX_METRICS, MAX_ITEMS, MAX_TEXT = 1000, 10_000, 1000


@dataclass(frozen=True)
class Objectives:
    """The one place where a sign is turned. The first objective is the score."""

    directions: Mapping[str, Direction] = field(default_factory=lambda: {COST: "min"})

    @classmethod
    def parse(cls, given: Mapping[str, str] | None = None, maximize: bool = False) -> Self:
        if given is None:
            return cls({COST: "max" if maximize else "min"})
        one = isinstance(given, Mapping) and len(given) == 1
        require(one, "objectives", given, "one name with min or max, such as {error: min}")
        ((name, word),) = given.items()
        known = word in ("min", "minimize", "max", "maximize")
        require(known, f"objectives.{name}", word, "min or max")
        direction: Direction = "max" if word.startswith("max") else "min"
        require(direction == "max" or not maximize, "maximize", True, f"false, as {name} is min")
        return cls({str(name): direction})

    @property
    def name(self) -> str:
        return next(iter(self.directions))

    @cached_property
    def maximize(self) -> bool:
        return self.directions[self.name] == "max"

    @property
    def sign(self) -> int:
        """For whole arrays of scores."""
        return -1 if self.maximize else 1

    def score(self, value: float) -> float:
        """The user's value, to be minimized."""
        return 0 - value if self.maximize else value

    def value(self, score: Value) -> Value:
        """A score as the user knows it."""
        return 0 - score if score is not None and self.maximize else score

    def interval(self, low: float | None, high: float | None) -> tuple[float | None, float | None]:
        return (self.value(high), self.value(low)) if self.maximize else (low, high)

    def split(self, answer: Any) -> tuple[Any, Metrics]:
        """What the user's code returned, as the objective's part and the metrics."""
        if not isinstance(answer, Mapping):
            return answer, {}
        if self.name not in answer:
            raise ValueError(
                f"the result has the keys {', '.join(map(str, answer)):.200}, but no "
                f"'{self.name}': say which to optimize, as in objectives={{NAME: min}}"
            )
        metrics = dict(_flattened(answer))
        if len(metrics) > MAX_METRICS:
            raise ValueError(f"the result has more than {MAX_METRICS:,} metrics")
        if self.name == COST:
            metrics.pop(COST, None)
        return answer[self.name], metrics


def _flattened(answer: Mapping[Any, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in answer.items():
        if isinstance(value, Mapping):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", _storable(value)


def _storable(value: Any) -> Any:
    """An odd metric must not fail a run, so what is neither numbers nor text becomes text."""
    if value is None or type(value) in (float, int, bool):
        return value
    if np.ma.is_masked(value):
        return value.tolist() if value.size <= MAX_ITEMS else str(value)[:MAX_TEXT]
    try:
        numbers = np.asarray(value)
        if numbers.dtype.kind in "biuf" and numbers.size <= MAX_ITEMS:
            return numbers.tolist()
    except (TypeError, ValueError, RuntimeError):  # such as ragged lists, or a tensor on a GPU
        pass
    return str(value)[:MAX_TEXT]
