"""How H-SPPBO follows the changes of a dynamic TSP, from runs that are replayed with a trace."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simho_metaheuristics.core.arrays import Array
from simho_metaheuristics.core.space import Params
from simho_metaheuristics.heuristics.hsppbo import HSPPBO
from simho_metaheuristics.heuristics.hsppbo.run import HSPPBORun
from simho_metaheuristics.problems.tsp.distances import Distances
from simho_metaheuristics.problems.tsp.dynamic import DynamicTSP, Schedule
from tuner.core.scope import Scope

WINDOW = 5
"""A reaction detects a change if it comes within so many iterations."""


@dataclass(frozen=True)
class Trace:
    lengths: Array
    """The root's best after each iteration."""
    reactions: NDArray[np.int64]
    """The iterations in which it reacted."""
    score: float
    tour: NDArray[np.int64]


@dataclass(frozen=True)
class Detection:
    changes: int
    detected: int
    alarms: int
    """Reactions from the first change on."""

    @classmethod
    def of(cls, reactions: Sequence[NDArray[np.int64]], schedule: Schedule) -> "Detection":
        """From each run's reactions. A second one to the same change is a false alarm."""
        late = [own[own >= schedule.first_change] - schedule.first_change for own in reactions]
        found = [set(own[own % schedule.period < WINDOW] // schedule.period) for own in late]
        return cls(len(schedule.changes) * len(late), sum(map(len, found)), sum(map(len, late)))

    @property
    def precision(self) -> float | None:
        return self.detected / self.alarms if self.alarms else None

    @property
    def recall(self) -> float:
        return self.detected / self.changes


def stored_problem(description: Mapping[str, Any]) -> DynamicTSP | None:
    """The dynamic TSP of a study's portrait, if it has a whole one."""
    stored = description.get("distances") or {}
    if not stored.get("table"):
        return None
    table, metric = np.array(stored["table"], float), int(stored["metric"])
    # The kernels check no index, and this comes from a database.
    if (
        table.ndim != 2
        or len(table) < 3
        or table.shape[1] not in ((2, 3) if metric else (len(table),))
    ):
        return None
    if not np.isfinite(table).all():
        return None
    distances, schedule = (
        Distances(metric, table, bool(stored["rounded"])),
        Schedule(**description["schedule"]),
    )
    return DynamicTSP(description["name"], distances, description["optimum"], schedule=schedule)


def replay(problem: DynamicTSP, params: Params, seed: int, index: int) -> Trace:
    """The very run that `simho run` makes as its repeat `index`."""
    heuristic = HSPPBO(**params)
    run = HSPPBORun(heuristic, problem, (), Scope({}, seed=seed).rng("run", f"seed:{index}"))
    run.start_trace()
    score, trace = run.advance(heuristic.length(problem)).score, run.trace()
    lengths = np.asarray(trace["best_length"], float)
    return Trace(lengths, np.flatnonzero(trace["reactions"]), score, run.elite()[0].solution)
