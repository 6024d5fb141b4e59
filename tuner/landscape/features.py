"""`tuner.features`."""

from collections.abc import Callable, Sequence
from numbers import Integral
from typing import Any

from numpy.typing import ArrayLike

from simho_metaheuristics.core.errors import InputError, require
from simho_metaheuristics.core.protocols import Problem
from tuner.landscape.groups import OF_RUNS, WITH_EVALUATIONS, chosen_groups
from tuner.landscape.instances import instance_features
from tuner.landscape.sample import Features, Sample
from tuner.landscape.survey import POPULATION, Survey


def features(
    X: Any,
    y: ArrayLike | None = None,
    groups: str | Sequence[str] = "classical",
    *,
    bounds: Any = None,
    objective: Callable[[Any], float] | None = None,
    evaluations: int | None = None,
    population: int | None = None,
    seed: int = 0,
) -> Features:
    """The features of the points `X` with the costs `y`, or of an instance from `read_problem`.

    A feature that is not defined on the input is NaN. `convexity`, `curvature` and `local` call
    `objective` within `bounds`, at most `evaluations` times together. The groups of trajectories
    read the rows as one run, with `population` rows to an iteration.
    """
    if y is not None:
        require(isinstance(seed, Integral) and seed >= 0, "seed", seed, "a whole number from 0")
        sample = Sample.of(X, y, bounds, seed)
        return survey_sample(sample, groups, objective, evaluations, population).values
    found = instance_features(X) if isinstance(X, Problem) else None
    if found is None:
        raise InputError(
            "y is missing: give points and their costs, or a TSP or bin-packing problem"
        )
    require(groups in ("classical", "instance"), "groups", groups, "no value for an instance")
    return {name: float(value) for name, value in found.items()}


def survey_sample(
    sample: Sample,
    groups: str | Sequence[str],
    objective: Callable[[Any], float] | None = None,
    evaluations: int | None = None,
    population: int | None = None,
) -> Survey:
    names = chosen_groups(groups)
    for name in {"instance", "lon"} & set(names):
        raise InputError(f"the group {name} needs a problem, not a sample: see simho features")
    evaluating = [name for name in names if name in WITH_EVALUATIONS]
    if evaluating and objective is None:
        raise InputError(
            f"the group {evaluating[0]} evaluates more points, and needs the objective"
        )
    for key, value in {"objective": objective, "evaluations": evaluations}.items():
        require(evaluating or value is None, key, value, "no value, as no group evaluates points")
    check_population(population, names)
    countable = evaluations is None or (isinstance(evaluations, Integral) and evaluations > 0)
    require(countable, "evaluations", evaluations, "a positive whole number")
    survey = Survey(names, evaluations)
    survey.add_sample(sample, objective)
    if set(names) & set(OF_RUNS):
        survey.add_runs({"run": sample}, population or POPULATION)
    return survey


def check_population(population: int | None, groups: Sequence[str]) -> None:
    if population is not None:
        used = {"dynamorep", "clustopt"} & set(groups)
        require(used, "population", population, "no value without dynamorep or clustopt")
        whole = isinstance(population, Integral) and population > 0
        require(whole, "population", population, "a positive whole number")
