"""`simho solve selector=FILE`: the first attempts are those that a saved selector chooses."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.random import Generator

from simho_metaheuristics.adapters.dependencies.digests import file_digest
from simho_metaheuristics.core.domains import Box
from simho_metaheuristics.core.errors import InputError
from simho_metaheuristics.core.protocols import Findings, Problem, Progress, Run, Solution
from simho_metaheuristics.core.search import Search, SearchRun
from simho_metaheuristics.core.space import Params
from tuner.algorithm_selection.configurations import configuration_of
from tuner.algorithm_selection.describing import check_recipe
from tuner.algorithm_selection.saved import Recipe, Saved
from tuner.algorithm_selection.scenario import aligned
from tuner.algorithm_selection.surveying import SurveyPlan, sample_of, usual_groups
from tuner.core.attempt import Attempt
from tuner.core.draft import Draft, Fresh, Points
from tuner.core.history import History
from tuner.core.protocols import Strategy
from tuner.core.scope import usual_length
from tuner.goals.solve.goal import Solve
from tuner.landscape.sample import MIN_POINTS, Features
from tuner.landscape.survey import Survey, design, usual_points

SHARES = (0.5, 0.1)
"""Of the budget, the most that the first and the second choice get."""
SAMPLE_SLOT, SAMPLE_SHARE, MIN_SAMPLE = "advice:sample", 0.25, 20


@dataclass(frozen=True)
class Advice:
    saved: Saved
    digest: str

    @classmethod
    def read(cls, path: Path, problem: Problem, kind: str) -> Self:
        saved = Saved.read(path)
        recipe = saved.recipe or Recipe(kind, usual_groups(problem))
        if "probing" in recipe.groups:
            raise InputError(f"selector={path}: only a TSP, a bin packing or a box has features")
        check_recipe(recipe, problem, kind)
        return cls(replace(saved, recipe=recipe), file_digest(path))

    @property
    def heuristics(self) -> list[str]:
        return [configuration_of(algorithm)[0] for algorithm in self.saved.scenario.algorithms]

    def applied_to(self, goal: Solve) -> Solve:
        advised = Advised(goal, self.saved)
        for heuristic, params in advised.runnable.values():
            goal.scope.heuristics[heuristic].build(params)
        advised.check_features()
        return replace(goal, prelude=advised)


@dataclass
class Advised:
    """The first attempts of the goal `solve`. On a box the features need a sample, which is an
    attempt like any other: it is paid for once, and its best point can be the answer."""

    goal: Solve
    saved: Saved

    @cached_property
    def runnable(self) -> dict[str, tuple[str, Params]]:
        """The user's fixed values and ranges hold for the selector's parameters too."""
        specs, found = self.goal.scope.heuristics, {}
        for algorithm in self.saved.scenario.algorithms:
            heuristic, wishes = configuration_of(algorithm)
            if heuristic in specs:
                found[algorithm] = heuristic, specs[heuristic].granted(wishes)
        return found

    @property
    def recipe(self) -> Recipe:
        assert self.saved.recipe
        return self.saved.recipe

    @property
    def sampled(self) -> bool:
        return "instance" not in self.recipe.groups

    @property
    def box(self) -> Box:
        domain = self.goal.scope.problem.domain
        assert isinstance(domain, Box)
        return domain

    @cached_property
    def instance_features(self) -> Features:
        return SurveyPlan(["instance"]).survey(self.goal.scope.problem).values

    def check_features(self) -> None:
        """Before anything is spent. Any sample tells which features a real one will have."""
        if self.sampled:
            self.ranking_from(design(self.box, MIN_SAMPLE, seed=0), range(MIN_SAMPLE))
        else:
            self.ranking(self.instance_features)

    def ranking_from(self, x: Any, costs: Sequence[float]) -> list[str]:
        survey = Survey(self.recipe.groups)
        survey.add_sample(sample_of(self.box, x, costs, seed=0))
        return self.ranking(survey.values)

    def ranking(self, features: Features | None) -> list[str]:
        """Without features, the algorithms in the order of their results in training."""
        scenario = self.saved.scenario
        order = scenario.losses(self.saved.settings.aim).mean(axis=0).argsort(kind="stable")
        if features is not None:
            row = aligned(
                np.array([list(features.values())]), list(features), scenario.feature_names
            )
            order = self.saved.selector.rank(row)[0]
        return [name for place in order if (name := scenario.algorithms[place]) in self.runnable]

    def before(self, strategy: Strategy) -> Strategy:
        return Strategy([_Opening(self, strategy)], strategy.pruner)

    def start(self, origin: Attempt, history: History) -> Run | None:
        if origin.slot != SAMPLE_SLOT:
            return None
        return _SampleRun(self, history.points(origin), origin.until)

    def sample_size(self) -> int:
        """0 where no sample could change the choice, or the budget is too small for one."""
        if self.saved.selector.method == "single_best":
            return 0
        scope = self.goal.scope
        points = self.recipe.points or usual_points(scope.problem.domain.size)
        affordable = int(SAMPLE_SHARE * scope.budget.units) if scope.budget.units else points
        return min(points, affordable) if affordable >= min(points, MIN_SAMPLE) else 0


@dataclass(frozen=True)
class _Opening:
    advice: Advised
    then: Strategy

    def __call__(self, draft: Draft, history: History, rng: Generator) -> Draft | None:
        if f"advice:{min(len(SHARES), len(self.advice.runnable))}" in history.slots:
            return self.then.select(history, rng)
        advice, sample = self.advice, history.slots.get(SAMPLE_SLOT)
        if not advice.sampled:
            ranking = advice.ranking(advice.instance_features)
        elif sample is None and (size := advice.sample_size()):
            why = "a sample for the selector's features"
            return Draft("random_search", {}, Fresh(), size, None, SAMPLE_SLOT, False, why=why)
        elif sample and sample.state == "running":
            return None
        else:
            ranking = (sample and sample.findings.notes.get("ranking")) or advice.ranking(None)
        usable = [name for name in ranking if name in advice.runnable]
        for place, (algorithm, share) in enumerate(zip(usable, SHARES, strict=False), 1):
            if (slot := f"advice:{place}") not in history.slots:
                why = f"choice {place} of the selector"
                return self._attempt(algorithm, share).fill(Draft(slot=slot, why=why))
        return self.then.select(history, rng)

    def _attempt(self, algorithm: str, share: float) -> Draft:
        goal, (heuristic, params) = self.advice.goal, self.advice.runnable[algorithm]
        problem, (_, units, seconds) = goal.scope.problem, goal.scope.budget
        start = goal.scope.info.start if self.advice.sampled else None
        draft = Draft(heuristic, params, None if start is None else Points([start]))
        if goal.attempt_evaluations or goal.scope.info.whole_runs:
            return draft
        own = goal.scope.heuristics[heuristic].length(params, problem)
        stops = [own, units and math.ceil(share * units)]
        stop = min(filter(None, stops), default=None if seconds else usual_length(problem))
        return draft.fill(Draft(stop=stop, seconds=seconds and share * seconds))


class _SampleRun(SearchRun):
    def __init__(self, advice: Advised, initial: Sequence[Solution], size: int) -> None:
        self._advice, self._ranking = advice, list[str]()
        super().__init__(advice.goal.scope.problem, self._sample(initial, size))

    def advance(self, evaluations: int) -> Progress:
        progress = super().advance(evaluations)
        self.pending()  # hands the last costs to the search
        return progress

    def findings(self) -> Findings:
        return super().findings()._replace(notes={"ranking": self._ranking})

    def _sample(self, initial: Sequence[Solution], size: int) -> Search:
        box = self._advice.box
        x = [*initial, *design(box, size - len(initial), seed=0)]
        costs = yield x
        if np.isfinite(costs).sum() >= MIN_POINTS:
            self._ranking = self._advice.ranking_from(x, costs)
