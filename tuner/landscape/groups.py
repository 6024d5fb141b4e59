"""The groups of features, by name."""

import pkgutil
from collections.abc import Callable, Sequence
from typing import Any

from simho_metaheuristics.core.errors import require, unknown
from tuner.landscape.sample import Features

OF_A_SAMPLE = {
    "distribution": "values:distribution",
    "meta": "fits:meta_models",
    "level": "fits:level_sets",
    "dispersion": "distances:dispersion",
    "nbc": "distances:nearest_better",
    "ic": "information:information_content",
    "pca": "values:principal_components",
    "cells": "cells:cell_mapping",
    "topology": "topology:topology",
    "filters": "filters:random_filters",
}
WITH_EVALUATIONS = {
    "convexity": "probes:convexity",
    "curvature": "probes:curvature",
    "local": "probes:local_search",
}
OF_RUNS = ("dynamorep", "trajectory", "probing", "clustopt")
CLASSICAL = ("distribution", "meta", "level", "dispersion", "nbc", "ic", "pca")
NAMES = ("instance", *OF_A_SAMPLE, *WITH_EVALUATIONS, *OF_RUNS, "lon")


def chosen_groups(groups: str | Sequence[str]) -> list[str]:
    """`classical` stands for the seven that pflacco's users know."""
    asked = [groups] if isinstance(groups, str) else list(groups)
    require(asked, "groups", groups, "at least one name")
    names = [name for group in asked for name in (CLASSICAL if group == "classical" else [group])]
    for name in set(names) - set(NAMES):
        raise unknown("group", str(name), ["classical", *NAMES])
    if "topology" in names:
        pkgutil.resolve_name("tuner.landscape.topology:require_ripser")()
    return [name for name in NAMES if name in names]


def compute(group: str, *inputs: Any) -> Features:
    """A group's module is imported when it is first used."""
    place = (OF_A_SAMPLE | WITH_EVALUATIONS)[group]
    function: Callable[..., Features] = pkgutil.resolve_name(f"tuner.landscape.{place}")
    return function(*inputs)
