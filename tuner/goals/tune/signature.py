"""Calling a user's target with the arguments that it asks for."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from inspect import Parameter
from typing import Any, Self

from simho_metaheuristics.core.errors import SettingError

NAMED = ("instance", "seed", "cutoff", "report")
FORMS = "a function such as (params), (params, seed) or (params, instance, seed)"


@dataclass(frozen=True)
class Binding:
    """Where each value goes. A value is named `params`, or as in `NAMED`."""

    positional: Sequence[str | Parameter]
    """A `Parameter` keeps its default."""
    keywords: Mapping[str, str]
    """By the argument's name."""

    @classmethod
    def of(cls, function: Callable[..., Any], name: str, has_instances: bool) -> Self:
        """The first argument is the parameters, and those in `NAMED` are bound by name. Any
        others take what is left of instance and seed, in that order."""
        try:
            arguments = list(inspect.signature(function).parameters.values())
        except (TypeError, ValueError):  # a built-in without a signature
            return cls(("params", "instance", "seed"), {})
        if not arguments or arguments[0].kind is Parameter.VAR_KEYWORD:
            raise SettingError("target", name, FORMS)
        fixed = function.keywords.keys() - {"cutoff"} if isinstance(function, partial) else set()
        names = {argument.name for argument in arguments[1:]} | fixed
        left = ["params", *(value for value in ("instance", "seed") if value not in names)]
        positional: list[str | Parameter] = []
        keywords: dict[str, str] = {}
        for index, argument in enumerate(arguments):
            optional = argument.default is not Parameter.empty
            by_keyword = argument.kind is Parameter.KEYWORD_ONLY
            if argument.kind is Parameter.VAR_POSITIONAL:
                positional, left = [*positional, *left], []
                continue
            if argument.kind is Parameter.VAR_KEYWORD:
                keywords |= {value: value for value in left}
                continue
            value: str | None = None
            if index and argument.name in NAMED:
                value = None if argument.name in fixed else argument.name
            elif left and not (optional and by_keyword):
                value = left.pop(0)
            elif not optional:
                raise SettingError(
                    "target", name, f"{FORMS}; nothing is left for `{argument.name}`"
                )
            if value == "instance" and optional and not has_instances:
                value = None  # its default says more than None would
            if not by_keyword:
                positional.append(value or argument)
            elif value:
                keywords[argument.name] = value
        return cls(positional, keywords)

    def takes(self, value: str) -> bool:
        return value in self.positional or value in self.keywords.values()

    def call(self, function: Callable[..., Any], **values: Any) -> Any:
        return function(
            *(values[each] if isinstance(each, str) else each.default for each in self.positional),
            **{name: values[value] for name, value in self.keywords.items()},
        )
