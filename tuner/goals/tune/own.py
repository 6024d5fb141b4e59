"""A user's function or program as the target."""

import re
from dataclasses import replace
from typing import Any

from simho_metaheuristics.core.errors import SettingError
from simho_metaheuristics.core.objectives import COST, Objectives
from tuner.core.scope import HeuristicSpec
from tuner.goals.tune.function_target import load_function_target
from tuner.goals.tune.inputs import load_initial, load_space
from tuner.goals.tune.instances import Instances, InstanceSet, list_instances
from tuner.goals.tune.program_target import load_program_target
from tuner.goals.tune.spec import TuneSpec
from tuner.goals.tune.tunable import OWN, Tunable

FUNCTION = re.compile(r"(?:[^{}]*\.py|[\w.]+):[\w.]+", re.I)


def is_function(target: Any) -> bool:
    return callable(target) or (isinstance(target, str) and bool(FUNCTION.fullmatch(target)))


def load_own(spec: TuneSpec) -> Tunable:
    space, objectives = load_space(spec), Objectives.parse(spec.objectives, spec.maximize)
    parts = (InstanceSet.of(p, spec.stored, spec.directory or ".") for p in list_instances(spec))
    instances = Instances(*parts)
    load = load_function_target if is_function(spec.target) else load_program_target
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
