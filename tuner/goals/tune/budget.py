"""How a tuning budget is shared among search, final race, validation and ablation."""

from dataclasses import dataclass
from typing import Self

from numpy.random import Generator

from simho_metaheuristics.core.errors import require
from tuner.core.draft import Draft
from tuner.core.history import History
from tuner.core.protocols import Exhausted
from tuner.core.scope import Budget
from tuner.core.standings import Standings
from tuner.core.tasks import TaskOrder

MAX_VALIDATION = 60
SAMPLING_TIME, CHOOSING_TIME = 0.7, 0.85
"""The shares of a time budget at which a sampler's search ends, and the winner is known."""
RUNS_PER_ATTEMPT = 3
"""What a racing strategy may spend for each configuration of `budget.attempts`."""


@dataclass(frozen=True)
class Shares:
    total: Budget
    target_seconds: float | None
    validation: int
    ablation: int
    races_itself: bool
    """Whether the strategy holds its own final."""

    @classmethod
    def plan(
        cls,
        total: Budget,
        target_seconds: float | None,
        validation: int | None,
        ablation: int,
        repeats: int | None,
        tasks: TaskOrder,
    ) -> Self:
        """`repeats` is None for a strategy that races."""
        attempts, runs, _ = total
        wanted = "at least 0, and with the other fixed shares fewer than budget.runs"
        require(0 <= ablation < (runs or ablation + 1), "ablation.runs", ablation, wanted)
        searching = attempts and attempts * (repeats or RUNS_PER_ATTEMPT)
        if validation is None:
            planned = min(filter(None, (runs and runs - ablation, searching)), default=None)
            validation = MAX_VALIDATION if planned is None else min(MAX_VALIDATION, planned // 5)
        fits = validation >= 0 and (runs is None or validation + ablation < runs)
        require(fits, "validation.runs", validation, wanted)
        if tasks.deterministic:
            validation = int(min(validation, 2 * (tasks.count(held_out=True) - tasks.exact)))
        if searching and repeats is None:
            enough = searching + validation + ablation
            total = total._replace(units=min(runs or enough, enough))
        return cls(total, target_seconds, validation, ablation, repeats is None)

    @property
    def search_time(self) -> float:
        if not self.validation:
            return 1
        return CHOOSING_TIME if self.races_itself else SAMPLING_TIME

    def search(self, validation: int, earlier: int = 0) -> Budget:
        """`earlier` runs were spent before the budget was last extended."""
        attempts, runs, _ = self.total
        runs = runs and runs - validation - self.ablation
        if self.races_itself:
            attempts = attempts and max(attempts - 1, 1)  # the winner's own trial is one too
        elif runs:
            runs -= max(min(validation, (runs - earlier) // 4), 0)
        return Budget(attempts, runs, self.seconds(self.search_time))

    def until_validation(self, validation: int) -> Budget:
        runs = self.total.units and self.total.units - validation - self.ablation
        return Budget(None, runs, self.seconds(CHOOSING_TIME if self.validation else 1))

    def seconds(self, share: float) -> float | None:
        return self.total.seconds and share * self.total.seconds


@dataclass(frozen=True)
class WithinTargetTime:
    """Ends a stage before the runs' own times add up to more than `seconds`."""

    seconds: float | None

    def __call__(self, draft: Draft, history: History, rng: Generator) -> Draft:
        if self.seconds is not None:
            longest = max(
                (sum(r.seconds for r in a.runs) for a in history.finished[-10:]), default=0
            )
            expected = Standings.live(history).seconds + longest * (1 + len(history.running))
            if expected > self.seconds:
                raise Exhausted("the budget is spent")
        return draft
