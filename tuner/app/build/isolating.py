"""Whether the user's Python code runs in the tuner's process, or in one of its own."""

import math
import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

from simho_metaheuristics.core.errors import require
from tuner.app.config.keys import Config
from tuner.goals.tune.targets import Measurement, Request, RunFailedError, Target
from tuner.goals.tune.tunable import Tunable
from tuner.runtime.isolation import Isolated

T = TypeVar("T")
R = TypeVar("R")


def isolated(
    function: Callable[[T], R],
    failure: Callable[[str], R],
    timeout: float | None,
    workers: int,
    config: Config,
) -> Isolated[T, R] | None:
    """None where it is to run in this process."""
    asked, needed = config.get("isolate", bool | None), bool(timeout) or workers > 1
    require(asked is not False or not needed, "isolate", asked, "true with a timeout or workers")
    if not (needed or (config.from_shell if asked is None else asked)):
        return None
    # In a command's own process, only the user's module can have started a thread.
    needs_threads = config.from_shell and threading.active_count() > 1
    return Isolated(function, failure, timeout, workers, forks=not needs_threads)


def with_isolated_target(tunable: Tunable, workers: int, config: Config) -> Tunable:
    if not tunable.in_python:
        return tunable
    outcome = partial(_outcome, tunable.target)
    if not (elsewhere := isolated(outcome, RunFailedError, tunable.timeout, workers, config)):
        return tunable
    cutoff = tunable.runtime.cutoff if tunable.runtime else math.inf
    return replace(tunable, target=_IsolatedTarget(tunable.target, elsewhere, cutoff))


@dataclass(frozen=True)
class _IsolatedTarget(Target):
    target: Target
    outcome: Callable[[Request], Measurement | RunFailedError]
    cutoff: float
    """Finite where the cost is a run time, which a timeout then counts as."""

    def warm_up(self) -> None:
        self.target.warm_up()

    def measure(self, request: Request) -> Measurement:
        outcome = self.outcome(request._replace(rivals=dict))
        if isinstance(outcome, Measurement):
            return outcome
        if str(outcome).startswith("timeout after") and math.isfinite(self.cutoff):
            return Measurement(self.cutoff, stopped=True)
        raise outcome


def _outcome(target: Target, request: Request) -> Measurement | RunFailedError:
    try:
        return target.measure(request)
    except RunFailedError as error:
        return error
