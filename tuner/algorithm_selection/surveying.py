"""The features of a problem: sampling it, and running heuristics on it, within a budget."""

import math
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from simho_metaheuristics.core.costs import Failure, objective_of
from simho_metaheuristics.core.domains import Box
from simho_metaheuristics.core.errors import InputError, require
from simho_metaheuristics.core.protocols import Evaluated, Problem, Run
from tuner.core.protocols import NothingSucceededError
from tuner.core.scope import HeuristicSpec
from tuner.landscape.groups import CLASSICAL, OF_A_SAMPLE, OF_RUNS, WITH_EVALUATIONS
from tuner.landscape.instances import INSTANCE_TRAITS, instance_features
from tuner.landscape.sample import MIN_POINTS, Sample
from tuner.landscape.survey import POPULATION, Survey, design, usual_points
from tuner.landscape.trajectories import probing

OF_A_DESIGN = {*OF_A_SAMPLE, *WITH_EVALUATIONS}
CURVE_POINTS = 1000


def usual_groups(problem: Problem) -> list[str]:
    if problem.traits & INSTANCE_TRAITS:
        return ["instance"]
    return list(CLASSICAL) if isinstance(problem.domain, Box) else ["probing"]


@dataclass(frozen=True)
class SurveyPlan:
    groups: Sequence[str]
    points: int | None = None
    """Of the sample, and of each run."""
    budget: int | None = None
    heuristics: Mapping[str, HeuristicSpec] = field(default_factory=dict)
    population: int | None = None
    seed: int = 0

    @property
    def spends_more(self) -> bool:
        return any(group in (*WITH_EVALUATIONS, "lon") for group in self.groups)

    def check(self, problem: Problem, kind: str) -> None:
        on_box = isinstance(problem.domain, Box)
        possible = ["instance"] if problem.traits & INSTANCE_TRAITS else []
        possible += [*OF_A_SAMPLE, *WITH_EVALUATIONS, *OF_RUNS] if on_box else ["probing"]
        possible += ["lon"] if problem.traits & {"box", "bits", "permutation"} else []
        for group in self.groups:
            allowed = f"for problem={kind}, any of {', '.join(possible)}"
            require(group in possible, "groups", group, allowed)
        least = self._batches * (self.points or MIN_POINTS) * (1 if self.points else self._parts)
        enough = self.budget is None or self.budget >= least + self.spends_more
        require(enough, "budget.evaluations", self.budget, f"at least {least + self.spends_more}")

    def survey(self, problem: Problem) -> Survey:
        points, survey = self._points(problem), Survey(self.groups, self.budget)
        if "instance" in self.groups:
            survey.add(instance_features(problem) or {})
        if self.heuristics:
            self._add_runs(survey, problem, points)
        if OF_A_DESIGN & set(self.groups):
            assert isinstance(problem.domain, Box)
            x = design(problem.domain, points, self.seed)
            survey.spent += points
            sample = sample_of(problem.domain, x, [problem.cost(point) for point in x], self.seed)
            survey.failed = points - sample.size
            survey.add_sample(sample, lambda point: objective_of(problem.cost(point)))
        if "lon" in self.groups:
            survey.add_network(problem, self.seed)
        return survey

    @property
    def _batches(self) -> int:
        return len(self.heuristics) + bool(OF_A_DESIGN & set(self.groups))

    @property
    def _parts(self) -> int:
        """Groups that evaluate further points keep half of the budget."""
        return 2 if self.spends_more else 1

    def _points(self, problem: Problem) -> int:
        on_box = isinstance(problem.domain, Box)
        usual = usual_points(problem.domain.size) if on_box else CURVE_POINTS
        affordable = self.budget // max(self._batches * self._parts, 1) if self.budget else usual
        return self.points or min(usual, affordable)

    def _add_runs(self, survey: Survey, problem: Problem, points: int) -> None:
        runs, population = {}, self.population or POPULATION
        for name, spec in self.heuristics.items():
            params = dict(spec.space.default)
            by_iteration = {"dynamorep", "clustopt"} & set(self.groups)
            if by_iteration and "population" in params | spec.settings:
                params["population"] = population
            heuristic, rng = spec.build(params), np.random.default_rng(self.seed)
            if isinstance(problem.domain, Box):
                seen = _evaluated(heuristic.start(problem, (), rng), points)
                survey.spent += len(seen)
                x, y = [each.solution for each in seen], [each.cost for each in seen]
                runs[name] = sample_of(problem.domain, x, y, self.seed)
            else:
                run = heuristic.start(problem, (), rng)
                curve = [run.advance(1) for _ in range(points)]
                survey.spent += curve[-1].evaluations
                scores = np.array([step.score for step in curve if math.isfinite(step.score)])
                if len(scores) < MIN_POINTS:
                    raise NothingSucceededError(f"{name} had no result in {points} evaluations")
                survey.add(probing(scores), f"{name}." if len(self.heuristics) > 1 else "")
        if runs:
            survey.add_runs(runs, population)


def sample_of(box: Box, x: Any, costs: Sequence[float], seed: int) -> Sample:
    try:
        return Sample.of(
            x, list(map(objective_of, costs)), np.column_stack([box.low, box.high]), seed
        )
    except InputError as error:
        for failure in (cost.error for cost in costs if isinstance(cost, Failure)):
            raise NothingSucceededError(f"{error}. The first failure:\n{failure}") from None
        raise


def _evaluated(run: Run, evaluations: int) -> list[Evaluated]:
    seen: list[Evaluated] = []
    run.watch(lambda x, cost: seen.append(Evaluated(copy(x), cost)))
    run.advance(evaluations)
    return seen
