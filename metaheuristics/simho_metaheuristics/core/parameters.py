"""One parameter of a search space, and its map to the unit interval."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np

from simho_metaheuristics.core.errors import InputError, SettingError, require, unknown
from simho_metaheuristics.core.expressions import Expression, Values

TYPES = ("float", "int", "choice", "ordinal")
Bound = float | str
MAX_CHOICES = 100_000
MAX_BOUND = {"int": 2**63 - 1, "float": 1e300}
"""Samplers keep integers in 64 bits, and take the difference of two floats."""


class EmptyRangeError(InputError):
    """Dependent bounds have crossed, for these values of their parents."""


@dataclass(frozen=True)
class Parameter:
    type: str
    low: Bound | None = None
    high: Bound | None = None
    """A bound is a number, or an expression over other parameters."""
    log: bool = False
    choices: tuple[Any, ...] = ()
    default: Any = None
    when: str | None = None
    digits: int | None = None
    """The decimal places to which proposed floats are rounded."""

    @classmethod
    def parse(cls, spec: Any) -> "Parameter":
        """From the mapping that users write. A list is a choice; a single value is fixed."""
        if not isinstance(spec, Mapping):
            spec = {"choices": listed if isinstance(listed := _plain(spec), list) else [spec]}
        given = {key: _plain(value) for key, value in spec.items() if value is not None}
        for key in given.keys() - (names := [field.name for field in fields(cls)]):
            raise unknown("key", str(key), names)
        choices = given.get("choices", ())
        require(isinstance(choices, list | tuple | range), "choices", choices, "a list")
        require(not choices[MAX_CHOICES:], "choices", choices, f"at most {MAX_CHOICES:,} of them")
        given.setdefault("type", "choice" if "choices" in given else "float")
        bounds = {key: _number_or_text(given[key]) for key in ("low", "high") if key in given}
        if given["type"] in ("float", "int") and "default" in given:
            given["default"] = _number_or_text(given["default"])
        given.update(bounds, choices=tuple(map(_plain, choices)))
        return cls(**given)

    def __post_init__(self) -> None:
        require(self.type in TYPES, "type", self.type, f"one of {', '.join(TYPES)}")
        require(isinstance(self.log, bool), "log", self.log, "true or false")
        require(isinstance(self.when, str | None), "when", self.when, "an expression, as text")
        rounds = self.type == "float" and isinstance(self.digits, int) and 0 <= self.digits < 16
        require(rounds or self.digits is None, "digits", self.digits, "0 to 15, for the type float")
        if self.numeric:
            self._check_range()
        else:
            self._check_choices()

    def describe(self) -> dict[str, Any]:
        """What `parse` reads back."""
        spec = {field.name: getattr(self, field.name) for field in fields(self)}
        spec["choices"] = list(self.choices) or None
        return {key: value for key, value in spec.items() if value is not None}

    @property
    def numeric(self) -> bool:
        return self.type in ("float", "int")

    @property
    def dependent(self) -> bool:
        return isinstance(self.low, str) or isinstance(self.high, str)

    @property
    def count(self) -> float:
        """How many values there are: 1 if fixed, infinite if continuous or dependent."""
        if not self.numeric:
            return len(self.choices)
        if self.dependent:
            return math.inf
        low, high = self.bounds({})
        return high - low + 1 if self.type == "int" or low == high else math.inf

    @cached_property
    def parents(self) -> frozenset[str]:
        return frozenset(name for part in self._expressions.values() for name in part.names)

    def active(self, values: Values) -> bool:
        if self.when is not None and not self._expressions["when"](values):
            return False
        return not self.dependent or None not in (self._bound(k, values) for k in ("low", "high"))

    def bounds(self, values: Values) -> tuple[Any, Any]:
        low, high = self._bound("low", values), self._bound("high", values)
        if low > high:
            known = {name: values.get(name) for name in sorted(self.parents)}
            raise EmptyRangeError(f"the range ({self.low}, {self.high}) is empty for {known}")
        return low, high

    def from_unit(self, unit: float, values: Values) -> Any:
        if not self.numeric:
            return self.choices[max(0, min(int(unit * len(self.choices)), len(self.choices) - 1))]
        low, high = self.bounds(values)
        start, end = self._scale(low, high)
        value = start + unit * (end - start)
        return self._within(math.exp(value) if self.log else value, low, high)

    def to_unit(self, value: Any, values: Values) -> float:
        if not self.numeric:
            return (self.choices.index(value) + 0.5) / len(self.choices)
        start, end = self._scale(*self.bounds(values))
        scaled = math.log(value) if self.log else value
        return (scaled - start) / (end - start) if end > start else 0.5

    def default_value(self, values: Values) -> Any:
        if self.default is None:
            return self.from_unit(0.5 if self.numeric else 0, values)
        return self.nearest(self.default, values)

    def nearest(self, value: Any, values: Values) -> Any:
        """The value itself if allowed; otherwise the nearer bound, or the first choice."""
        if not self.numeric:
            return self.choices[self.choices.index(value) if value in self.choices else 0]
        return self._within(value, *self.bounds(values))

    def holds(self, value: Any, values: Values) -> bool:
        if not self.numeric:
            return value in self.choices
        low, high = self.bounds(values)
        inside = isinstance(value, Real) and low <= value <= high
        return inside and (self.type == "float" or value % 1 == 0)

    def checked(self, key: str, value: Any, values: Values) -> Any:
        """A user's value, as the parameter's type."""
        allowed = (
            "a value of the type {} from {} to {}".format(self.type, *self.bounds(values))
            if self.numeric
            else f"one of {list(self.choices)}"
        )
        require(self.holds(value, values), key, value, allowed)
        return self.nearest(value, values)

    def _within(self, value: float, low: Any, high: Any) -> Any:
        if self.digits is not None:
            value = round(value, self.digits)
        return min(max(round(value) if self.type == "int" else float(value), low), high)

    @cached_property
    def _expressions(self) -> dict[str, Expression]:
        texts = {"when": self.when, "low": self.low, "high": self.high}
        return {key: Expression(text) for key, text in texts.items() if isinstance(text, str)}

    def _bound(self, key: str, values: Values) -> Any:
        bound = getattr(self, key)
        if isinstance(bound, str) and (bound := self._expressions[key](values)) is None:
            return None
        number = _number_or_text(bound)
        if not (isinstance(number, int | float) and math.isfinite(number)):
            raise InputError(f"the bound {getattr(self, key)!r:.200} is {bound!r:.40}, no number")
        return int(number) if self.type == "int" else float(number)

    def _scale(self, low: float, high: float) -> tuple[float, float]:
        margin = 0.5 if self.type == "int" else 0  # so that the ends get a whole share
        low, high = low - margin, high + margin
        return (math.log(low), math.log(high)) if self.log else (low, high)

    def _check_range(self) -> None:
        require(not self.choices, "choices", self.choices, f"none for the type {self.type}")
        for key in ("low", "high", "default"):
            value = getattr(self, key)
            if isinstance(value, str) if key != "default" else value is None:
                continue
            most = MAX_BOUND[self.type]
            fits = isinstance(value, int | float) and abs(value) <= most
            require(fits, key, value, f"a finite number, of a size up to {most:.2g}")
            require(self.type == "float" or value == int(value), key, value, "a whole number")
        low, high = self.low, self.high
        if self.log and not (isinstance(low, int | float) and low > 0):
            raise SettingError("low", low, "a number above 0, as the scale is logarithmic")
        if isinstance(low, int | float) and isinstance(high, int | float):
            require(low <= high, "low", low, f"at most high ({high})")
            inside = self.default is None or low <= self.default <= high
            require(inside, "default", self.default, f"a number from {low} to {high}")
            if self.digits is not None and low < high:
                self._check_digits(self.digits, low, high)

    def _check_digits(self, digits: int, low: float, high: float) -> None:
        """Values that are rounded out of the range all become its bound."""
        first, last = (Decimal(repr(float(bound))).scaleb(digits) for bound in (low, high))
        varies = math.floor(last) > math.ceil(first)
        wanted = f"enough decimal places to tell the values from {low} to {high} apart"
        require(varies and not (self.log and first < 1), "digits", digits, wanted)

    def _check_choices(self) -> None:
        for key in ("low", "high", "log"):
            value = getattr(self, key)
            require(value is None or value is False, key, value, f"none for the type {self.type}")
        choices = list(self.choices)
        plain = all(isinstance(choice, str | int | float | None) for choice in choices)
        require(choices and plain, "choices", choices, "one or more texts, numbers or booleans")
        require(len(set(choices)) == len(choices), "choices", choices, "no repeats")
        require(self.default in (None, *choices), "default", self.default, f"one of {choices}")


def _plain(value: Any) -> Any:
    """NumPy's values as Python's, which JSON can hold."""
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else value


def _number_or_text(value: Any) -> Any:
    try:
        return float(value) if isinstance(value, str | Fraction | Decimal) else _plain(value)
    except ValueError:
        return value
