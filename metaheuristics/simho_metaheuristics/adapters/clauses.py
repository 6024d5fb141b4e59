"""The comparisons of SMAC's and ConfigSpace's rules, as expressions of a search space."""

import operator
from collections.abc import Callable, Mapping

from simho_metaheuristics.core.errors import require, unknown
from simho_metaheuristics.core.parameters import Parameter

Parameters = Mapping[str, Parameter]

ORDERINGS: dict[str, Callable[[float, float], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def known(name: str, parameters: Parameters) -> Parameter:
    if name not in parameters:
        raise unknown("parameter", name, parameters)
    return parameters[name]


def place(name: str, parameter: Parameter, value: object) -> int:
    require(value in parameter.choices, name, value, f"one of {list(parameter.choices)}")
    return parameter.choices.index(value)


def chosen(name: str, parameter: Parameter, relation: str, value: object) -> list[object]:
    """The choices that stand in this relation to one of them. An ordinal's go by their order."""
    own, choices = place(name, parameter, value), list(enumerate(parameter.choices))
    if relation not in ORDERINGS:
        return [choice for index, choice in choices if (index == own) == (relation == "==")]
    wanted = "==, != or in, as it is categorical"
    require(parameter.type == "ordinal", name, f"{relation} {value}", wanted)
    return [choice for index, choice in choices if ORDERINGS[relation](index, own)]
