"""Compares our reading with ConfigSpace's, of random spaces in each format that it writes.

    pip install ConfigSpace && python benchmarks/formats/against_configspace.py [SPACES | FOLDER]

The PCS files below SIMHO_DATA are compared too. With a folder, only the JSON and YAML files
below it are. The exit code is 1 if anything differs.
"""

import copy
import math
import os
import random
import sys
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import ConfigSpace as cs
import numpy as np
from ConfigSpace import forbidden
from ConfigSpace.hyperparameters import Hyperparameter
from ConfigSpace.read_and_write import pcs, pcs_new
from ConfigSpace.types import NotSet

from simho_metaheuristics.core.errors import InputError
from simho_metaheuristics.core.space import Params, Space
from tuner.goals.tune.inputs import load_space, read_space
from tuner.goals.tune.spec import TuneSpec

POINTS = 100
ORDERED = ("LessThan", "GreaterThan", "LessThanEquals", "GreaterThanEquals")


def random_parameter(name: str, rng: random.Random, plain: bool) -> Hyperparameter:
    """`plain` keeps to what PCS can say."""
    lists = [["a", "b-2", "c"], ["1.1", "1.10", "1e-5"], ["no", "y", "off", "True"]]
    lists += [] if plain else [[True, False], [3, 1, 2.5], ["a b", None, "it's"], [-1, "auto"]]
    items, log = rng.choice(lists), rng.random() < 0.4
    shape = None if plain else rng.choice([None, cs.Normal(3, 2), cs.Beta(2, 3)])
    return rng.choice(
        [
            lambda: cs.Categorical(name, items, default=rng.choice(items)),
            lambda: cs.OrdinalHyperparameter(name, ["low", "mid", "high"], "mid"),
            lambda: cs.Integer(name, (1, 6), log=log, distribution=shape),
            lambda: cs.Float(name, (1e-5, 8), log=log, distribution=shape, default=2.5),
            lambda: cs.Constant(name, "on" if plain else rng.choice(["on", 4, 0.5])),
        ]
    )()


def value_of(parameter: Hyperparameter, rng: random.Random) -> object:
    if isinstance(parameter, cs.Constant):
        return parameter.value
    if isinstance(parameter, cs.CategoricalHyperparameter):
        return rng.choice(parameter.choices)
    if isinstance(parameter, cs.OrdinalHyperparameter):
        return rng.choice(parameter.sequence)
    if isinstance(parameter.lower, int):
        return rng.randint(parameter.lower, parameter.upper)
    return rng.uniform(parameter.lower, parameter.upper)


def random_condition(
    child: Hyperparameter, parents: list[Hyperparameter], rng: random.Random, depth: int
) -> object:
    if depth and rng.random() < 0.5:
        parts = [random_condition(child, parents, rng, depth - 1) for _ in range(2)]
        return rng.choice([cs.AndConjunction, cs.OrConjunction])(*parts)
    parent = rng.choice(parents)
    if rng.random() < 0.25:
        return cs.InCondition(child, parent, list({value_of(parent, rng): 0 for _ in range(2)}))
    kinds = [cs.EqualsCondition, cs.NotEqualsCondition]
    kinds += [cs.LessThanCondition, cs.GreaterThanCondition] * parent.ORDERABLE
    return rng.choice(kinds)(child, parent, value_of(parent, rng))


def random_clause(parameters: list[Hyperparameter], rng: random.Random, plain: bool) -> object:
    one, other = rng.sample(parameters, 2)
    kind = "Equals" if plain else rng.choice(["Equals", "In", *ORDERED * one.ORDERABLE])
    if kind == "In":
        return cs.ForbiddenInClause(one, list({value_of(one, rng): 0 for _ in range(2)}))
    if not plain and all(
        isinstance(p, cs.hyperparameters.NumericalHyperparameter) for p in (one, other)
    ):
        return vars(forbidden)[f"Forbidden{kind}Relation"](one, other)
    return vars(forbidden)[f"Forbidden{kind}Clause"](one, value_of(one, rng))


def random_space(seed: int, plain: bool) -> cs.ConfigurationSpace:
    rng, space = random.Random(seed), cs.ConfigurationSpace(seed=seed)
    names = ["lr", "lambda", "net:depth", "a-b", "x.y", "in", "@1"]
    space.add(parameters := [random_parameter(name, rng, plain) for name in names])
    for index in rng.sample(range(1, len(names)), 4):
        with suppress(ValueError):  # as for a conjunction of equal parts
            depth = 1 if plain else 2
            condition = random_condition(parameters[index], parameters[:index], rng, depth)
            copy.deepcopy(space).add(condition)  # a refusal leaves a space half changed
            space.add(condition)
    for _ in range(2):
        joints = [cs.ForbiddenAndConjunction, *[forbidden.ForbiddenOrConjunction] * (not plain)]
        with suppress(ValueError, TypeError):
            clause = rng.choice(joints)(*(random_clause(parameters, rng, plain) for _ in range(2)))
            if not clause.is_forbidden_value(dict(space.get_default_configuration())):
                space.add(clause)
    return space


def old_space(seed: int) -> cs.ConfigurationSpace:
    """The old dialect has no ordinals, and only `in` and `and`."""
    rng, space = random.Random(seed), cs.ConfigurationSpace()
    drawn = (random_parameter(f"p-{index}", rng, plain=True) for index in range(7))
    children = [each for each in drawn if not isinstance(each, cs.OrdinalHyperparameter)]
    parents = [cs.Categorical(name, ["a", "b", "1e-5"]) for name in ("@1:p", "q")]
    space.add(*parents, *children, cs.ForbiddenEqualsClause(parents[0], "b"))
    for child in children[::2]:
        parts = [cs.InCondition(child, p, rng.sample(p.choices, 2)) for p in parents]
        space.add(rng.choice([*parts, cs.AndConjunction(*parts)]))
    return space


def active(theirs: cs.ConfigurationSpace, values: Params, smac2: bool) -> Params:
    """ConfigSpace has two rules, which differ on `!=` with an inactive parent.

    It samples and validates by vectors. By values it agrees with SMAC2, whose format PCS is.
    """
    found: Params = {}
    vector = np.full(len(theirs), np.nan)
    for name in theirs:  # parents come first
        holds = all(
            c.satisfied_by_value(found) if smac2 else c.satisfied_by_vector(vector)
            for c in theirs.parent_conditions_of[name]
        )
        found[name] = values[name] if holds else NotSet
        vector[theirs.index_of[name]] = theirs[name].to_vector(values[name]) if holds else np.nan
    return {name: value for name, value in found.items() if value is not NotSet}


def alike(ours: object, theirs: object) -> bool:
    """ConfigSpace rounds a float to 13 places."""
    if isinstance(ours, float) and isinstance(theirs, float):
        return math.isclose(ours, theirs, rel_tol=1e-13, abs_tol=1e-13)
    return ours == theirs


def differences(theirs: cs.ConfigurationSpace, ours: Space, smac2: bool) -> Iterator[str]:
    rng = random.Random(0)
    if set(ours.parameters) != set(theirs):
        yield "the names"
        return
    for name, parameter in ours.parameters.items():
        if parameter.numeric:
            own = theirs[name].lower, theirs[name].upper, theirs[name].log
            if not np.allclose((parameter.low, parameter.high, parameter.log), own, rtol=1e-9):
                yield f"the range of {name}"
        elif len(parameter.choices) != theirs[name].size or not all(
            theirs[name].legal_value(choice) for choice in parameter.choices
        ):
            yield f"the choices of {name}"
    default = active(theirs, {name: theirs[name].default_value for name in theirs}, smac2)
    if ours.default.keys() != default.keys() or not all(
        alike(value, default[name]) for name, value in ours.default.items()
    ):
        yield f"the default {ours.default}"
    for _ in range(POINTS):
        values = {name: value_of(theirs[name], rng) for name in theirs}
        params = ours.fill(lambda name, *_, values=values: values[name])
        if params != active(theirs, values, smac2):
            yield f"what is active in {values}"
        if not all(ours.parameters[name].holds(value, params) for name, value in params.items()):
            yield f"the values {params}"
        vector = np.array(
            [theirs[n].to_vector(params[n]) if n in params else np.nan for n in theirs]
        )
        if ours.allows(params) == any(
            c.is_forbidden_vector(vector) for c in theirs.forbidden_clauses
        ):
            yield f"whether {params} is forbidden"


def readings(
    space: cs.ConfigurationSpace, folder: Path
) -> Iterator[tuple[str, cs.ConfigurationSpace, Space]]:
    space.to_json(folder / "space.json")
    space.to_yaml(folder / "space.yaml")
    yield "JSON", space, read_space(folder / "space.json")
    yield "YAML", space, read_space(folder / "space.yaml")
    yield "object", space, load_space(TuneSpec(space=space))


def in_pcs(path: Path) -> Iterator[tuple[str, cs.ConfigurationSpace, Space]]:
    for label, dialect in (("old PCS", pcs), ("new PCS", pcs_new)):
        try:
            theirs = dialect.read(path.read_text().splitlines())
        except Exception:  # the other dialect, or more than it can read back
            continue
        yield label, theirs, read_space(path)
        return


def cases(count: int, folder: Path) -> Iterator[tuple[str, cs.ConfigurationSpace, Space]]:
    for seed in range(count):
        yield from readings(random_space(seed, plain=False), folder)
        for dialect, space in ((pcs, old_space(seed)), (pcs_new, random_space(seed, plain=True))):
            try:
                (folder / "space.pcs").write_text(dialect.write(space))
            except (NotImplementedError, TypeError):  # more than the dialect can say
                continue
            yield from in_pcs(folder / "space.pcs")
    data = os.environ.get("SIMHO_DATA")
    for path in sorted(Path(data).rglob("*.pcs")) if data else ():
        for _, theirs, ours in in_pcs(path):
            yield "public PCS", theirs, ours
            yield from ((f"public {label}", *pair) for label, *pair in readings(theirs, folder))


def verdict(path: Path) -> tuple[str, str]:
    """Its kind, and the details."""
    load = (
        cs.ConfigurationSpace.from_json
        if path.suffix == ".json"
        else cs.ConfigurationSpace.from_yaml
    )
    try:
        theirs = load(path)
    except Exception:
        theirs = None
    try:
        ours = read_space(path)
    except InputError as error:
        return "both refuse" if theirs is None else "only we refuse", str(error)
    if theirs is None:
        return "only ConfigSpace refuses", ""
    difference = next(differences(theirs, ours, smac2=False), "")
    return "differ" if difference else "agree", difference


def compare_files(folder: Path) -> int:
    kinds = Counter[str]()
    for path in sorted(p for p in folder.rglob("*") if p.suffix in (".json", ".yaml", ".yml")):
        kind, details = verdict(path)
        kinds[kind] += 1
        if kind != "agree":
            print(f"{path}: {kind} {details:.300}", flush=True)
    print(f"At {POINTS} points each: {dict(kinds)}")
    return int(bool(kinds["differ"] or kinds["only we refuse"] or not kinds))


def compare_random(count: int) -> int:
    agreed, differed = Counter[str](), Counter[str]()
    with TemporaryDirectory() as folder:
        for label, theirs, ours in cases(count, Path(folder)):
            if difference := next(differences(theirs, ours, "PCS" in label), None):
                print(f"{label}: {difference}\n{theirs}")
            (differed if difference else agreed)[label] += 1
    print(f"At {POINTS} points each.\nAgreed: {dict(agreed)}\nDiffered: {dict(differed)}")
    return int(bool(differed))


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    given = sys.argv[1] if sys.argv[1:] else "200"
    sys.exit(compare_random(int(given)) if given.isdigit() else compare_files(Path(given)))
