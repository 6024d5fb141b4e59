"""A stored study, as analysis sees it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from simho_metaheuristics.core.arrays import Array
from simho_metaheuristics.core.costs import INFEASIBLE
from tuner.analysis.comparison.curves import COCO_TARGETS, Curve
from tuner.analysis.report.page import Numbers
from tuner.analysis.study.levels import Levels
from tuner.core.attempt import Attempt
from tuner.core.description import Description
from tuner.core.history import History
from tuner.core.standings import Standings

if TYPE_CHECKING:  # comparing tables does without SQLAlchemy
    from tuner.runtime.stored import StoredStudy

RELATIVE_KINDS = ("tsp", "dtsp", "bpp")
"""Problems whose field measures a cost in parts of the optimum."""


@dataclass(frozen=True)
class Snapshot:
    name: str
    description: Description
    history: History
    workers: int = 0
    """Those at work on it now."""

    @classmethod
    def of(cls, stored: "StoredStudy") -> Self:
        """Its solutions are read on demand, so the database must stay open."""
        return cls(stored.name, stored.description, stored.history(), len(stored.study.workers()))

    @property
    def command(self) -> str:
        return self.description.command

    @property
    def settings(self) -> Mapping[str, Any]:
        return self.description.settings

    @property
    def problem(self) -> Mapping[str, Any]:
        return self.description.problem

    @property
    def unit(self) -> str:
        return self.description.unit

    @property
    def budget(self) -> dict[str, float]:
        return self.description.limits

    @property
    def sign(self) -> int:
        return self.description.objectives.sign

    @property
    def result(self) -> Mapping[str, Any]:
        """The answer of the last worker that ended, unless the study has gone on since."""
        result = self.description.result or {}
        return result if result.get("spent", {}).get(self.unit) == self.history.spent else {}

    @cached_property
    def standings(self) -> Standings:
        return Standings(self.history.attempts)

    @cached_property
    def levels(self) -> Levels:
        return Levels(self.standings.values() if self.settings.get("instances") else ())

    @cached_property
    def configurations(self) -> list[tuple[Attempt, float]]:
        """Of a tuning study: the first attempt and the mean of each that ran and never failed."""
        return [
            (self.history.attempts[standing.number], self.levels.mean(standing.values))
            for standing in self.standings.values()
            if standing.values and not standing.failed and standing.number is not None
        ]

    @property
    def measures(self) -> list[str]:
        """What its costs can be expressed as, the most telling first."""
        optimum = self.problem.get("optimum")
        if optimum is None:
            return ["cost"]
        if optimum <= 0 or self.sign < 0:
            return ["regret", "cost"]
        relative = self.problem["kind"] in RELATIVE_KINDS
        return ["rpd", "regret", "cost"] if relative else ["regret", "rpd", "cost"]

    def measured(self, scores: Numbers | float, measure: str) -> Array:
        """From minimized scores to a measure that is minimized too."""
        values = np.asarray(scores, float)
        if measure == "cost":
            return values
        optimum = self.sign * self.problem["optimum"]
        return (values - optimum) / (optimum if measure == "rpd" else 1)

    def measured_curve(self, curve: Curve, measure: str) -> Curve:
        targets = self.targets(measure)
        values = self.measured([*curve.values, curve.final], measure)
        values = values if targets is None else np.maximum(values, targets.min())
        return Curve(curve.calls, values[:-1], float(values[-1]))

    def targets(self, measure: str) -> Array | None:
        return COCO_TARGETS if (self.problem["kind"], measure) == ("bbob", "regret") else None

    def plotted(self, scores: Numbers | float) -> Array:
        """In its first measure, with the user's sign."""
        measure = self.measures[0]
        return self.measured(scores, measure) * (self.sign if measure == "cost" else 1)

    @property
    def value_name(self) -> str:
        return "value" if self.measures[0] == "cost" and self.sign < 0 else self.measures[0]


def common_measures(studies: Iterable[Snapshot]) -> list[str]:
    first, *others = (study.measures for study in studies)
    return [measure for measure in first if all(measure in own for own in others)]


def is_usable(score: float) -> bool:
    """Neither a failure nor, under constraints, the rank of an infeasible solution."""
    return score < INFEASIBLE
