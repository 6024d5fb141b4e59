"""The instance that `problem=bpp` describes."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from simho_metaheuristics.core.errors import SettingError, require
from simho_metaheuristics.problems.bpp.generators import STRATA, Family, Recipe, from_stratum
from simho_metaheuristics.problems.bpp.problem import BinPacking
from simho_metaheuristics.problems.bpp.reading import read_instances

NAMES_SHOWN = 20


def load_bpp(
    instance: Path | None = None,
    member: str | None = None,
    family: Family | None = None,
    items: int | None = None,
    capacity: int | None = None,
    smallest: float | None = None,
    largest: float | None = None,
    stratum: int | None = None,
    seed: int | None = None,
    optimum: int | None = None,
) -> BinPacking:
    """Read `instance`, or without one generate a problem."""
    recipe = _given(
        family=family, items=items, capacity=capacity, smallest=smallest, largest=largest
    )
    if instance is not None:
        _refuse(recipe | _given(stratum=stratum, seed=seed), "the instance is read from a file")
        problem = _choose(read_instances(instance), member)
    else:
        _refuse(_given(member=member), "no file is given in problem.instance")
        require((seed or 0) >= 0, "seed", seed, "at least 0")
        if stratum is None:
            problem = Recipe(**recipe).generate(np.random.default_rng(seed or 0))
        else:
            _refuse(recipe, "the stratum decides it")
            require(0 <= stratum < len(STRATA), "stratum", stratum, f"0 to {len(STRATA) - 1}")
            problem = from_stratum(stratum, np.random.default_rng([seed or 0, stratum]))
    if optimum is None:
        return problem
    allowed = f"{problem.lower_bound} (a lower bound) to {problem.size} bins"
    require(problem.lower_bound <= optimum <= problem.size, "optimum", optimum, allowed)
    return replace(problem, optimum=optimum)


def _given(**settings: Any) -> dict[str, Any]:
    return {key: value for key, value in settings.items() if value is not None}


def _refuse(settings: dict[str, Any], reason: str) -> None:
    for key, value in settings.items():
        raise SettingError(key, value, f"no value, as {reason}")


def _choose(instances: list[BinPacking], member: str | None) -> BinPacking:
    names = [instance.name for instance in instances]
    if member in names:
        return instances[names.index(member)]
    if member is None and len(names) == 1:
        return instances[0]
    if member and member in map(str, range(len(names))):
        return instances[int(member)]
    shown = ", ".join(names[:NAMES_SHOWN]) + (", ..." if len(names) > NAMES_SHOWN else "")
    allowed = f"one of the file's {len(names)} problems, by number from 0 or by name: {shown}"
    raise SettingError("member", member, allowed)
