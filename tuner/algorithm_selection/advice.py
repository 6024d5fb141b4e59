"""`simho solve selector=FILE`: the first attempts are those that a saved selector chooses."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, cast

import numpy as np
from numpy.random import Generator

from simho_metaheuristics.core.errors import InputError, require
from simho_metaheuristics.core.protocols import Progress, Run, Solution
from simho_metaheuristics.core.search import Search, SearchRun
from simho_metaheuristics.core.space import Params
from tuner.algorithm_selection.configurations import configuration_of
from tuner.algorithm_selection.saved import Recipe, Saved
from tuner.algorithm_selection.scenario import aligned
from tuner.algorithm_selection.surveying import Plan, sample_of, usual_groups
from tuner.app.build.heuristics import load_heuristics, suitable
from tuner.app.build.problems import file_digest
from tuner.app.build.selection.data import check_recipe
from tuner.app.build.subject import Subject
from tuner.core.attempt import Attempt
from tuner.core.draft import Draft, Fresh, Points
from tuner.core.history import History
from tuner.core.protocols import Goal, Stage, Strategy
from tuner.goals.solve.goal import Solve, usual_length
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
    def load(cls, path: Path, subject: Subject) -> tuple["Advice", Subject]:
        """Unless the user chose heuristics, the selector's join the problem's usual ones."""
        saved, config, loaded = Saved.read(path), subject.config, subject.loaded
        recipe = saved.recipe or Recipe(loaded.kind, usual_groups(loaded.problem))
        if "probing" in recipe.groups:
            raise InputError(f"selector={path}: only a TSP, a bin packing or a box has features")
        check_recipe(recipe, loaded)
        known = [configuration_of(algorithm)[0] for algorithm in saved.scenario.algorithms]
        more = [name for name in suitable(config, loaded.problem) if name in known]
        wider = replace(loaded, usual={"heuristics": [*subject.heuristics, *more]})
        subject = replace(subject, heuristics=load_heuristics(config, wider))
        allowed = f"one that knows a heuristic of this study; it knows {', '.join(known):.200}"
        require(subject.heuristics.keys() & set(known), "selector", str(path), allowed)
        return cls(replace(saved, recipe=recipe), file_digest(path)), subject

    def applied_to(self, goal: Solve) -> Goal:
        advised = Advised(goal, self.saved)
        for heuristic, params in advised.runnable.values():
            goal.scope.heuristics[heuristic].build(params)
        advised.check_features()
        return cast(Goal, advised)


@dataclass
class Advised:
    """The goal `solve`, with other first attempts. On a box the features need a sample, which is
    an attempt like any other: it is paid for once, and its best point can be the answer."""

    goal: Solve
    saved: Saved

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "goal"), name)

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

    @cached_property
    def instance_features(self) -> Features:
        return Plan(["instance"]).survey(self.goal.scope.problem).values

    def check_features(self) -> None:
        """Before anything is spent. Any sample tells which features a real one will have."""
        if self.sampled:
            box = self.goal.scope.problem.domain
            self.ranking_from(design(box, MIN_SAMPLE, seed=0), range(MIN_SAMPLE))
        else:
            self.ranking(self.instance_features)

    def ranking_from(self, x: Any, costs: Sequence[float]) -> list[str]:
        survey = Survey(self.recipe.groups)
        survey.add_sample(sample_of(self.goal.scope.problem.domain, x, costs, seed=0))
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

    def stages(self, history: History) -> Iterator[Stage]:
        for index, stage in enumerate(self.goal.stages(history)):
            opening = Strategy([_Opening(self, stage.strategy)], stage.strategy.pruner)
            yield stage if index else replace(stage, strategy=opening)

    def start(self, origin: Attempt, history: History) -> Run:
        first = history.attempts[origin.run]
        if first.slot != SAMPLE_SLOT:
            return self.goal.start(origin, history)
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
            notes = {"why": "a sample for the selector's features"}
            return Draft("random_search", {}, Fresh(), size, None, SAMPLE_SLOT, False, notes=notes)
        elif sample and sample.state == "running":
            return None
        else:
            ranking = (sample and sample.details.get("ranking")) or advice.ranking(None)
        usable = [name for name in ranking if name in advice.runnable]
        for place, (algorithm, share) in enumerate(zip(usable, SHARES, strict=False), 1):
            if (slot := f"advice:{place}") not in history.slots:
                notes = {"why": f"choice {place} of the selector"}
                return self._attempt(algorithm, share).fill(slot=slot, notes=notes)
        return self.then.select(history, rng)

    def _attempt(self, algorithm: str, share: float) -> Draft:
        goal, (heuristic, params) = self.advice.goal, self.advice.runnable[algorithm]
        problem, (_, units, seconds) = goal.scope.problem, goal.scope.budget
        start = getattr(problem, "start", None) if self.advice.sampled else None
        draft = Draft(heuristic, params, None if start is None else Points([start]))
        if goal.attempt_evaluations or "dynamic_tsp" in problem.traits:
            return draft
        own = goal.scope.heuristics[heuristic].length(params, problem)
        stops = [own, units and math.ceil(share * units)]
        stop = min(filter(None, stops), default=None if seconds else usual_length(problem))
        return draft.fill(stop=stop, seconds=seconds and share * seconds)


class _SampleRun(SearchRun):
    def __init__(self, advice: Advised, initial: Sequence[Solution], size: int) -> None:
        self._advice, self._ranking = advice, list[str]()
        super().__init__(advice.goal.scope.problem, self._sample(initial, size))

    def advance(self, evaluations: int) -> Progress:
        progress = super().advance(evaluations)
        self.pending()  # hands the last costs to the search
        return progress

    def details(self) -> dict[str, Any]:
        return super().details() | {"ranking": self._ranking}

    def _sample(self, initial: Sequence[Solution], size: int) -> Search:
        box = self._advice.goal.scope.problem.domain
        x = [*initial, *design(box, size - len(initial), seed=0)]
        costs = yield x
        if np.isfinite(costs).sum() >= MIN_POINTS:
            self._ranking = self._advice.ranking_from(x, costs)
