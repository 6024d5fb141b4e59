"""The bin packing problem."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from simho_metaheuristics.core.errors import InputError
from simho_metaheuristics.core.info import ProblemInfo, portrayed
from simho_metaheuristics.core.protocols import Findings
from simho_metaheuristics.problems.bpp.bounds import lower_bound
from simho_metaheuristics.problems.bpp.fits import UNPACKED, Whole, fit_decreasing
from simho_metaheuristics.problems.bpp.packing import PackingWalk, start_walk

MAX_ITEMS = 1_000_000
MAX_CAPACITY = 10**18


@dataclass(frozen=True, eq=False)
class BinPacking:
    """A solution gives each item's bin, and costs the number of bins. It is its own domain."""

    name: str
    weights: Whole
    capacity: int
    """Whole numbers, like the weights: decimals are scaled, so that sums are exact."""
    optimum: int | None = None

    @property
    def size(self) -> int:
        return len(self.weights)

    @property
    def traits(self) -> frozenset[str]:
        return frozenset({"bpp"})

    @property
    def domain(self) -> "BinPacking":
        return self

    @property
    def info(self) -> ProblemInfo:
        return ProblemInfo(long_runs=True, portrait=self._portrait)

    @property
    def moves_per_evaluation(self) -> int:
        return self.size

    @cached_property
    def lower_bound(self) -> int:
        return lower_bound(self.weights, self.capacity)

    @cached_property
    def descending(self) -> Whole:
        return np.sort(self.weights)[::-1].copy()

    @cached_property
    def rank(self) -> Whole:
        """Each item's index in `descending`."""
        return np.argsort(np.argsort(-self.weights, kind="stable"))

    def cost(self, x: ArrayLike) -> float:
        bins = np.asarray(x)
        whole = bins.shape == (self.size,) and bins.dtype.kind in "iu"
        if not whole or bins.min() < 0 or bins.max() >= self.size:
            raise InputError(
                f"a packing of {self.name} gives each of its {self.size} items a bin, "
                f"from 0 to {self.size - 1}"
            )
        loads = np.zeros(self.size, np.int64)
        np.add.at(loads, bins, self.weights)
        # The sum in floats is inexact, but shows where the exact one has overflowed.
        overloaded = (loads > self.capacity) | (np.bincount(bins, self.weights, self.size) > 2**62)
        if overloaded.any():
            raise InputError(f"the packing of {self.name} overloads bin {overloaded.argmax()}")
        return float(np.count_nonzero(loads))

    def sample(self, rng: Generator) -> Whole:
        """Next fit, in a random order."""
        bins, current, load = np.empty(self.size, np.int64), 0, 0
        order = rng.permutation(self.size)
        for item, weight in zip(order.tolist(), self.weights[order].tolist(), strict=True):
            if load + weight > self.capacity:
                current, load = current + 1, 0
            bins[item], load = current, load + weight
        return bins

    def distance(self, a: Whole, b: Whole) -> float:
        """The share of the pairs of items with a common bin in `a` that `b` separates."""

        def pairs(labels: Whole) -> int:
            counts = np.unique(labels, return_counts=True)[1]
            return int(counts @ (counts - 1))

        return (pairs(a) - pairs(a * self.size + b)) / max(pairs(a), 1)

    def findings(self, bins: float, placements: int) -> Findings:
        """What a run reports once it has a packing of so many bins."""
        proof = "the packing is optimal, as it meets a lower bound"
        return Findings(effort=placements, conclusion=proof if bins <= self.lower_bound else None)

    def walk(self, initial: Sequence[ArrayLike], rng: Generator) -> PackingWalk:
        """From the best given packing, or else from best fit decreasing."""
        bins, placements = np.full(self.size, UNPACKED), 0
        if len(initial):
            bins[self.rank] = np.unique(min(initial, key=self.cost), return_inverse=True)[1]
        else:
            placements = fit_decreasing(self.descending, self.capacity, bins, True)
        known = {"capacity": self.capacity, "bound": self.lower_bound, "placements": placements}
        return start_walk(self.descending, self.rank, bins, known, rng)

    def _portrait(self) -> dict[str, Any]:
        return {"weights": portrayed(self.weights), "capacity": int(self.capacity)}
