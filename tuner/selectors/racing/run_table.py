"""The search's runs as a table, with costs made comparable between instances."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist
from scipy.special import bdtrc, ndtri

from simho_metaheuristics.core.arrays import Array
from tuner.core.encoding import Encoding
from tuner.core.scales import instance_scales
from tuner.core.standings import Standing
from tuner.core.tasks import TuningScope

Index = NDArray[np.intp]

MAX_CONFIGURATIONS = 250
FENCE = 6
"""A run is a disaster this many median deviations above its configuration's median."""
REACH, PRIOR_RUNS = 0.04, 3


class RunTable:
    """One row for each run. `config`, `task` and `instance` number what occurs, from 0."""

    def __init__(
        self, runs: Sequence[tuple[Standing, int]], scope: TuningScope, encoding: Encoding
    ) -> None:
        self.standings = list(dict.fromkeys(standing for standing, _ in runs))
        position = {standing: index for index, standing in enumerate(self.standings)}
        self.config = np.array([position[standing] for standing, _ in runs])
        self._numbers, self.task = np.unique([task for _, task in runs], return_inverse=True)
        instances = [scope.tasks.instance(int(number)) for number in self._numbers]
        self.instance = np.unique(instances, return_inverse=True)[1][self.task]
        costs = np.array([standing.values.get(task, np.inf) for standing, task in runs])
        self.failed = np.isinf(costs)
        self.costs = self._centred(costs, scope)
        """Relative to the instance's median. A failure counts as the worst run on its instance."""
        self.hard_tasks: dict[int, float] = {}
        """By number, those that were a disaster for all who ran them, with the least cost."""
        self.insured = self._with_disasters_spread(encoding)
        self.scores = self._scores(np.where(self.failed, np.inf, self.insured))
        """What the model learns from: mostly each run's rank on its instance, on a normal scale."""
        solvable = np.bincount(self.instance, ~self.failed)[self.instance] > 0
        self.untested = np.bincount(self.config, solvable) == 0
        self.reliable = self._reliable(solvable)
        if len(self.standings) > MAX_CONFIGURATIONS:
            self._forget_the_least_useful()

    @property
    def counts(self) -> Index:
        return np.bincount(self.config)

    def _centred(self, costs: Array, scope: TuningScope) -> Array:
        finite = defaultdict(list)
        for instance, cost in zip(self.instance[~self.failed], costs[~self.failed], strict=True):
            finite[instance].append(cost)
        scales, centred = instance_scales(finite, scope.aggregate) or {}, np.zeros(len(costs))
        for instance, values in finite.items():
            rows = self.instance == instance
            penalized = np.minimum(costs[rows], max(values))
            centred[rows] = (penalized - _median(np.array(values))) / scales.get(instance, 1)
        return centred / (np.abs(centred).max() or 1)

    def _scores(self, costs: Array) -> Array:
        scores = np.empty(len(costs))
        for rows in _groups(self.instance):
            ordered = np.sort(own := costs[rows])
            ranks = np.searchsorted(ordered, own) + np.searchsorted(ordered, own, "right")
            scores[rows] = ndtri(ranks / (2 * len(rows)))
        if not self.instance.any() or not (usual := _median(np.abs(self.insured))):
            return scores
        # Ranks weigh all instances alike, but the mean hears more of those with wide gaps.
        sizes = np.clip(np.arcsinh(costs / (3 * usual)), -4, 4)
        return np.asarray((scores + 2 * sizes / (sizes.std() or 1)) / 3)

    def _with_disasters_spread(self, encoding: Encoding) -> Array:
        """Ranks would hide rare disasters, so their excess is shared among similar configurations.

        Only a configuration that ran several times shows what is rare. A task that is hard for
        all of its entrants is nobody's disaster, but is noted in `hard_tasks`.
        """
        floor = np.full(self.task.max() + 1, np.inf)
        np.minimum.at(floor, self.task, self.costs)
        own, excess = self.costs - np.maximum(floor, 0)[self.task], np.zeros(len(self.costs))
        repeated = np.flatnonzero(self.counts >= 4)
        for config in repeated:
            rows = self.config == config
            excess[rows] = np.maximum(own[rows] - _fence(own[rows]), 0)
            for task in self.task[rows][floor[self.task[rows]] > max(_fence(self.costs[rows]), 0)]:
                self.hard_tasks[int(self._numbers[task])] = floor[task]
        if not excess.any():
            return self.costs
        features = encoding.features(encoding.points(self.standings))
        squares = cdist(features, features[repeated], "sqeuclidean")
        weights = np.exp(-squares / (REACH * encoding.size))
        totals, runs = np.bincount(self.config, excess)[repeated], self.counts[repeated]
        # Where nothing is known, half of the usual risk is assumed, which invites a look.
        assumed = PRIOR_RUNS * totals.sum() / runs.sum() / 2
        risk = (weights @ totals + assumed) / (weights @ runs + PRIOR_RUNS)
        return np.asarray(self.costs - excess + risk[self.config])

    def _reliable(self, solvable: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """A configuration that fails cannot win, unless the others that work fail as often."""
        runs = np.bincount(self.config, solvable).astype(int)
        failures = np.bincount(self.config, solvable & self.failed).astype(int)
        works = runs > failures
        others = np.maximum(runs[works].sum() - runs, 1)
        usual = np.clip((failures[works].sum() - failures) / others, 0, 0.1)
        reliable = works & ((failures == 0) | (bdtrc(failures - 1, runs, usual) > 0.1))
        return reliable if reliable.any() else works

    def _forget_the_least_useful(self) -> None:
        """The model's cost is cubic. Keep the first, the latest, the most run and the best."""
        counts, size = self.counts, len(self.standings)
        merit = np.bincount(self.config, self.scores) / counts - 0.3 * np.log(counts)
        merit[: MAX_CONFIGURATIONS // 10] = merit[-MAX_CONFIGURATIONS // 4 :] = -np.inf
        kept = np.zeros(size, dtype=bool)
        kept[np.argsort(merit, kind="stable")[:MAX_CONFIGURATIONS]] = True
        rows = kept[self.config]
        self.standings = [s for s, keep in zip(self.standings, kept, strict=True) if keep]
        self.config, self.task, self.instance = (
            np.unique(column[rows], return_inverse=True)[1]
            for column in (self.config, self.task, self.instance)
        )
        self.costs, self.scores, self.failed = (
            self.costs[rows],
            self.scores[rows],
            self.failed[rows],
        )
        self.insured = self.insured[rows]
        self.reliable, self.untested = self.reliable[kept], self.untested[kept]


def _groups(labels: Index) -> list[Index]:
    return np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels))[:-1])


def _fence(costs: Array) -> float:
    usual = _median(costs)
    return usual + FENCE * _median(np.abs(costs - usual)) + 1e-12


def _median(values: Array) -> float:
    """Several times as fast as NumPy's on a few values."""
    ordered, size = np.sort(values), len(values)
    return float(ordered[size // 2] + ordered[(size - 1) // 2]) / 2
