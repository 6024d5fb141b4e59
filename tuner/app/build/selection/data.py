"""What `select` learns from or judges, whichever source it came from."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from simho_metaheuristics.core.errors import InputError
from tuner.app.config.keys import Config
from tuner.app.build.selection import keys
from tuner.algorithm_selection.surveying import Plan, usual_groups
from tuner.app.build.problems import LoadedProblem
from tuner.landscape.groups import OF_A_SAMPLE, chosen_groups
from tuner.landscape.sample import Features
from tuner.algorithm_selection.records import Described
from tuner.algorithm_selection.saved import Recipe
from tuner.algorithm_selection.scenario import Scenario


class Data(NamedTuple):
    scenario: Scenario
    recipe: Recipe | None = None
    feature_evaluations: float = 0
    """What the features of one instance spent, on average."""


@dataclass
class Describer:
    """Computes the features of problems, all in one way: a saved selector's, if there is one."""

    config: Config
    recipe: Recipe | None = None
    found: list[Features] = field(default_factory=list)
    spent: int = 0

    def add(self, loaded: LoadedProblem) -> None:
        self.recipe = self.recipe or self._recipe(loaded)
        plan = Plan(self.recipe.groups, self.recipe.points)
        check_recipe(self.recipe, loaded)
        survey = plan.survey(loaded.problem)
        self.found.append(survey.values)
        self.spent += survey.spent

    def described(self, instances: Sequence[str]) -> Described:
        names = list(self.found[0])
        table = np.array([[values[name] for name in names] for values in self.found])
        return Described(list(instances), names, table)

    def data(self, scenario: Scenario) -> Data:
        return Data(scenario, self.recipe, self.spent / max(len(self.found), 1))

    def _recipe(self, loaded: LoadedProblem) -> Recipe:
        groups = chosen_groups(keys.listed(self.config, "groups") or usual_groups(loaded.problem))
        if groups == ["instance"] and self.config.get("points") is not None:
            raise InputError(f"points would have no effect: problem={loaded.kind} is not sampled")
        return Recipe(loaded.kind, groups, keys.read_points(self.config))


def check_recipe(recipe: Recipe, loaded: LoadedProblem) -> None:
    if others := set(recipe.groups) - {"instance", *OF_A_SAMPLE}:
        raise InputError(
            f"select cannot compute the group {min(others)} by itself: write the features with "
            "simho features csv=FILE, and give them as features=FILE"
        )
    any_box = "instance" not in recipe.groups and "box" in loaded.problem.traits
    if recipe.kind != loaded.kind and not any_box:
        raise InputError(f"the selector is for problem={recipe.kind}, not for {loaded.kind}")
    Plan(recipe.groups, recipe.points).check(loaded)


def effort_of(details: Any, evaluations: int) -> float:
    """A run may count its work more finely than in evaluations."""
    return float(details.get("placements", evaluations))
