"""Results to learn from: by running heuristics, or from finished studies."""

import math
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from simho_metaheuristics.core.costs import INFEASIBLE
from simho_metaheuristics.core.info import info_of
from simho_metaheuristics.core.objectives import Objectives
from simho_metaheuristics.core.protocols import Findings, Problem, check_fit
from simho_metaheuristics.core.space import Params
from tuner.algorithm_selection.configurations import algorithm_name
from tuner.algorithm_selection.records import RunRecord
from tuner.core.description import Description
from tuner.core.history import History
from tuner.core.scope import HeuristicSpec, usual_length

SLICE = 2000
"""Evaluations between two chances to be interrupted."""


def measured(
    instance: str,
    problem: Problem,
    algorithms: Mapping[str, tuple[HeuristicSpec, Params]],
    evaluations: int | None,
    repeats: int,
    seed: int,
) -> Iterator[RunRecord]:
    """All algorithms meet the same seeds."""
    objectives = info_of(problem).objectives
    for algorithm, (spec, params) in algorithms.items():
        length = evaluations or spec.length(params, problem) or usual_length(problem)
        check_fit(heuristic := spec.build(params), problem)
        for repeat in range(repeats):
            run = heuristic.start(problem, (), np.random.default_rng([seed, repeat]))
            progress = run.advance(0)
            while not progress.converged and (left := length - progress.evaluations) > 0:
                progress = run.advance(min(left, SLICE))
            effort = _effort(run.findings(), progress.evaluations)
            yield RunRecord(instance, algorithm, _value(objectives, progress.score), effort)


def remembered(
    instance: str,
    description: Description,
    history: History,
    usual_params: Callable[[str], Mapping[str, Any]],
) -> Iterator[RunRecord]:
    """Each seed of a `run` is one record. Of a `solve`, each heuristic's best attempt is."""
    attempts = [a for a in history.finished if a.trial is not None]
    if description.command == "run":
        ((name, spec),) = description.settings["heuristic"].items()
        name = algorithm_name(name, spec["params"], usual_params(name))
        chosen = [(name, attempt) for attempt in attempts]
    else:
        succeeded = (attempt for attempt in attempts if attempt.succeeded)
        worst_first = sorted(succeeded, key=lambda a: (a.score, a.evaluations), reverse=True)
        chosen = list({attempt.heuristic: attempt for attempt in worst_first}.items())
    for name, attempt in chosen:
        value = _value(description.objectives, attempt.score) if attempt.succeeded else math.nan
        yield RunRecord(instance, name, value, _effort(attempt.findings, attempt.evaluations))


def _value(objectives: Objectives, score: float) -> float:
    """A run without a feasible solution has failed: its score is a rank, and no cost."""
    return objectives.value(score) if score < INFEASIBLE else math.nan


def _effort(findings: Findings, evaluations: int) -> float:
    return float(evaluations if findings.effort is None else findings.effort)
