"""Mechanism S for the start: a sampler models where a run leads from each point."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from simho_metaheuristics.core.arrays import Array
from simho_metaheuristics.core.errors import require
from simho_metaheuristics.core.parameters import Parameter
from simho_metaheuristics.core.space import Space
from tuner.samplers.view import Observation, SamplerFactory, View, check_sampler
from tuner.selectors.trails import Starter, Trails

MAX_RUNS = 48
"""A model sees the best half and the latest half of this many."""


@dataclass
class SampledStart(Starter):
    """A run's cost is observed at its start and at its end, where a run would stay.

    With `neighbours`, that choice only picks a region: the box around it and so many of the
    nearest observations. A second model, of those alone, picks the start within it.
    """

    sampler: SamplerFactory
    neighbours: int | None = None

    def __post_init__(self) -> None:
        check_sampler(self.sampler)
        fits = self.neighbours is None or self.neighbours >= 2
        require(fits, "neighbours", self.neighbours, "at least 2, or null")

    def choose(self, trails: Trails, rng: Generator) -> tuple[Array, str]:
        runs, half = np.arange(len(trails.costs)), MAX_RUNS // 2
        shown = np.union1d(np.argsort(trails.costs, kind="stable")[:half], runs[-half:])
        points = np.vstack([trails.starts[shown], trails.ends[shown]])
        costs = np.tile(trails.costs[shown], 2)
        start = self._suggest(points, costs, trails.pending, rng)
        if self.neighbours is None:
            return start, f"the start that a model of {len(shown)} runs proposes"
        near = np.argsort(np.linalg.norm(points - start, axis=1))[: self.neighbours]
        corners = np.vstack([points[near], start])
        low, sides = corners.min(axis=0), np.maximum(np.ptp(corners, axis=0), 1e-9)
        pending = (trails.pending - low) / sides
        pending = pending[((pending >= 0) & (pending <= 1)).all(axis=1)]
        inside = self._suggest((points[near] - low) / sides, costs[near], pending, rng)
        why = f"a local model's start, in a region of {np.prod(sides):.2g} of the domain"
        return np.minimum(low + inside * sides, 1), why

    def _suggest(self, points: Array, costs: Array, pending: Array, rng: Generator) -> Array:
        axes = [str(axis) for axis in range(points.shape[1])]
        cube = Space(dict.fromkeys(axes, Parameter("float", 0, 1)))
        view = View(cube, self.sampler, int(rng.integers(2**31)))
        for point, cost in zip(points, costs.tolist(), strict=True):
            view.add(Observation(dict(zip(axes, point, strict=True)), cost))
        running = [dict(zip(axes, point, strict=True)) for point in pending]
        return cube.to_unit(view.suggest(running, rng))
