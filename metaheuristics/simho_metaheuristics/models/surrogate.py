"""What a run has evaluated, and Gaussian processes of its cost and its constraints."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from simho_metaheuristics.core.arrays import Array
from simho_metaheuristics.core.costs import INFEASIBLE, pack
from simho_metaheuristics.core.info import info_of
from simho_metaheuristics.core.protocols import Solution
from simho_metaheuristics.models.design import latin_hypercube
from simho_metaheuristics.models.gaussian_process import (
    GaussianProcess,
    Kernel,
    fit_kernel,
    negative_log_likelihood,
    standardized,
    usual_kernel,
)

MAX_POINTS, MAX_FITTED, MAX_CONSTRAINTS = 500, 250, 12
REFIT_GROWTH = 1.12
LEAST_NOISE = 1e-8
WARPS = (0.0, 1.0, 10.0)
OUTLIER = 1e4
"""Values this many times further above the least than the median is are penalties, not trends."""


class Models(NamedTuple):
    cost: GaussianProcess
    constraints: list[GaussianProcess]
    centre: Array
    """The best point."""
    target: float | None
    """Its cost, on the model's scale. None while no point is feasible."""


class Surrogate:
    """Points are in the unit cube. Kernels are fitted again as the data grow."""

    def __init__(self, problem: Any, smooth: bool) -> None:
        self._problem, self._info, self._smooth = problem, info_of(problem), smooth
        self.points: list[Array] = []
        self.costs: list[float] = []
        self._seen: set[bytes] = set()
        self._kernels: dict[int, Kernel] = {}
        self._fitted_at = self._fits = 0
        self._warp = 0.0

    @property
    def is_blank(self) -> bool:
        """Whether the costs give no hint of where to go."""
        return min(self.costs) == max(self.costs)

    def design(self, initial: Sequence[Solution], count: int, rng: Generator) -> list[Solution]:
        """The initial points, and a Latin hypercube of the rest."""
        box, missing = self._problem.domain, max(count - len(initial), 0)
        return [*initial, *box.from_unit(latin_hypercube(missing, box.size, rng))]

    def add(self, solutions: Sequence[Solution], costs: Sequence[float]) -> None:
        points = [self._snapped(solution) for solution in solutions]
        self._seen.update(point.tobytes() for point in points)
        self.points += points
        self.costs += costs

    def first_new(self, candidates: Array) -> Solution | None:
        """The first that stands for a solution which was neither evaluated nor chosen before."""
        for candidate in candidates:
            solution = self._problem.domain.from_unit(candidate)
            key = self._snapped(solution).tobytes()
            if key not in self._seen or self._info.noisy:
                self._seen.add(key)
                return solution
        return None

    def models(self, pending: Sequence[Solution] = ()) -> Models:
        """`pending` solutions count as no better than the best, so that a batch spreads out."""
        points, ranks = np.array(self.points), np.array(self.costs)
        best = int(ranks.argmin())
        kept = _most_telling(points, best, MAX_POINTS)
        columns = _columns([self.costs[index] for index in kept])
        x = points[kept]
        if len(points) >= min(self._fitted_at * REFIT_GROWTH, self._fitted_at + 100):
            self._fit(x, columns)
            self._fitted_at = len(points)
        columns[0] = _warped(columns[0], self._warp)[0]
        fitted = [self._model(index, x, y) for index, y in enumerate(columns)]
        centre, target = x[0], float(columns[0][0]) if ranks[best] < INFEASIBLE else None
        if target is not None and self._info.noisy:
            means = np.where(ranks[kept] < INFEASIBLE, fitted[0].predict(x)[0], np.inf)
            centre, target = x[means.argmin()], float(means.min())
        if pending:
            extra = np.array([self._snapped(solution) for solution in pending])
            believed = np.maximum(
                fitted[0].predict(extra)[0], -np.inf if target is None else target
            )
            fitted[0] = self._model(0, np.vstack([x, extra]), np.append(columns[0], believed))
        return Models(fitted[0], fitted[1:], centre, target)

    def _model(self, index: int, x: Array, y: Array) -> GaussianProcess:
        return GaussianProcess(x, y, self._kernel(index, x), wary=index == 0)

    def _kernel(self, index: int, x: Array) -> Kernel:
        return self._kernels.get(index) or usual_kernel(x.shape[1], self._smooth)

    def _fit(self, x: Array, columns: list[Array]) -> None:
        some = np.linspace(0, len(x) - 1, min(len(x), MAX_FITTED)).astype(int)

        def fit(index: int, warp: float, start: Kernel) -> tuple[float, float, Kernel]:
            warped, log_slopes = _warped(columns[index], warp)
            values, _, scale = standardized(warped, wary=index == 0)
            kernel = fit_kernel(x[some], values[some], start, LEAST_NOISE)
            loss = negative_log_likelihood(kernel, x[some], values[some])[0]
            return loss - np.sum(log_slopes[some] - np.log(scale)), warp, kernel

        # The warp in use defends its place against each of the others in turn.
        rivals = [warp for warp in WARPS if warp != self._warp]
        warps = self._warp, rivals[self._fits % len(rivals)]
        fits = [fit(0, warp, self._kernel(0, x)) for warp in warps]
        _, self._warp, self._kernels[0] = min(fits, key=lambda found: found[0])
        for index in range(1, len(columns)):
            self._kernels[index] = fit(index, 0, self._kernel(index, x))[2]
        self._fits += 1

    def _snapped(self, solution: Solution) -> Array:
        """On a mixed problem, all points that stand for one configuration are the same point."""
        if self._info.snap:
            return np.asarray(self._info.snap(solution))
        return np.asarray(self._problem.domain.to_unit(np.asarray(solution)))


def _most_telling(points: Array, best: int, count: int) -> np.ndarray:
    """The best point, its neighbours, and a thinned selection of those further off."""
    distances = np.linalg.norm(points - points[best], axis=1)
    distances[best] = -1
    order = np.argsort(distances, kind="stable")
    if len(order) <= count:
        return order
    further = np.linspace(count // 2, len(order) - 1, count - count // 2).astype(int)
    return np.concatenate([order[: count // 2], order[further]])


def _warped(y: Array, strength: float) -> tuple[Array, Array]:
    """Costs with their long tail drawn in by a logarithm, and the logarithms of its slopes."""
    excess = y - y.min()
    if not (strength and (typical := np.median(excess))):
        return y, np.zeros_like(y)
    warped = np.log1p(strength / typical * excess)
    return warped, np.log(strength / typical) - warped


def _columns(costs: list[float]) -> list[Array]:
    """The objective and each constraint, scaled to at most 1. A failure is as bad as the worst."""
    table = pack(costs).reshape(len(costs), -1)
    failed = ~np.isfinite(table[:, 0])
    if table.shape[1] > 1 + MAX_CONSTRAINTS:
        table = np.column_stack([table[:, 0], table[:, 1:].max(axis=1)])
    columns = []
    for index, values in enumerate(np.clip(table, -1e300, 1e300).T):
        known = values[~failed]
        least, median = known.min(), np.median(known)
        usual = known[known - least <= OUTLIER * (median - least)] if median > least else known
        worst = known.max() if index else usual.max()
        values = np.where(failed, worst, np.minimum(values, worst))
        columns.append(values / (np.abs(values).max() or 1))
    return columns
