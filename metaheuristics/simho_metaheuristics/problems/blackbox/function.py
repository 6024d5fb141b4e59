"""`problem=function`."""

import math
from collections.abc import Mapping
from typing import Any

from simho_metaheuristics.adapters.functions import load_function
from simho_metaheuristics.core.errors import require
from simho_metaheuristics.core.objectives import Objectives
from simho_metaheuristics.problems.blackbox.problem import Blackbox
from simho_metaheuristics.problems.blackbox.variables import read_domain, read_start


def function_problem(
    objective: Any,
    bounds: Any = None,
    permutation: Any = None,
    bits: Any = None,
    space: Any = None,
    forbidden: Any = None,
    maximize: bool = False,
    start: Any = None,
    constraints: Any = None,
    objectives: Mapping[str, str] | None = None,
    timeout: float | None = None,
) -> Blackbox:
    """`constraints` is a function, a list of them, or how many the objective itself returns."""
    require(timeout is None or 0 < timeout < math.inf, "timeout", timeout, "seconds above 0")
    domain = read_domain(bounds, permutation, bits, space, forbidden)
    point, function = read_start(start, domain), load_function(objective, "objective")
    reported, rules = 0, []
    if type(constraints) is int:
        require(constraints >= 0, "constraints", constraints, "a count, or functions")
        reported = constraints
    elif constraints is not None:
        listed = constraints if isinstance(constraints, list | tuple) else [constraints]
        rules = [load_function(rule, "constraints") for rule in listed]
    sources = {
        "objective": function.digest,
        "constraints": reported or [rule.digest for rule in rules] or None,
    }
    calls = [rule.call for rule in rules]
    aim = Objectives.parse(objectives, maximize)
    return Blackbox(
        function.name,
        domain,
        function.call,
        aim,
        point,
        calls,
        reported,
        sources,
        timeout,
        in_python=True,
    )
