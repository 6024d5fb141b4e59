"""The configurations of all heuristics as points of one unit cube."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

import numpy as np
from numpy.random import Generator

from simho_metaheuristics.core.arrays import Array
from simho_metaheuristics.core.parameters import EmptyRangeError, Parameter
from simho_metaheuristics.core.space import Params, Space
from tuner.core.scope import HeuristicSpec
from tuner.core.standings import Standing
from tuner.core.tasks import Configuration

MAX_ENUMERATED = 100_000


class Encoding:
    """Axis 0 chooses the heuristic. NaN stands for an inactive parameter."""

    def __init__(self, heuristics: Mapping[str, HeuristicSpec]) -> None:
        self._spaces = {name: spec.space for name, spec in heuristics.items()}
        self._choice = Parameter("choice", choices=tuple(heuristics))
        axes = [self._choice, *(s.parameters[n] for s in self._spaces.values() for n in s.free)]
        ends = np.cumsum([1, *(space.size for space in self._spaces.values())])
        self.parts = {
            name: slice(*pair) for name, pair in zip(heuristics, pairwise(ends), strict=True)
        }
        """Each heuristic's axes."""
        self.size = len(axes)
        self.unordered = np.array([axis.type == "choice" for axis in axes])
        self.levels = np.array([0 if math.isinf(a.count) or a.log else a.count for a in axes])
        """How many evenly spaced values an axis has; 0 if it is as good as continuous."""
        widths = np.where(self.unordered, self.levels, 1).astype(int)
        self.axis_of = np.repeat(np.arange(self.size), widths)
        """For each feature."""
        self._level_of = np.concatenate([np.arange(width) for width in widths])
        self.enumerable = all(s.count <= MAX_ENUMERATED for s in self._spaces.values())
        self._known: dict[str, Array] = {}

    def encode(self, configuration: Configuration | Standing) -> Array:
        name, params = configuration.heuristic, configuration.params
        point = np.full(self.size, np.nan)
        point[0] = self._choice.to_unit(name, {})
        point[self.parts[name]] = unit_point(self._spaces[name], params)
        return point

    def points(self, standings: list[Standing]) -> Array:
        for standing in standings:
            if standing.key not in self._known:
                self._known[standing.key] = self.encode(standing)
        return np.array([self._known[s.key] for s in standings]).reshape(-1, self.size)

    def decode(self, point: Array, rng: Generator) -> Configuration | None:
        """None if it is forbidden. A parameter that has become active is drawn at random."""
        point = np.where(np.isnan(point), rng.random(self.size), point)
        name = self._choice.from_unit(point[0], {})
        try:
            params = self._spaces[name].from_unit(point[self.parts[name]])
        except EmptyRangeError:
            return None
        return Configuration(name, params) if self._spaces[name].allows(params) else None

    def snapped(self, points: Array) -> Array:
        """Inside the cube, and on the middle of each discrete value's share."""
        levels = np.maximum(self.levels, 1)
        middles = (np.clip(np.floor(points * levels), 0, levels - 1) + 0.5) / levels
        return np.where(self.levels > 0, middles, np.clip(points, 0, 1))

    def features(self, points: Array) -> Array:
        """Centred on 0, with one indicator for each value of a choice."""
        columns, levels = points[:, self.axis_of], self.levels[self.axis_of]
        indicators = 0.5 * (np.floor(columns * levels) == self._level_of)
        return np.where(self.unordered[self.axis_of], indicators, np.nan_to_num(columns - 0.5))

    def blocks(self, configurations: Sequence[Configuration]) -> Array:
        """For a model with one length scale for each column: an indicator of the heuristic, and
        then its axes, with an inactive one in the middle. The other heuristics' columns are 0."""
        rows = np.zeros((len(configurations), self.size - 1 + len(self.parts)))
        places = {name: place for place, name in enumerate(self.parts)}
        for row, (name, params) in zip(rows, configurations, strict=True):
            own = [1, *unit_point(self._spaces[name], params)]
            first = self.parts[name].start - 1 + places[name]
            row[first : first + len(own)] = own
        return np.nan_to_num(rows, nan=0.5)

    def fallbacks(self, rng: Generator) -> Iterator[Configuration]:
        """Random configurations, and then every one of each space that is small enough."""
        for _ in range(30):
            name = self._choice.from_unit(rng.random(), {})
            yield Configuration(name, self._spaces[name].sample(rng))
        for name, space in self._spaces.items():
            if space.count <= MAX_ENUMERATED:
                yield from (Configuration(name, params) for params in space.configurations())


def unit_point(space: Space, params: Params) -> list[float]:
    """NaN for what is inactive or left to the heuristic. A value outside the space, as a schedule
    or a forced change may leave it, counts as the nearest inside."""

    def position(name: str, parameter: Parameter) -> float:
        if name not in params or (params[name] is None and parameter.numeric):
            return math.nan
        return parameter.to_unit(parameter.nearest(params[name], params), params)

    return [position(name, space.parameters[name]) for name in space.free]
