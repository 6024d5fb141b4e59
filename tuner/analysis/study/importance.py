"""Which parameters of each heuristic matter, and how."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from statistics import median_low

import numpy as np

from simho_metaheuristics.core.arrays import Array
from simho_metaheuristics.core.parameters import Parameter
from simho_metaheuristics.core.space import Params
from tuner.analysis.report.page import is_wide
from tuner.analysis.study.snapshot import Snapshot, is_usable
from tuner.core.attempt import Attempt
from tuner.core.encoding import unit_point

MIN_CONFIGURATIONS, MAX_CONFIGURATIONS, MAX_CELLS = 10, 4000, 60_000
BINS, PAIRED = 20, 10
WORST_SHARE = 0.1
"""Scores are heavy-tailed, so this share is capped, or a few disasters would explain it all."""

Scored = tuple[Params, float]


@dataclass
class Importance:
    heuristic: str
    parameters: dict[str, Parameter]
    """Those that varied."""
    x: Array
    """In the unit cube; NaN where a parameter was inactive."""
    y: Array
    log: bool
    """Whether the model is of the logarithm of `y`."""
    length: int | None

    def __post_init__(self) -> None:
        from tuner.analysis.study.fanova import Fanova

        # An inactive parameter has no effect, whatever its value: so it gets a random one.
        filled = np.where(np.isnan(self.x), np.random.default_rng(0).random(self.x.shape), self.x)
        self.names, self.bins = [*self.parameters], [*map(_bins, self.parameters.values())]
        self.model = Fanova(filled, np.log(self.y) if self.log else self.y, self.bins)

    @cached_property
    def effects(self) -> dict[tuple[int, ...], float]:
        """Of single axes and of pairs, the largest first."""
        mains: dict[tuple[int, ...], float] = {
            (axis,): self.model.main_effect(axis) for axis in range(len(self.names))
        }
        leading = sorted(axis for (axis,) in sorted(mains, key=lambda k: -mains[k])[:PAIRED])
        pairs = [(pair, self.model.interaction(*pair)) for pair in combinations(leading, 2)]
        return dict(sorted([*mains.items(), *pairs], key=lambda item: -item[1]))

    def dependence(self, *axes: int) -> Array:
        mean = self.model.marginal(*axes) if len(axes) == 1 else self.model.joint(*axes)
        return np.exp(mean) if self.log else mean

    def label(self, axes: Sequence[int]) -> str:
        return " × ".join(self.names[axis] for axis in axes)


def importances(study: Snapshot) -> list[Importance]:
    """Of each heuristic with enough different configurations, the most successful first."""
    by_heuristic: dict[str, list[Attempt]] = defaultdict(list)
    for attempt in study.history.attempts:
        if attempt.finished and not attempt.held_out:
            by_heuristic[attempt.heuristic].append(attempt)
    order = sorted(by_heuristic, key=lambda name: min(a.score for a in by_heuristic[name]))
    found = (_importance(study, name, by_heuristic[name]) for name in order)
    return [importance for importance in found if importance]


def _importance(study: Snapshot, name: str, attempts: Sequence[Attempt]) -> Importance | None:
    if name not in study.history.scope.heuristics:  # its settings were changed by force
        return None
    space = study.history.scope.heuristics[name].space
    if study.command == "tune":
        trials = [(a.params, mean) for a, mean in study.configurations if a.heuristic == name]
        length = None
    else:
        trials, length = _runs(attempts)
    most = min(MAX_CONFIGURATIONS, max(MAX_CELLS // max(space.size, 1), 200))
    picks = np.random.default_rng(0).permutation(len(trials))[:most]
    x = np.array([unit_point(space, trials[pick][0]) for pick in picks]).reshape(
        len(picks), space.size
    )
    varied = [len(set(column[~np.isnan(column)])) > 1 for column in x.T]
    if len(picks) < MIN_CONFIGURATIONS or not any(varied):
        return None
    scores = np.array([trials[pick][1] for pick in picks])
    capped = np.minimum(scores, np.quantile(scores, 1 - WORST_SHARE))
    y = study.plotted(capped if np.ptp(capped) else scores)
    if not np.ptp(y):
        return None
    if log := is_wide(y) and study.measures[0] != "rpd":
        y = np.maximum(y, y[y > 0].min())
    parameters = {
        n: space.parameters[n] for n, used in zip(space.free, varied, strict=True) if used
    }
    return Importance(name, parameters, x[:, varied], y, log, length)


def _runs(attempts: Sequence[Attempt]) -> tuple[list[Scored], int | None]:
    """Runs of different lengths are compared at their median length."""
    runs: dict[int, list[Attempt]] = defaultdict(list)
    for attempt in attempts:
        if attempt.succeeded:
            runs[attempt.run].append(attempt)
    if not runs:
        return [], None
    length, trials = median_low(run[-1].evaluations for run in runs.values()), []
    for run in runs.values():
        scores = [s for attempt in run for at, s in attempt.curve if at <= length and is_usable(s)]
        trials += [(run[0].params, score) for score in scores[-1:]]
    return trials, length


def _bins(parameter: Parameter) -> int:
    exact = not parameter.numeric or (parameter.count <= BINS and not parameter.log)
    return int(parameter.count) if exact else BINS
