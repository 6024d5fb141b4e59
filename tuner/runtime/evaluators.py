"""Evaluating a black box in other processes: a batch on the seats that other attempts leave."""

import fcntl
import os
import tempfile
import time
import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from copy import copy
from pathlib import Path

from simho_metaheuristics.core.protocols import Solution
from tuner.core.draft import UNLIMITED
from tuner.runtime.isolation import Isolated

CHEAP_SECONDS = 5e-4
"""Cheaper evaluations are not worth sharing out."""
FIRST_PAUSE, MAX_PAUSE = 0.001, 0.05


class Evaluators:
    """Shared by a machine's workers, so that at most `size` evaluations run at a time.

    A seat is a lock on one byte of a file, which the system frees if its holder dies.
    """

    def __init__(self, cost: Isolated[Solution, float]) -> None:
        self.size, self.cost = cost.siblings, cost
        self._helpers = [cost, *(copy(cost) for _ in range(1, self.size))]
        self._seconds = 1.0
        if self.size > 1:
            handle, self._path = tempfile.mkstemp(prefix="simho-seats-")
            os.close(handle)
            weakref.finalize(self, Path(self._path).unlink, missing_ok=True)

    def width(self, batch: int) -> int:
        """How many evaluations to ask for, so that none has to wait for another."""
        if self._seconds < CHEAP_SECONDS:
            return UNLIMITED
        with self._seats(batch) as seats:
            return seats

    def costs(self, batch: Sequence[Solution]) -> Iterator[float]:
        if self.size == 1:
            return self.cost.map(batch)
        if self._seconds < CHEAP_SECONDS:
            return iter(self._timed(self.cost.map(batch)))
        with self._seats(len(batch)) as seats:
            ends = [len(batch) * seat // seats for seat in range(seats + 1)]
            shares = zip(self._helpers, ends, ends[1:], strict=False)
            own, *others = [helper.map(batch[first:last]) for helper, first, last in shares]
            return iter(self._timed(own) + [cost for share in others for cost in share])

    def _timed(self, results: Iterator[float]) -> list[float]:
        began = time.monotonic()
        costs = list(results)
        # Falls slowly, so that a few quick failures do not make a slow objective look cheap.
        seconds = (time.monotonic() - began) / max(len(costs), 1)
        self._seconds = max(seconds, self._seconds * 0.7 ** len(costs))
        return costs

    @contextmanager
    def _seats(self, wanted: int) -> Iterator[int]:
        """Holds as many as are free, and waits for at least one."""
        taken, pause = 0, FIRST_PAUSE
        with Path(self._path).open("wb") as file:
            while True:
                for seat in range(self.size):
                    if taken < max(wanted, 1):
                        with suppress(BlockingIOError, PermissionError):
                            fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, seat)
                            taken += 1
                if taken:
                    break
                time.sleep(pause)
                pause = min(2 * pause, MAX_PAUSE)
            yield taken
