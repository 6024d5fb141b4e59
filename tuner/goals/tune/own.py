"""A user's function or program as the target."""

import re
import shlex
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from simho_metaheuristics.adapters.functions import load_function
from simho_metaheuristics.adapters.programs import Program
from simho_metaheuristics.adapters.templates import Template
from simho_metaheuristics.core.errors import InputError, SettingError, require
from simho_metaheuristics.core.objectives import COST, Objectives
from tuner.core.scope import HeuristicSpec
from tuner.goals.tune.inputs import load_initial, load_space
from tuner.goals.tune.instances import Instances, InstanceSet, list_instances
from tuner.goals.tune.signature import Binding
from tuner.goals.tune.spec import TuneSpec
from tuner.goals.tune.targets import FunctionTarget, ProgramTarget
from tuner.goals.tune.tunable import OWN, Tunable, read_runtime

FUNCTION = re.compile(r"(?:[^{}]*\.py|[\w.]+):[\w.]+", re.I)
PLACEHOLDERS = ("params", "instance", "seed", "cutoff")
Heuristics = dict[str, HeuristicSpec]


def is_function(target: Any) -> bool:
    return callable(target) or (isinstance(target, str) and bool(FUNCTION.fullmatch(target)))


def load_own(spec: TuneSpec) -> Tunable:
    space, objectives = load_space(spec), Objectives.parse(spec.objectives, spec.maximize)
    parts = (InstanceSet.of(p, spec.stored, spec.directory or ".") for p in list_instances(spec))
    instances, load = Instances(*parts), _function if is_function(spec.target) else _program
    tunable = load(spec, {OWN: HeuristicSpec(OWN, space)}, instances, objectives)
    if tunable.runtime and objectives.maximize:
        raise SettingError("maximize", True, "false, as the cost is a run time")
    settings = {
        "space": space.describe()["spec"],
        "forbidden": space.describe()["forbidden"],
        "instances": instances.train.fingerprint,
        "test_instances": instances.test.fingerprint,
        "maximize": objectives.maximize,
        "objective": None if objectives.name == COST else objectives.name,
    }
    initial = load_initial(spec.initial, tunable.heuristics)
    return replace(tunable, settings=tunable.settings | settings, initial=initial)


def _function(
    spec: TuneSpec, heuristics: Heuristics, instances: Instances, objectives: Objectives
) -> Tunable:
    function, listed = load_function(spec.target, "target"), spec.instances is not None
    binding = Binding.of(function.call, function.name, listed)
    runtime = read_runtime(spec, capping=binding.takes("cutoff")) if spec.runtime else None
    capped = runtime is None or binding.takes("cutoff") or not runtime.capping
    require(capped, "runtime.capping", True, "a target with a `cutoff` argument")
    blind = f"{function.name} takes no instance, so all of its runs differ in their seeds alone."
    return Tunable(
        target=FunctionTarget(function.call, binding, instances, objectives),
        heuristics=heuristics,
        instances=instances,
        problem={"kind": "function", "name": function.name},
        settings={"target": function.digest if spec.stored else function.name},
        objectives=objectives,
        runtime=runtime,
        notes=[blind] if listed and not binding.takes("instance") else [],
    )


def _program(
    spec: TuneSpec, heuristics: Heuristics, instances: Instances, objectives: Objectives
) -> Tunable:
    wanted = "the name cost, as program.cost says what is read from a program"
    require(objectives.name == COST, "objectives", spec.objectives, wanted)
    parameters, switch = heuristics[OWN].space.parameters, _switch(spec.switch)
    codes = [spec.exit_codes] if isinstance(spec.exit_codes, int) else spec.exit_codes
    try:
        template = Template(str(spec.target) if isinstance(spec.target, Path) else spec.target)
        unplaced = "params" not in template.names and parameters.keys() - template.names
        words = [*template.words, *(["{params}"] if unplaced else [])]
        program = Program(words, spec.cost, codes, spec.timeout, spec.memory, spec.directory)
    except SettingError as error:
        if error.key == "command":
            raise SettingError("target", error.value, f"file.py:name, or {error.allowed}") from None
        raise error.under("program") from None
    template.check([*PLACEHOLDERS, *parameters])
    if ("instance" in template.names) != (spec.instances is not None):
        raise SettingError(
            "target", spec.target, "{instance} in it if, and only if, instances is set"
        )
    runtime = None
    if program.cost == "time" or spec.runtime:
        runtime = read_runtime(spec, **{"cutoff": program.timeout} if program.timeout else {})
    require(runtime or "cutoff" not in template.names, "runtime.cutoff", None, "one for {cutoff}")
    target = ProgramTarget(
        program, switch, instances, objectives, runtime.cutoff if runtime else None
    )
    name = Path(template.words[0]).name
    described = {
        "cost": spec.cost,
        "exit_codes": spec.exit_codes,
        "timeout": spec.timeout,
        "memory": spec.memory,
        "switch": spec.switch,
        "content": program.digest()[:16],
    }
    return Tunable(
        target=target,
        heuristics=heuristics,
        instances=instances,
        problem={"kind": "command", "name": name},
        settings={"target": [name, *template.words[1:]], "program": described},
        objectives=objectives,
        usage=lambda winner: shlex.join(target.usage(winner.params)),
        runtime=runtime,
    )


def _switch(text: Any) -> Template:
    with suppress(InputError):
        switch = Template(text)
        switch.check(("name", "value"))
        if "value" in switch.names:
            return switch
    wanted = "one with {value} and perhaps {name}, such as '--{name}={value}'"
    raise SettingError("program.switch", text, wanted)
