"""Seeded random instances, singly or as a stratified sample."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.random import Generator

from simho_metaheuristics.core.errors import require
from simho_metaheuristics.problems.bpp.problem import MAX_ITEMS, BinPacking

Family = Literal["uniform", "planted"]
FAMILIES: tuple[Family, ...] = ("uniform", "planted")

ITEMS = ((30, 100), (100, 320), (320, 1000))
CAPACITIES = ((100, 300), (300, 3000), (3000, 100_000))
MEANS = ((0.08, 0.2), (0.2, 0.32), (0.32, 0.45), (0.45, 0.7))
"""Of the weights, as a share of the capacity."""
SPREADS = ((0.1, 0.4), (0.4, 0.7), (0.7, 1.0))
"""How far the weights reach from their mean, as a share of what is possible."""
STRATA = tuple(itertools.product(FAMILIES, ITEMS, CAPACITIES, MEANS, SPREADS))


@dataclass(frozen=True)
class Recipe:
    family: Family = "uniform"
    items: int = 200
    capacity: int = 1000
    smallest: float = 0.2
    largest: float = 0.5
    """Weights, as a share of the capacity."""

    def __post_init__(self) -> None:
        require(1 <= self.items <= MAX_ITEMS, "items", self.items, f"1 to {MAX_ITEMS:,}")
        require(1 <= self.capacity <= 10**12, "capacity", self.capacity, "1 to 10^12")
        require(0 < self.largest <= 1, "largest", self.largest, "a share above 0, at most 1")
        allowed = f"a share from 0 to largest ({self.largest})"
        require(0 <= self.smallest <= self.largest, "smallest", self.smallest, allowed)

    def generate(self, rng: Generator) -> BinPacking:
        low, high = (max(1, round(self.capacity * x)) for x in (self.smallest, self.largest))
        weights, name = rng.integers(low, high + 1, self.items), f"{self.family}{self.items}"
        if self.family == "uniform":
            return BinPacking(name, weights, self.capacity)
        # Fill bin after bin. Where no other item could follow, the last one takes all the room.
        room, bins = 0, 0
        for item, weight in enumerate(weights.tolist()):
            if not room:
                room, bins = self.capacity, bins + 1
            weights[item] = room if room - weight < low else weight
            room -= int(weights[item])
        return BinPacking(name, rng.permutation(weights), self.capacity, optimum=bins)


def from_stratum(stratum: int, rng: Generator) -> BinPacking:
    family, items, capacities, means, spreads = STRATA[stratum]
    count, capacity = (round(np.exp(rng.uniform(*np.log(ends)))) for ends in (items, capacities))
    mean = rng.uniform(*means)
    reach = rng.uniform(*spreads) * min(mean, 1 - mean)
    return Recipe(family, count, capacity, mean - reach, mean + reach).generate(rng)


def stratified(count: int, seed: int = 0) -> Iterator[tuple[int, BinPacking]]:
    """Instances with their strata. No stratum comes again before all others have had their turn."""
    rng = np.random.default_rng(seed)
    strata = itertools.cycle(rng.permutation(len(STRATA)).tolist())
    for number, stratum in enumerate(itertools.islice(strata, count)):
        instance = from_stratum(stratum, rng)
        yield stratum, replace(instance, name=f"{instance.name}-{seed}-{number}")
