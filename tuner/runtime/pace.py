"""How many units to run between two looks at the clock, and between two saves."""

import math
from dataclasses import dataclass

from tuner.core.draft import UNLIMITED

SLICE_SECONDS = 0.05
MAX_GROWTH = 16
MAX_RISK = 0.02
"""The share of the budget that a killed worker may forfeit."""
SLOW_SECONDS, VERY_SLOW_SECONDS = 0.02, 0.25
"""A slow step is saved at once, so that a kill never wastes a finished one. Only a very slow one
is worth the wait for a busy database."""


@dataclass
class Pace:
    """Of one heuristic on this worker. By the law of runs, slicing changes no result."""

    width: int = 1
    """The units of one step: as many as the problem evaluates at the same time."""
    budget: int | None = None
    """The study's units."""
    saves: bool = True
    """Whether the study outlives this process, so that saving is of any use."""
    _steps: int = 1
    _rate: float = 0.0
    """Steps per second."""
    _save_seconds: float = 0.0
    _save_cpu_seconds: float = 0.0

    def observe(self, units: int, seconds: float) -> None:
        steps = math.ceil(units / self.width)
        rate = steps / max(seconds, 1e-7)
        # A short slice is mostly overhead, and says only that the run is at least this fast.
        telling = steps >= self._steps or seconds > SLOW_SECONDS
        self._rate = rate if telling else max(rate, self._rate)
        ceiling = max(self._steps, MAX_GROWTH * steps)
        self._steps = max(1, min(int(self._rate * SLICE_SECONDS), ceiling))

    def observe_save(self, seconds: float, cpu_seconds: float) -> None:
        self._save_seconds, self._save_cpu_seconds = seconds, cpu_seconds

    def slice(self, units: int, seconds: float = SLICE_SECONDS) -> int:
        """Up to these units and seconds, but in whole steps, so it may go past either."""
        steps = min(self._steps, math.ceil(units / self.width), math.ceil(self._rate * seconds))
        return self.width * max(steps, 1)

    @property
    def step_seconds(self) -> float:
        return 1 / self._rate if self._rate else 0.0

    @property
    def save_interval(self) -> float:
        """Saving takes about 3% of the time. Waiting for a busy database counts up to a point."""
        return max(0.1, 30 * self._save_cpu_seconds, min(30 * self._save_seconds, 5.0))

    @property
    def allowance(self) -> int:
        """What may be spent before the next save, and is forfeited if the worker dies."""
        if not self.saves:
            return UNLIMITED
        wait = min(10 * self._save_seconds, VERY_SLOW_SECONDS)
        if self._rate * max(SLOW_SECONDS, 5 * self._save_cpu_seconds, wait) <= 1:
            return 1
        steps = self._rate * self.save_interval
        if self.budget is not None:  # unless saving would then take more than a tenth of the time
            cheapest = self._rate * 10 * self._save_cpu_seconds
            steps = min(steps, max(MAX_RISK * self.budget / self.width, cheapest))
        return self.width * max(1, int(steps))
