"""A lane is one way of searching: a heuristic, and a rule for opening its runs."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from numpy.random import Generator

from simho_metaheuristics.core.space import Params
from tuner.core.attempt import Attempt
from tuner.core.draft import Init
from tuner.core.history import History

TIE = 1e-12
REPEATS = 5
FEWEST_SHARES = 300
"""A run is charged at least this part of what was spent before it, so that a long study does not
drown in short attempts."""


class Opening(NamedTuple):
    init: Init
    params: Params
    """Wishes: what the user has fixed or narrowed wins."""
    why: str


Opener: TypeAlias = Callable[["Tally", History, Generator], Opening]


@dataclass(frozen=True)
class Lane:
    name: str
    heuristic: str
    opener: Opener
    weight: float
    """Its share of the budget, before anything is known."""
    turn: int
    """The evaluations that it needs to show some progress."""
    head_start: float = 0
    """Its first run may spend this much before any other lane gets a turn."""
    sprint: float = math.inf
    """A lead earns a run the lion's share only for so many evaluations."""
    max_runs: float = math.inf
    limit: float = math.inf
    """The most evaluations that it may spend."""
    waits: bool = False
    """Whether it opens runs only while the best run is making no headway."""
    patient: bool = False
    """Whether its runs go on even when they look hopeless."""
    width: int = 1
    """How many evaluations it keeps going at once."""


@dataclass
class Tally:
    """What a lane has spent and found. The order in which attempts are added does not matter."""

    lane: Lane
    runs: int = 0
    attempts: int = 0
    evaluations: int = 0
    seconds: float = 0.0
    instant: int = 0
    """Runs that ended after one evaluation."""
    barren: int = 0
    """Runs that ended within half a turn, as they do where all points nearby are known."""
    best: Attempt | None = None
    record: Attempt | None = None
    """Its best attempt among those that beat everything before them."""
    scores: dict[int, float] = field(default_factory=dict)
    """Of each run."""

    @property
    def has_room(self) -> bool:
        return self.evaluations < self.lane.limit

    @property
    def can_open(self) -> bool:
        """Not if its heuristic builds one solution, and always one of the same cost."""
        same = self.instant == len(self.scores) >= REPEATS and len(set(self.scores.values())) == 1
        return self.runs < self.lane.max_runs and not same

    def all_of(self, attempts: Iterable[Attempt]) -> list[Attempt]:
        return [attempt for attempt in attempts if attempt.notes.get("lane") == self.lane.name]

    def first_of(self, attempts: Iterable[Attempt]) -> Attempt | None:
        return next(iter(self.all_of(attempts)), None)

    def add(self, attempt: Attempt) -> None:
        least = attempt.notes["after"] // FEWEST_SHARES if attempt.parent is None else 0
        self.attempts += 1
        self.evaluations += max(attempt.spent, least, 1)
        self.seconds += (attempt.ended or attempt.started) - attempt.started
        if not attempt.succeeded:
            return
        self.instant += attempt.converged and attempt.evaluations == 1
        self.barren += attempt.converged and attempt.evaluations < self.lane.turn / 2
        self.scores[attempt.run] = min(attempt.score, self.scores.get(attempt.run, math.inf))
        self.best = min(self.best or attempt, attempt, key=standing)
        if attempt.cost + TIE * abs(attempt.cost) < attempt.notes.get("to_beat", math.inf):
            self.record = min(self.record or attempt, attempt, key=standing)


def standing(attempt: Attempt) -> tuple[float, int]:
    return attempt.score, attempt.number
