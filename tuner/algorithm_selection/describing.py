"""Computing the features of many problems, all in one way."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from simho_metaheuristics.core.errors import InputError
from simho_metaheuristics.core.protocols import Problem
from tuner.algorithm_selection.records import Described
from tuner.algorithm_selection.saved import Recipe
from tuner.algorithm_selection.scenario import Scenario
from tuner.algorithm_selection.surveying import SurveyPlan, usual_groups
from tuner.landscape.groups import OF_A_SAMPLE, chosen_groups
from tuner.landscape.sample import Features


class Data(NamedTuple):
    """What `select` learns from or judges, whichever source it came from."""

    scenario: Scenario
    recipe: Recipe | None = None
    feature_evaluations: float = 0
    """What the features of one instance spent, on average."""


@dataclass
class Describer:
    recipe: Recipe | None = None
    """A saved selector's. Without it, the first problem and the next two fields make one."""
    groups: Sequence[str] | None = None
    points: int | None = None
    found: list[Features] = field(default_factory=list)
    spent: int = 0

    def add(self, problem: Problem, kind: str) -> None:
        self.recipe = self.recipe or self._recipe(problem, kind)
        check_recipe(self.recipe, problem, kind)
        survey = SurveyPlan(self.recipe.groups, self.recipe.points).survey(problem)
        self.found.append(survey.values)
        self.spent += survey.spent

    def described(self, instances: Sequence[str]) -> Described:
        names = list(self.found[0])
        table = np.array([[values[name] for name in names] for values in self.found])
        return Described(list(instances), names, table)

    def data(self, scenario: Scenario) -> Data:
        return Data(scenario, self.recipe, self.spent / max(len(self.found), 1))

    def _recipe(self, problem: Problem, kind: str) -> Recipe:
        groups = chosen_groups(self.groups or usual_groups(problem))
        if groups == ["instance"] and self.points is not None:
            raise InputError(f"points would have no effect: problem={kind} is not sampled")
        return Recipe(kind, groups, self.points)


def check_recipe(recipe: Recipe, problem: Problem, kind: str) -> None:
    if others := set(recipe.groups) - {"instance", *OF_A_SAMPLE}:
        raise InputError(
            f"select cannot compute the group {min(others)} by itself: write the features with "
            "simho features csv=FILE, and give them as features=FILE"
        )
    any_box = "instance" not in recipe.groups and "box" in problem.traits
    if recipe.kind != kind and not any_box:
        raise InputError(f"the selector is for problem={recipe.kind}, not for {kind}")
    SurveyPlan(recipe.groups, recipe.points).check(problem, kind)
