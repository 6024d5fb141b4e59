"""A user's function or program as the target."""

import inspect
import re
import shlex
from dataclasses import replace
from pathlib import Path
from typing import Any

from simho_metaheuristics.adapters.functions import load_function
from simho_metaheuristics.adapters.programs import Program
from simho_metaheuristics.adapters.templates import Template
from simho_metaheuristics.core.errors import InputError, SettingError, require
from simho_metaheuristics.core.space import Space
from tuner.app.build.studies import MEMORY, storage_url
from tuner.app.config.keys import Config
from tuner.core.scope import HeuristicSpec
from tuner.goals.tune.capping import Runtime
from tuner.goals.tune.inputs import digest_of, load_initial, load_instances, load_space
from tuner.goals.tune.targets import FunctionTarget, Instances, ProgramTarget
from tuner.goals.tune.tunable import OWN, Tunable, read_runtime, refuse

FUNCTION = re.compile(r"(?:[^{}]*\.py|[\w.]+):[\w.]+", re.I)
PLACEHOLDERS = ("params", "instance", "seed", "cutoff")


def load_own(config: Config) -> Tunable:
    refuse(config, ("problem", "heuristic", "attempt", "scenario"), "with a target of your own")
    given, space, instances = config.get("target"), load_space(config), load_instances(config)
    is_function = callable(given) or (isinstance(given, str) and FUNCTION.fullmatch(given))
    tunable = (_function if is_function else _program)(config, given, space, instances)
    directory = config.get("program.directory") or "."
    if tunable.runtime and tunable.maximize:
        raise SettingError("maximize", True, "false, as the cost is a run time")
    settings = {
        "space": space.describe()["spec"],
        "forbidden": space.describe()["forbidden"],
        "instances": digest_of(instances.train, config, directory),
        "test_instances": digest_of(instances.test, config, directory),
        "maximize": tunable.maximize,
    }
    initial = load_initial(config, tunable.heuristics)
    return replace(tunable, settings=tunable.settings | settings, initial=initial)


def _function(config: Config, given: Any, space: Space, instances: Instances) -> Tunable:
    refuse(config, ["program"], "with a function as the target")
    function, maximize = load_function(given, "target"), config.get("maximize", bool)
    target = FunctionTarget(function.call, instances, -1 if maximize else 1)
    try:
        inspect.signature(function.call).bind(
            *"pis", **{"cutoff": 1} if target.takes_cutoff else {}
        )
    except TypeError:
        wanted = "a function of three arguments: (params, instance, seed)"
        raise SettingError("target", function.name, wanted) from None
    except ValueError:  # a built-in without a signature
        pass
    timed = "runtime" in config.given
    return Tunable(
        target,
        {OWN: HeuristicSpec(OWN, space)},
        instances,
        {"kind": "function", "name": function.name},
        {"target": function.name if storage_url(config) == MEMORY else function.digest},
        maximize=maximize,
        runtime=_runtime(config, target.takes_cutoff, "a `cutoff` argument") if timed else None,
    )


def _program(config: Config, given: Any, space: Space, instances: Instances) -> Tunable:
    keys = dict(config.get("program"))
    try:
        switch = Template(keys.pop("switch"))
        switch.check(("name", "value"))
        require("value" in switch.names, "", None, "")
    except InputError:
        wanted = "one with {value} and perhaps {name}, such as '--{name}={value}'"
        raise SettingError("program.switch", config.get("program.switch"), wanted) from None
    if isinstance(keys["exit_codes"], int):
        keys["exit_codes"] = [keys["exit_codes"]]
    try:
        template = Template(str(given) if isinstance(given, Path) else given)
        unplaced = "params" not in template.names and space.parameters.keys() - template.names
        program = Program([*template.words, *(["{params}"] if unplaced else [])], **keys)
    except SettingError as error:
        if error.key == "command":
            raise SettingError("target", error.value, f"file.py:name, or {error.allowed}") from None
        raise error.under("program") from None
    template.check([*PLACEHOLDERS, *space.parameters])
    if ("instance" in template.names) != (config.get("instances") is not None):
        raise SettingError("target", given, "{instance} in it if, and only if, instances is set")
    runtime = None
    if program.cost == "time" or "runtime" in config.given:
        runtime = _runtime(
            config, True, "", **{"cutoff": program.timeout} if program.timeout else {}
        )
    require(runtime or "cutoff" not in template.names, "runtime.cutoff", None, "one for {cutoff}")
    maximize = config.get("maximize", bool)
    target = ProgramTarget(
        program, switch, instances, -1 if maximize else 1, runtime.cutoff if runtime else None
    )
    described = {**config.get("program"), "directory": None, "content": program.digest()[:16]}
    return Tunable(
        target,
        {OWN: HeuristicSpec(OWN, space)},
        instances,
        {"kind": "command", "name": Path(template.words[0]).name},
        {"target": [Path(template.words[0]).name, *template.words[1:]], "program": described},
        lambda winner: shlex.join(target.usage(winner.params)),
        maximize=maximize,
        runtime=runtime,
    )


def _runtime(config: Config, can_cap: bool, needed: str, **usual: Any) -> Runtime:
    runtime = read_runtime(config, capping=can_cap, **usual)
    require(can_cap or not runtime.capping, "runtime.capping", True, f"a target with {needed}")
    return runtime
