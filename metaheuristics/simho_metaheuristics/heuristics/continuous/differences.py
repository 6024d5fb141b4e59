"""Values and finite-difference slopes, as a gradient method needs them."""

import math

import numpy as np

from simho_metaheuristics.heuristics.continuous.frame import MARGIN, Frame, Vector, gains, parts
from simho_metaheuristics.heuristics.continuous.inversion import Converged, Evaluate

CENTRAL_BELOW = 1e3
"""Once steps are shorter than so many differences, the bias of a one-sided one matters."""
WIDEST = 0.1
MAX_STALLS = 25
WALL = 1e30


class Differences:
    """Rows are the objective and then any constraints: finite, and with slope 1 at the start."""

    def __init__(
        self,
        frame: Frame,
        point: Vector,
        cost: float,
        width: float,
        evaluate: Evaluate,
        constrained: bool,
    ) -> None:
        self._frame, self._evaluate, self.constrained = frame, evaluate, constrained
        self._width = np.clip(16 * frame.grain, width, WIDEST)
        self._best = self._point = point
        self.least = self._cost = cost
        self._rows = len(parts(cost)) if constrained else 1
        self._known: tuple[Vector, Vector] | None = None
        self._stalls = 0
        self.central = False

    def restart(self) -> Vector:
        """Go back to the best point, and take the scales from there."""
        self._point, self._cost = self._best, self.least
        slopes = self._differences(self._best)
        while not slopes.any():  # the objective may round its arguments or its result
            if self._width.min() >= WIDEST:
                raise Converged
            self._width = np.minimum(1e4 * self._width, WIDEST)
            slopes = self._differences(self._best)
        self._known = self._best, slopes
        self._scales = np.array([math.hypot(*row) or 1.0 for row in slopes])
        self._levels = np.r_[self._table([self.least])[0, 0], -MARGIN * self._scales[1:]]
        return self._best

    def values(self, x: Vector) -> Vector:
        self._visit(x)
        self._stalls += 1
        if self._stalls > MAX_STALLS * (8 if self.constrained else 1):
            raise Converged
        return np.minimum((self._table([self._cost])[0] - self._levels) / self._scales, WALL)

    def slopes(self, x: Vector) -> Vector:
        assert self._known is not None
        if moved := np.abs(x - self._known[0]).max():
            self.central |= moved < CENTRAL_BELOW * self._width.min()
            self._visit(x)
            self._known = x.copy(), self._differences(x)
        return self._known[1] / self._scales[:, None]

    def _visit(self, x: Vector) -> None:
        if (x != self._point).any():
            self._point, [self._cost] = x.copy(), self._evaluate(x[None])
            if gains(self._cost, self.least):
                self._best, self.least, self._stalls = self._point, self._cost, 0

    def _table(self, costs: list[float]) -> Vector:
        if not self.constrained:
            return np.array(costs)[:, None]
        return np.array([parts(c) if c < math.inf else (c,) * self._rows for c in costs])

    def _differences(self, x: Vector) -> Vector:
        frame, width = self._frame, self._frame.inwards(x, self._width)
        if self.central:
            back = frame.clip(x - width) - x
            costs = self._evaluate(x + np.vstack([np.diag(width), np.diag(back)]))
            high, low = np.split(self._table(costs), 2)
            width = width - back
        else:
            high, low = self._table(self._evaluate(x + np.diag(width))), self._table([self._cost])
        with np.errstate(all="ignore"):
            slopes = np.ascontiguousarray((high - low).T / width)
        return np.where(np.isfinite(slopes), slopes, 0.0)
