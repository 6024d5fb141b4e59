"""The heuristics that build one packing: first fit, best fit and their variants."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.random import Generator

from simho_metaheuristics.core.errors import require
from simho_metaheuristics.core.protocols import (
    Checkpoint,
    Evaluated,
    Findings,
    Progress,
    Run,
    Solution,
)
from simho_metaheuristics.heuristics.packing.head_starts import fill_well, match
from simho_metaheuristics.problems.bpp.fits import UNPACKED, Whole, fit_decreasing
from simho_metaheuristics.problems.bpp.problem import BinPacking


@dataclass(frozen=True)
class FirstFitDecreasing:
    tightest: ClassVar[bool] = False

    def head_start(self, weights: Whole, capacity: int, bins: Whole) -> int:
        """Pack some items ahead of the others, and return the placements tried."""
        return 0

    def pack(self, weights: Whole, capacity: int) -> tuple[Whole, int]:
        """The bin of each of the descending weights, and the placements tried."""
        bins = np.full(len(weights), UNPACKED)
        placements = self.head_start(weights, capacity, bins)
        return bins, placements + fit_decreasing(weights, capacity, bins, self.tightest)

    def length(self, problem: BinPacking) -> int:
        return 1

    def start(self, problem: BinPacking, initial: Sequence[Solution], rng: Generator) -> Run:
        return OnePacking(self, problem, initial)


@dataclass(frozen=True)
class BestFitDecreasing(FirstFitDecreasing):
    tightest = True


@dataclass(frozen=True)
class MatchToFirstFit(FirstFitDecreasing):
    classes: int = 20

    def __post_init__(self) -> None:
        require(2 <= self.classes <= 10**6, "classes", self.classes, "2 to 10^6")

    def head_start(self, weights: Whole, capacity: int, bins: Whole) -> int:
        return match(weights, capacity, bins, -(-capacity // self.classes))


@dataclass(frozen=True)
class MatchToBestFit(MatchToFirstFit):
    tightest = True


@dataclass(frozen=True)
class ModifiedBestFit(BestFitDecreasing):
    slack: float = 0.002
    tries: int = 1000

    def __post_init__(self) -> None:
        require(0 <= self.slack <= 1, "slack", self.slack, "a share from 0 to 1")
        require(1 <= self.tries <= 10**6, "tries", self.tries, "1 to 10^6")

    def head_start(self, weights: Whole, capacity: int, bins: Whole) -> int:
        return fill_well(weights, capacity, bins, int(self.slack * capacity), self.tries)


class OnePacking(Run):
    """A run of one evaluation. A given packing with fewer bins takes the place of its own."""

    def __init__(
        self, heuristic: FirstFitDecreasing, problem: BinPacking, initial: Sequence[Solution]
    ) -> None:
        self._heuristic, self._problem, self._initial = heuristic, problem, initial
        self._elite: list[Evaluated] = []
        self._placements = 0

    def advance(self, evaluations: int) -> Progress:
        problem = self._problem
        if not evaluations:
            self._heuristic.pack(np.ones(1, np.int64), 1)
        elif not self._elite:
            bins, self._placements = self._heuristic.pack(problem.descending, problem.capacity)
            packings = (bins[problem.rank], *map(np.array, self._initial))
            evaluated = (Evaluated(packing, problem.cost(packing)) for packing in packings)
            self._elite = [min(evaluated, key=lambda packing: packing.cost)]
        return Progress(1, self._elite[0].cost, True) if self._elite else Progress(0, math.inf)

    def elite(self) -> Sequence[Evaluated]:
        return list(self._elite)

    def findings(self) -> Findings:
        if not self._elite:
            return Findings()
        return self._problem.findings(self._elite[0].cost, self._placements)

    def checkpoint(self) -> Checkpoint:
        return {"evaluations": len(self._elite)}

    def restore(self, checkpoint: Checkpoint) -> None:
        self.advance(checkpoint["evaluations"])
