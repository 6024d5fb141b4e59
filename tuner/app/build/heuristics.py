"""The heuristics that a configuration describes, each with its search space."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from simho_metaheuristics.adapters.unit_cube import OnUnitCube
from simho_metaheuristics.core.errors import InputError, SettingError, require, unknown
from simho_metaheuristics.core.parameters import Parameter
from simho_metaheuristics.core.protocols import Problem
from simho_metaheuristics.core.space import Space
from tuner.app.build.problems import LoadedProblem
from tuner.app.build.strategies import preferred_heuristics
from tuner.app.config.instantiate import call, own_source, resolve
from tuner.app.config.keys import Config, Option
from tuner.core.scope import ChosenBy, HeuristicSpec
from tuner.core.trees import Tree

KEYS = ("_target_", "about", "suits", "params", "space", "forbidden")


def load_heuristics(config: Config, loaded: LoadedProblem) -> dict[str, HeuristicSpec]:
    """Those chosen, or else the problem's usual ones, or else all that suit it."""
    problem, chosen = loaded.problem, "heuristic" in config.choices
    given = config.given.get("heuristic", {})
    listed: tuple[Sequence[str], ChosenBy] = (), "user"
    usual, chosen_by = listed if chosen else _usual(config, loaded)
    specs = {}
    for option in config.options("heuristic", usual):
        suits = set(option.values.get("suits", ()))
        if not offered_traits(problem) & suits:
            allowed = (
                f"one that suits problem={loaded.kind}: {', '.join(suitable(config, problem))}"
            )
            raise SettingError("heuristic", option.name, allowed)
        spec = replace(_spec(option, given.get(option.name) or {}), chosen_by=chosen_by)
        if not problem.traits & suits:
            spec = replace(spec, factory=partial(_on_unit_cube, spec.factory))
        try:
            spec.check(problem)
        except InputError:
            if chosen or len(usual) == 1:
                raise
        else:
            specs[option.name] = spec
    require(specs, "heuristic", None, f"one that can take {problem.name}; no default one can")
    return specs


def suitable(config: Config, problem: Problem) -> list[str]:
    trees = {
        name: config.catalog.load("heuristic", name) for name in config.catalog.names("heuristic")
    }
    traits = offered_traits(problem)
    return [n for n, tree in trees.items() if traits & set(tree.get(n, tree).get("suits", ()))]


def offered_traits(problem: Problem) -> frozenset[str]:
    """A heuristic for boxes takes a mixed problem too, as a unit cube."""
    return frozenset(problem.traits) | ({"box"} if "mixed" in problem.traits else set())


def describe_heuristics(specs: Mapping[str, HeuristicSpec]) -> Tree:
    """Their part of the fingerprint."""
    described = {}
    for name, spec in specs.items():
        space = spec.space.describe()
        described[name] = {"params": spec.settings, "code": source_of(spec)} | {
            "space": space["spec"],
            "forbidden": space["forbidden"],
        }
    return described


def source_of(spec: HeuristicSpec) -> str | None:
    heuristic = spec.build(spec.space.default)
    inner = heuristic.heuristic if isinstance(heuristic, OnUnitCube) else heuristic
    return own_source(type(inner))


def _usual(config: Config, loaded: LoadedProblem) -> tuple[Sequence[str], ChosenBy]:
    """A preset may name the heuristics of its paper."""
    suiting, preferred = suitable(config, loaded.problem), preferred_heuristics(config)
    if named := [name for name in suiting if name in preferred] or loaded.heuristics:
        return named, "file"
    return suiting, "suitability"


def _on_unit_cube(factory: Any, /, **params: Any) -> OnUnitCube:
    return OnUnitCube(factory(**params))


def _spec(option: Option, given: Tree) -> HeuristicSpec:
    key, values = f"heuristic.{option.name}", option.values
    for name in values.keys() - set(KEYS):
        raise unknown("key", name, ("params", "space", "forbidden"), prefix=f"{key}.")
    params, ranges = values.get("params") or {}, values.get("space") or {}
    for name, part in {"params": params, "space": ranges}.items():
        require(isinstance(part, Mapping), f"{key}.{name}", part, "a mapping from parameters")
    factory = partial(call, resolve(values.get("_target_"), key), f"{key}.params")
    factory(**params)

    asked = given.get("space") or {}
    entries = {
        n: _reshaped(entry, asked.get(n)) for n, entry in ranges.items() if entry is not None
    }
    parsed = Space.parse(entries, (), f"{key}.space").parameters
    fixed = (given.get("params") or {}).keys() - asked.keys()
    parameters = {
        name: _with_value(parameter, params.get(name), name in fixed)
        for name, parameter in parsed.items()
    }
    forbidden = values.get("forbidden") or ()
    space = Space.parse(
        {n: p.describe() for n, p in parameters.items()}, forbidden, f"{key}.params"
    )
    settings = {name: value for name, value in params.items() if name not in parameters}
    spec = HeuristicSpec(option.name, space, factory, settings)
    _check_extremes(spec, key)
    return spec


def _reshaped(entry: Any, asked: Any) -> Any:
    """A user's choices replace a packaged range, rather than merge with it."""
    if not (isinstance(asked, Mapping) and "choices" in asked):
        return entry
    return {key: value for key, value in entry.items() if key == "when"} | dict(asked)


def _with_value(parameter: Parameter, value: Any, fixed: bool) -> Parameter:
    """The value in `params` is the default. One that the user gave fixes the parameter."""
    if fixed:
        return Parameter("choice", choices=(value,), when=parameter.when)
    if parameter.default is not None or value is None:
        return parameter
    return replace(
        parameter, default=value if parameter.dependent else parameter.nearest(value, {})
    )


def _check_extremes(spec: HeuristicSpec, key: str) -> None:
    """A range that the heuristic would refuse in the middle of the study is refused now."""
    for name, parameter in spec.space.parameters.items():
        for value in () if parameter.dependent else parameter.choices or parameter.bounds({}):
            try:
                spec.build(spec.space.default | {name: value})
            except InputError as error:
                raise InputError(str(error).replace(f"{key}.params.", f"{key}.space.")) from None
