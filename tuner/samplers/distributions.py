"""Between our parameters, Optuna's distributions and the unit interval."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray
from optuna.distributions import (
    BaseDistribution,
    CategoricalDistribution,
    FloatDistribution,
    IntDistribution,
)

from simho_metaheuristics.core.parameters import Parameter


def distribution_of(parameter: Parameter) -> BaseDistribution:
    """Of a parameter whose bounds are numbers."""
    if not parameter.numeric:
        return CategoricalDistribution(parameter.choices)
    kind = IntDistribution if parameter.type == "int" else FloatDistribution
    return kind(*parameter.bounds({}), log=parameter.log)


class Axis:
    """One distribution on the unit interval. Choices and steps are counted by their index."""

    def __init__(self, distribution: BaseDistribution) -> None:
        self._distribution: Any = distribution
        self.unordered = isinstance(distribution, CategoricalDistribution)
        given: Any = distribution
        self._stepped = not self.unordered and given.step is not None and not given.log
        if self.unordered:
            self._scale = Parameter("int", 0, len(given.choices) - 1)
        elif self._stepped:
            self._scale = Parameter("int", 0, round((given.high - given.low) / given.step))
        else:
            kind = "int" if isinstance(given, IntDistribution) else "float"
            self._scale = Parameter(kind, given.low, given.high, given.log)
        self.count = self._scale.count

    def from_unit(self, unit: float) -> Any:
        given, value = self._distribution, self._scale.from_unit(float(unit), {})
        if self.unordered:
            return given.choices[value]
        if not self._stepped:
            return value
        value = min(given.low + value * given.step, given.high)
        return value if isinstance(given, IntDistribution) else float(value)

    def to_unit(self, value: Any) -> float:
        given = self._distribution
        if self.unordered:
            value = given.to_internal_repr(value)
        elif self._stepped:
            value = (value - given.low) / given.step
        return self._scale.to_unit(value, {})

    def snap(self, units: NDArray[np.float64]) -> NDArray[np.float64]:
        """Move each point to the middle of its value's share of the axis."""
        if math.isinf(self.count):
            return units
        if self._scale.log:
            return np.array([self.to_unit(self.from_unit(unit)) for unit in units])
        return (np.minimum(np.floor(units * self.count), self.count - 1) + 0.5) / self.count
