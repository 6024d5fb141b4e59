"""A mixed search space, with conditions and forbidden combinations.

It is both the space of a heuristic's parameters and the domain of a mixed problem.
"""

import itertools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from typing import Any, TypeAlias

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from simho_metaheuristics.core.errors import InputError, SettingError, require, unknown
from simho_metaheuristics.core.expressions import Expression
from simho_metaheuristics.core.parameters import EmptyRangeError, Parameter

Params: TypeAlias = dict[str, Any]
"""The active parameters' values."""

MAX_PARAMETERS = 10_000
MAX_DRAWS = 5_000
"""A space is refused if this many random configurations in a row are forbidden."""


class Space:
    def __init__(self, parameters: Mapping[str, Parameter], forbidden: Sequence[str] = ()) -> None:
        if (count := len(parameters)) > MAX_PARAMETERS:
            raise InputError(f"the space has {count:,} parameters; the limit is {MAX_PARAMETERS:,}")
        self.parameters = dict(parameters)
        self.forbidden = [Expression(text) for text in forbidden]
        self.free = [name for name, parameter in parameters.items() if parameter.count > 1]
        """The parameters that can vary: the axes of the unit cube."""
        parents = {name: sorted(parameter.parents) for name, parameter in parameters.items()}
        for name in itertools.chain(*parents.values(), *(rule.names for rule in self.forbidden)):
            if name not in parameters:
                raise unknown("parameter in an expression", name, parameters)
        try:
            self._order = list(TopologicalSorter(parents).static_order())
        except CycleError as error:
            cycle = " -> ".join(error.args[1])
            raise InputError(f"parameters depend on each other: {cycle}") from None
        self.default = self.fill(lambda _, parameter, values: parameter.default_value(values))
        if not self.allows(self.default):
            self.default = self.sample(np.random.default_rng(0))

    @classmethod
    def parse(cls, spec: Any, forbidden: Any = (), key: str = "space") -> "Space":
        """From the mapping that users write, which errors call `key`."""
        require(isinstance(spec, Mapping), key, spec, "a mapping of names to parameters")
        rules = [forbidden] if isinstance(forbidden, str) else forbidden or ()
        texts = isinstance(rules, Sequence) and all(isinstance(rule, str) for rule in rules)
        require(texts, "forbidden", forbidden, "a list of expressions, as text")
        parameters = {}
        for name, entry in spec.items():
            try:
                parameters[str(name)] = Parameter.parse(entry)
            except SettingError as error:
                raise error.under(f"{key}.{name}") from None
            except InputError as error:
                raise InputError(f"{key}.{name}: {error}") from None
        return cls(parameters, rules)

    def describe(self) -> dict[str, Any]:
        """The arguments from which `parse` builds this space again."""
        return {
            "spec": {name: parameter.describe() for name, parameter in self.parameters.items()},
            "forbidden": [rule.text for rule in self.forbidden],
        }

    @property
    def size(self) -> int:
        return len(self.free)

    @property
    def count(self) -> float:
        """An upper bound on the number of configurations."""
        return math.prod(float(parameter.count) for parameter in self.parameters.values())

    def fill(self, value_of: Callable[[str, Parameter, Params], Any]) -> Params:
        """Ask for each active parameter's value, after those that it depends on."""
        values: Params = {}
        for name in self._order:
            parameter = self.parameters[name]
            if parameter.active(values):
                values[name] = value_of(name, parameter, values)
        return {name: values[name] for name in self.parameters if name in values}

    def allows(self, params: Params) -> bool:
        return not any(rule(params) for rule in self.forbidden)

    def complete(self, given: Any, key: str) -> Params:
        """A user's configuration, checked, with defaults for what it leaves out."""
        require(isinstance(given, Mapping), key, given, "a mapping from parameters to values")
        for name in given.keys() - self.parameters.keys():
            raise unknown("parameter", str(name), self.parameters, prefix=f"{key}.")

        def value_of(name: str, parameter: Parameter, values: Params) -> Any:
            if name not in given:
                return parameter.default_value(values)
            return parameter.checked(f"{key}.{name}", given[name], values)

        params = self.fill(value_of)
        for name in given.keys() - params.keys():
            require(given[name] is None, f"{key}.{name}", given[name], "none, as it is inactive")
        require(self.allows(params), key, given, "a configuration that is not forbidden")
        return params

    def from_unit(self, unit: Sequence[float] | NDArray[np.float64]) -> Params:
        """The configuration at a point of the unit cube. It may be a forbidden one."""
        axes = dict(zip(self.free, map(float, unit), strict=True))
        return self.fill(lambda name, p, values: p.from_unit(axes.get(name, 0.5), values))

    def to_unit(self, params: Params) -> NDArray[np.float64]:
        """An inactive parameter lies in the middle of its axis."""
        return np.array(
            [
                self.parameters[name].to_unit(params[name], params) if name in params else 0.5
                for name in self.free
            ]
        )

    def sample(self, rng: Generator) -> Params:
        for _ in range(MAX_DRAWS):
            with suppress(EmptyRangeError):
                if self.allows(params := self.from_unit(rng.random(self.size))):
                    return params
        rules = [rule.text for rule in self.forbidden]
        raise SettingError("forbidden", rules, "rules that leave some configuration allowed")

    def distance(self, a: Params, b: Params) -> float:
        """Euclidean in the unit cube, where two different choices are 1 apart."""
        gaps = np.abs(self.to_unit(a) - self.to_unit(b))
        unordered = [self.parameters[name].type == "choice" for name in self.free]
        return float(np.linalg.norm(np.where(unordered, gaps > 0, gaps)))

    def configurations(self) -> Iterator[Params]:
        """Every allowed configuration, once. Only for a finite `count`."""
        partial: list[Params] = [{}]
        for name in self._order:
            parameter = self.parameters[name]
            options = parameter.choices or _range(*parameter.bounds({}))
            partial = [
                values | extra
                for values in partial
                for extra in ([{name: v} for v in options] if parameter.active(values) else [{}])
            ]
        for values in filter(self.allows, partial):
            yield {name: values[name] for name in self.parameters if name in values}


def _range(low: Any, high: Any) -> Sequence[Any]:
    return [low] if low == high else range(low, high + 1)
