"""Mechanism P: random candidates for the start, and a scorer that judges them."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.random import Generator

from simho_metaheuristics.core.arrays import Array
from simho_metaheuristics.core.errors import require
from tuner.selectors.scorers import Scorer
from tuner.selectors.shares import check_share
from tuner.selectors.trails import Starter, Trails


@dataclass
class ScoredStart(Starter):
    """Takes the `best` of `candidates` points, or the first that passes by `chance`, with its
    score as the probability.

    With a `radius`, as a share of the diagonal, they lie in a ball around the best solution.
    Only `every` so many runs since that was found ask the scorer; the others just sample.
    """

    scorer: Scorer
    candidates: int = 10
    choose_by: Literal["best", "chance"] = "best"
    radius: float | None = None
    every: int = 1

    def __post_init__(self) -> None:
        wanted = "a mapping with a _target_, such as a class of tuner.selectors.scorers"
        require(callable(self.scorer), "scorer", self.scorer, wanted)
        require(1 <= self.candidates <= 10_000, "candidates", self.candidates, "1 to 10,000")
        require(self.every >= 1, "every", self.every, "at least 1")
        if self.radius is not None:
            check_share(self.radius, "radius")

    def choose(self, trails: Trails, rng: Generator) -> tuple[Array, str]:
        best = int(np.argmin(trails.costs))
        points = self._candidates(trails.ends[best], rng)
        if (len(trails.costs) - best + len(trails.pending)) % self.every:
            return points[0], "a sample near the best solution" if self.radius else "a sample"
        scores = self.scorer(points, trails)
        if self.choose_by == "chance" and (passed := scores > rng.random(len(scores))).any():
            first = int(np.argmax(passed))
            return points[first], f"start {first + 1} passed, with probability {scores[first]:.2f}"
        return points[np.argmax(scores)], f"the most promising of {len(points)} starts"

    def _candidates(self, centre: Array, rng: Generator) -> Array:
        shape = count, size = self.candidates, len(centre)
        if self.radius is None:
            return rng.random(shape)
        steps = rng.normal(size=shape)
        lengths = self.radius * math.sqrt(size) * rng.random((count, 1)) ** (1 / size)
        points = centre + steps * lengths / np.linalg.norm(steps, axis=1, keepdims=True)
        return np.clip(1 - np.abs(1 - np.abs(points)), 0, 1)  # reflected at the walls
