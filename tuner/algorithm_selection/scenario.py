"""Instances with their features, and how each algorithm did on them."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from simho_metaheuristics.core.arrays import Array
from simho_metaheuristics.core.errors import InputError, unknown

Indices: TypeAlias = NDArray[np.int64]
Aim: TypeAlias = Literal["cost", "rank", "wins"]

PENALTY = 10
"""PAR10: a run that does not finish costs this many cutoffs."""
MAX_INSTANCES, MAX_ALGORITHMS, MAX_FEATURES = 100_000, 500, 5000


@dataclass(frozen=True, eq=False)
class Scenario:
    """Arrays have one row for each instance."""

    algorithms: list[str]
    feature_names: list[str]
    instances: NDArray[np.str_]
    features: Array
    """NaN where one is missing."""
    costs: Array
    """Finite and minimized. With a cutoff, they are PAR10."""
    efforts: Array
    """Break ties between equal costs."""
    feature_costs: Array
    """In seconds."""
    presolved: NDArray[np.bool_]
    """Where computing the features solved the instance."""
    families: NDArray[np.str_]
    folds: Indices
    """All 0, unless the source has its own."""
    cutoff: float | None = None
    maximize: bool = False

    def __len__(self) -> int:
        return len(self.instances)

    def __getitem__(self, rows: Any) -> "Scenario":
        return replace(self, **{name: array[rows] for name, array in self.arrays().items()})

    def arrays(self) -> dict[str, Any]:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return {name: value for name, value in values.items() if isinstance(value, np.ndarray)}

    @property
    def sign(self) -> int:
        return -1 if self.maximize else 1

    @cached_property
    def winners(self) -> NDArray[np.bool_]:
        """The least cost, and among those the least effort."""
        cheapest = self.costs == self.costs.min(axis=1, keepdims=True)
        efforts = np.where(cheapest, np.nan_to_num(self.efforts, nan=np.inf), np.inf)
        return cheapest & (efforts == efforts.min(axis=1, keepdims=True))

    def losses(self, aim: Aim = "cost") -> Array:
        """What choosing each algorithm loses against choosing a best one."""
        if aim == "wins":
            return np.where(self.winners, 0.0, 1.0)
        regrets = self.costs - self.costs.min(axis=1, keepdims=True)
        if aim == "rank":
            regrets = np.array([np.searchsorted(np.sort(row), row) for row in regrets], float)
        # A needless effort counts as half of the least loss in cost.
        least = regrets[regrets > 0].min(initial=np.inf) if regrets.any() else 1
        return np.where(self.winners, 0, np.maximum(regrets, least / 2))

    def with_algorithms(self, names: list[str]) -> "Scenario":
        for name in set(names) - set(self.algorithms):
            raise unknown("algorithm", name, self.algorithms)
        columns = [self.algorithms.index(name) for name in names]
        costs, efforts = self.costs[:, columns], self.efforts[:, columns]
        return replace(self, algorithms=names, costs=costs, efforts=efforts)

    def like(self, other: "Scenario") -> "Scenario":
        """With the other's algorithms and features, in its order."""
        for key in ("cutoff", "maximize"):
            if (own := getattr(self, key)) != (trained := getattr(other, key)):
                raise InputError(f"{key}={own}, but the selector was trained with {key}={trained}")
        for name in set(other.algorithms) - set(self.algorithms):
            raise InputError(
                f"the selector knows the algorithm '{name}', which has no results here"
            )
        features = aligned(self.features, self.feature_names, other.feature_names)
        same = self.with_algorithms(other.algorithms)
        return replace(same, features=features, feature_names=other.feature_names)

    def joined(self, other: "Scenario") -> "Scenario":
        more = other.arrays()
        both: dict[str, Any] = {n: np.concatenate([a, more[n]]) for n, a in self.arrays().items()}
        return replace(self, **both)

    def among(self, other: "Scenario") -> NDArray[np.bool_]:
        """Which instances the other has too: those with the same name and the same features."""
        known = set(other._keys())
        return np.array([key in known for key in self._keys()], bool)

    def _keys(self) -> list[tuple[str, bytes]]:
        rows = zip(self.instances, np.nan_to_num(self.features, nan=np.inf), strict=True)
        return [(name, row.tobytes()) for name, row in rows]


def aligned(features: Array, names: list[str], wanted: list[str]) -> Array:
    places = {name: column for column, name in enumerate(names)}
    if missing := [name for name in wanted if name not in places]:
        shown = ", ".join(missing[:5]) + (", ..." if len(missing) > 5 else "")
        raise InputError(f"the selector needs {len(missing)} feature(s) that are not here: {shown}")
    return features[:, [places[name] for name in wanted]]


def check_size(instances: int, algorithms: int, features: int) -> None:
    for count, least, most, what in [
        (instances, 1, MAX_INSTANCES, "instances"),
        (algorithms, 1, MAX_ALGORITHMS, "algorithms"),
        (features, 0, MAX_FEATURES, "features"),
    ]:
        if not least <= count <= most:
            raise InputError(f"there are {count:,} {what}: expected {least} to {most:,}")
