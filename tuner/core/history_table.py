"""A study's rows as the flat mappings of `result.history`."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from simho_metaheuristics.core.costs import Constrained, metrics_of, objective_of, with_metrics
from simho_metaheuristics.core.objectives import Objectives
from simho_metaheuristics.core.protocols import Evaluated, Metrics, Solution
from tuner.core.attempt import Attempt, paid_runs
from tuner.core.description import Command
from tuner.core.history import History
from tuner.core.results import Row
from tuner.core.rows import Block, Label, Prior, evaluations_in

RESERVED = {"attempt", "cost", "state", "stage", "heuristic", "solution", "feasible"}
RESERVED |= {"instance", "seed", "steps"}
"""A metric with one of these names is shown as `metrics.NAME`."""


@dataclass(frozen=True)
class HistoryTable:
    """It holds all that it needs, as the database may be gone when the rows are wanted."""

    command: Command
    objectives: Objectives
    attempts: Sequence[Attempt]
    blocks: Sequence[tuple[int, Block]]
    bests: Mapping[int, Solution]
    """Of the attempts that stored no evaluations. Each has one row instead, for its best."""
    instance: Label
    """Of `simho run`."""

    @classmethod
    def read(cls, history: History, command: Command, instance: Label = None) -> Self:
        attempts, archive = list(history.attempts), history.archive
        blocks = archive.rows() if command == "solve" else ()
        unseen = {a.number for a in attempts if a.spent and a.cost < math.inf and not a.logged}
        elites = archive.payloads("elite") if unseen and command == "solve" else {}
        bests = {number: elites[number][0][0] for number in unseen & elites.keys()}
        return cls(command, history.scope.objectives, attempts, blocks, bests, instance)

    def __call__(self) -> list[Row]:
        rows = {"solve": self._evaluations, "tune": self._runs, "run": self._repetitions}
        return list(rows[self.command]())

    def priors(self, study: str) -> list[Prior]:
        """What another study may learn from this one."""
        of_runs = (
            Prior(study, a.heuristic, a.params, run.values, run.metrics, run.instance, run.digest)
            for a, run in paid_runs(self.attempts)
        )
        of_evaluations = (
            Prior(study, a.heuristic, x, [objective_of(cost)] * (cost < math.inf), metrics_of(cost))
            for a, (x, cost) in self._evaluated()
            if x is not None
        )
        return [*of_runs, *of_evaluations]

    def _evaluated(self) -> Iterator[tuple[Attempt, Evaluated]]:
        found = {n: [[Evaluated(x, _best_of(self.attempts[n]))]] for n, x in self.bests.items()}
        for number, block in self.blocks:
            found.setdefault(number, []).append(list(evaluations_in(block)))
        for attempt in self.attempts:
            for part in found.get(attempt.number, ()):
                yield from ((attempt, evaluated) for evaluated in part)

    def _evaluations(self) -> Iterator[Row]:
        for attempt, (solution, cost) in self._evaluated():
            row = self._outcome(attempt, cost) | {"solution": solution}
            if isinstance(solution, Mapping):
                row |= {f"solution.{name}": value for name, value in solution.items()}
            yield row

    def _runs(self) -> Iterator[Row]:
        runs = list(paid_runs(self.attempts))
        # Format 1 knew an instance by its position alone. A later run on it has its name.
        names = {(a.held_out, r.position): r.instance for a, r in runs if r.instance is not None}
        several = any(run.position for _, run in runs)
        stepwise = any(run.steps for _, run in runs)
        for attempt, run in runs:
            known = names.get((attempt.held_out, run.position), f"#{run.position + 1}")
            nameless = run.instance is None and (several or names)
            yield {
                **self._outcome(attempt, run.values[0] if run.values else math.inf),
                "state": run.state,
                **_named(run.metrics),
                **_setting(attempt, known if nameless else run.instance, run.seed),
                **({"steps": len(run.steps)} if stepwise else {}),
            }

    def _repetitions(self) -> Iterator[Row]:
        for attempt in self.attempts:
            if attempt.finished:
                score = _best_of(attempt.changed(cost=attempt.score))
                yield {
                    **self._outcome(attempt, score if attempt.succeeded else math.inf),
                    **_setting(attempt, self.instance, attempt.repetition),
                }

    def _outcome(self, attempt: Attempt, cost: float) -> Row:
        failed = cost == math.inf
        row: Row = {
            "attempt": attempt.number,
            "stage": attempt.stage,
            "heuristic": attempt.heuristic,
            "state": "failed" if failed else "complete",
            "cost": None if failed else self.objectives.value(objective_of(cost)),
        }
        if isinstance(cost, Constrained):
            row["feasible"] = all(value <= 0 for value in cost.constraints)
            row |= {f"constraints.{i}": value for i, value in enumerate(cost.constraints)}
        return row | _named(metrics_of(cost))


def _best_of(attempt: Attempt) -> float:
    found = attempt.findings
    if found.objective is None or found.constraints is None:
        return with_metrics(attempt.cost, found.metrics)
    return Constrained(found.objective, found.constraints, found.metrics)


def _setting(attempt: Attempt, instance: Label, seed: int | None) -> Row:
    params = {f"params.{name}": value for name, value in attempt.params.items()}
    return {"instance": instance, "seed": seed, **params}


def _named(metrics: Metrics) -> Row:
    return {f"metrics.{name}" if name in RESERVED else name: v for name, v in metrics.items()}
