"""Computing groups of features, within one allowance of extra evaluations."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from simho_metaheuristics.core.arrays import Array
from simho_metaheuristics.core.domains import Box
from simho_metaheuristics.models.design import latin_hypercube
from tuner.landscape.groups import CLASSICAL, OF_A_SAMPLE, WITH_EVALUATIONS, compute
from tuner.landscape.objective import Objective
from tuner.landscape.sample import Features, Sample
from tuner.landscape.trajectories import Regions, dynamorep, probing

if TYPE_CHECKING:
    from tuner.landscape.network import Network

POPULATION = 20
POINTS_PER_AXIS, MIN_DESIGN, MAX_DESIGN = 50, 100, 5000
EXTRA_PER_AXIS, MIN_EXTRA = 2000, 20_000


@dataclass
class Survey:
    groups: Sequence[str]
    allowance: int | None = None
    """Shared by the groups that evaluate: each gets an equal part of what the others left."""
    spent: int = 0
    failed: int = 0
    """Points of the sample that have no value, and that the features leave out."""
    values: Features = field(default_factory=dict)
    network: "Network | None" = None
    regions: Regions | None = None

    def add(self, found: Features, prefix: str = "") -> None:
        self.values |= {prefix + name: float(value) for name, value in found.items()}

    def add_sample(self, sample: Sample, cost: Callable[[Any], float] | None = None) -> None:
        for group in self.groups:
            if group in OF_A_SAMPLE:
                self.add(compute(group, sample))
            elif group in WITH_EVALUATIONS and cost:
                objective = self._objective(group, cost, sample.axes)
                self.add(compute(group, sample, objective))
                self.spent += int(objective.calls)

    def add_runs(self, runs: Mapping[str, Sample], population: int) -> None:
        """With several runs, each feature's name begins with that of its run."""
        if "clustopt" in self.groups:
            self.regions = Regions.of(runs, population)
            self.add(self.regions.similarities())
        for name, run in runs.items():
            prefix = f"{name}." if len(runs) > 1 else ""
            if "dynamorep" in self.groups:
                self.add(dynamorep(run, population), prefix)
            for group in CLASSICAL if "trajectory" in self.groups else ():
                self.add(compute(group, run), f"{prefix}trajectory.")
            if "probing" in self.groups:
                self.add(probing(run.y), prefix)
            if self.regions:
                self.add(self.regions.features(name), prefix)

    def add_network(self, problem: Any, seed: int) -> None:
        from tuner.landscape.network import Network

        objective = self._objective("lon", problem.cost, problem.domain.size)
        self.network = Network.sample(problem, objective, np.random.default_rng(seed))
        self.add(self.network.features())
        self.spent += int(np.ceil(objective.calls))

    def _objective(self, group: str, cost: Callable[[Any], float], axes: int) -> Objective:
        if self.allowance is None:
            return Objective(cost, max(EXTRA_PER_AXIS * axes, MIN_EXTRA))
        spending = [name for name in self.groups if name in (*WITH_EVALUATIONS, "lon")]
        return Objective(
            cost, (self.allowance - self.spent) // len(spending[spending.index(group) :])
        )


def usual_points(axes: int) -> int:
    return min(max(POINTS_PER_AXIS * axes, MIN_DESIGN), MAX_DESIGN)


def design(box: Box, points: int, seed: int) -> Array:
    return box.from_unit(latin_hypercube(points, box.size, np.random.default_rng(seed)))
