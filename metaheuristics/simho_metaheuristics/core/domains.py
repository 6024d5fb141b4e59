"""Sets of candidate solutions."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Box:
    low: NDArray[np.float64]
    high: NDArray[np.float64]

    def __post_init__(self) -> None:
        vars(self).update(low=np.asarray(self.low, float), high=np.asarray(self.high, float))

    @property
    def size(self) -> int:
        return len(self.low)

    def sample(self, rng: Generator) -> NDArray[np.float64]:
        return self.from_unit(rng.random(self.size))

    def distance(self, a: NDArray[np.float64], b: NDArray[np.float64]) -> float:
        """Euclidean, with every axis scaled to length 1."""
        return float(np.linalg.norm(self.to_unit(a) - self.to_unit(b)))

    def to_unit(self, x: NDArray[np.float64]) -> NDArray[np.float64]:
        return (x - self.low) / np.where(self.high > self.low, self.high - self.low, 1.0)

    def from_unit(self, unit: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.minimum(np.maximum(self.low + unit * (self.high - self.low), self.low), self.high)


@dataclass(frozen=True)
class Permutation:
    size: int

    def sample(self, rng: Generator) -> NDArray[np.int64]:
        return rng.permutation(self.size)

    def distance(self, a: NDArray[np.int64], b: NDArray[np.int64]) -> float:
        """The share of neighbouring pairs in `a` that are not neighbours in `b`."""
        gaps = np.abs(np.diff(np.argsort(b)[a]))
        return float(np.count_nonzero(gaps != 1)) / max(self.size - 1, 1)


@dataclass(frozen=True)
class Bits:
    size: int

    def sample(self, rng: Generator) -> NDArray[np.int64]:
        return rng.integers(0, 2, self.size)

    def distance(self, a: NDArray[np.int64], b: NDArray[np.int64]) -> float:
        """The share of bits that differ."""
        return float(np.mean(a != b))
