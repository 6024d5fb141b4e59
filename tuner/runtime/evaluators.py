"""Evaluating one attempt's batch in parallel, on the seats that other attempts leave free."""

import fcntl
import os
import signal
import tempfile
import time
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from multiprocessing import Pipe
from multiprocessing.connection import Connection, wait
from multiprocessing.util import Finalize
from pathlib import Path
from typing import Any

from simho_metaheuristics.core.costs import Failure
from simho_metaheuristics.core.protocols import Solution
from tuner.core.draft import UNLIMITED
from tuner.runtime.processes import Child

Cost = Callable[[Solution], float]

CHEAP_SECONDS = 5e-4
"""Sending a cheaper evaluation to another process takes longer than doing it."""
FIRST_PAUSE, MAX_PAUSE = 0.001, 0.05


class Evaluators:
    """Shared by a machine's workers, so that at most `size` evaluations run at a time.

    A seat is a lock on one byte of a file, which the system frees if its holder dies.
    """

    def __init__(self, cost: Cost, size: int) -> None:
        self.size, self._cost = size, cost
        handle, self._path = tempfile.mkstemp(prefix="simho-seats-")
        os.close(handle)
        weakref.finalize(self, Path(self._path).unlink, missing_ok=True)
        self._helpers: list[_Helper] = []
        self._seconds = 1.0

    def width(self, batch: int) -> int:
        """How many evaluations to ask for, so that none has to wait for another."""
        if self._seconds < CHEAP_SECONDS:
            return UNLIMITED
        with self._seats(batch) as seats:
            return seats

    def costs(self, batch: Sequence[Solution]) -> Iterator[float]:
        if self._seconds < CHEAP_SECONDS:
            return iter(self._evaluate_here(batch))
        with self._seats(len(batch)) as seats:
            ends = [len(batch) * seat // seats for seat in range(1, seats + 1)]
            helpers = self._hire(seats - 1)
            try:
                for helper, first, last in zip(helpers, ends, ends[1:], strict=False):
                    helper.begin(batch[first:last])
                costs = self._evaluate_here(batch[: ends[0]])
                return iter(costs + [cost for helper in helpers for cost in helper.result()])
            except BaseException:
                self.dismiss()
                raise

    def dismiss(self) -> None:
        while self._helpers:
            self._helpers.pop().dismiss()

    def _evaluate_here(self, batch: Sequence[Solution]) -> list[float]:
        began = time.monotonic()
        costs = [self._cost(solution) for solution in batch]
        # Falls slowly, so that a few quick failures do not make a slow objective look cheap.
        seconds = (time.monotonic() - began) / len(batch)
        self._seconds = max(seconds, self._seconds * 0.7 ** len(batch))
        return costs

    def _hire(self, count: int) -> list["_Helper"]:
        self._helpers = [helper for helper in self._helpers if not helper.ended]
        self._helpers += [_Helper(self._cost, self.size) for _ in range(len(self._helpers), count)]
        return self._helpers[:count]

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


class _Helper:
    def __init__(self, cost: Cost, siblings: int) -> None:
        self._pipe, theirs = Pipe()
        self._child = Child(partial(_serve, cost), siblings, theirs)
        theirs.close()
        # Runs before a process that is ending waits for its children.
        self.dismiss = Finalize(None, _dismiss, (self._child,), exitpriority=0)

    @property
    def ended(self) -> bool:
        return self._child.ended

    def begin(self, batch: Sequence[Solution]) -> None:
        self._count = len(batch)
        with suppress(OSError):
            self._pipe.send(batch)

    def result(self) -> list[float]:
        if self._pipe in wait([self._pipe, self._child.pipe]):
            with suppress(EOFError, OSError):
                return list(self._pipe.recv())
        self.dismiss()
        status = self._child.process.exitcode
        return [Failure(f"the evaluating process died with exit status {status}")] * self._count


def _dismiss(child: Child) -> None:
    child.stop()
    child.process.join(2)
    child.process.kill()
    child.process.join()


def _serve(cost: Cost, pipe: Connection) -> Any:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # which also ends a running program
    while True:
        pipe.send([cost(solution) for solution in pipe.recv()])
