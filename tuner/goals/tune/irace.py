"""An irace scenario as the target."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from simho_metaheuristics.adapters.digests import file_digest
from simho_metaheuristics.adapters.irace.scenario import Scenario
from simho_metaheuristics.adapters.irace.settings import RACE_KEYS
from simho_metaheuristics.core.errors import InputError, require
from tuner.core.scope import Budget, HeuristicSpec
from tuner.core.tasks import Configuration
from tuner.core.trees import Tree
from tuner.goals.tune.instances import Instances, InstanceSet
from tuner.goals.tune.irace_target import IraceTarget
from tuner.goals.tune.spec import TuneSpec
from tuner.goals.tune.tunable import OWN, Tunable, read_runtime

RUNNER_KEYS = ("targetCmdline", "targetRunnerLauncherArgs", "boundMax", "boundDigits", "aclib")


def load_irace(spec: TuneSpec, races: bool) -> Tunable:
    """`races` says whether the strategy is one of irace's own kind."""
    assert spec.irace is not None
    path, overrides = spec.irace, spec.scenario or {}
    require(isinstance(overrides, Mapping), "scenario", overrides, "keys such as scenario.maxTime")
    path = path / "scenario.txt" if path.is_dir() else path
    scenario = Scenario(path, overrides)
    runner = scenario.runner
    instances = Instances(*(_instances(p, spec, scenario) for p in (scenario.train, scenario.test)))
    initial = [Configuration(OWN, params) for params in scenario.initial]
    runtime = None
    if scenario.capping:
        penalty = max(scenario["boundPar"], 1)
        runtime = read_runtime(spec, cutoff=scenario["boundMax"], penalty=penalty)
    elif spec.runtime:
        raise InputError("runtime would have no effect in a scenario without capping")
    runs = scenario["maxExperiments"] or scenario["minExperiments"]
    if not (runs or scenario["maxTime"] or spec.check or spec.has_budget):
        raise InputError(f"{path}: set maxExperiments or maxTime there, or give budget.runs")
    (race, idle), described = _race_settings(scenario, races), scenario.space.describe()
    return Tunable(
        target=IraceTarget(runner, instances),
        heuristics={OWN: HeuristicSpec(OWN, scenario.space)},
        instances=instances,
        problem={"kind": "irace", "name": path.absolute().parent.name},
        settings={
            "target": file_digest(Path(runner.path)),
            "evaluator": runner.evaluator and runner.evaluator.digest()[:16],
            "scenario": {
                k: scenario[k] for k in (*RUNNER_KEYS, "targetRunnerTimeout", "sampleInstances")
            },
            "space": described["spec"],
            "forbidden": described["forbidden"],
            "switches": runner.prefixes,
            "instances": instances.train.fingerprint,
            "test_instances": instances.test.fingerprint,
        },
        usage=lambda winner: shlex.join(runner.switches(winner.params)),
        deterministic=scenario["deterministic"],
        shuffle=scenario["sampleInstances"],
        runtime=runtime,
        default=initial[0] if initial else None,
        initial=initial,
        notes=[f"{path}: {note}" for note in (*scenario.notes, *idle)],
        budget=Budget(units=runs or None),
        target_seconds=scenario["maxTime"] or None,
        seed=scenario["seed"],
        workers=scenario["parallel"] or 1,
        race=race,
    )


def _instances(lines: Sequence[list[str]], spec: TuneSpec, scenario: Scenario) -> InstanceSet:
    found = InstanceSet.of(lines, spec.stored, str(scenario.directory))
    return replace(found, labels=[" ".join(words) for words in lines])


def _race_settings(scenario: Scenario, races: bool) -> tuple[Tree, list[str]]:
    """The scenario's settings for the race, and notes on those that go unused."""
    names = {"firstTest": "first_test", "eachTest": "each_test", "confidence": "confidence"}
    if not races:
        reason = "the default strategy has no such test; strategy=irace has"
        return {}, [f"{key} has no effect: {reason}" for key in RACE_KEYS if key in scenario.given]
    settings = {name: scenario[key] for key, name in names.items() if key in scenario.given}
    test = scenario["testType"].lower() or ("t" if scenario.capping else "f")
    settings |= {"test": "t" if test.startswith("t") else "friedman"}
    notes = ["elitist has no effect: elites always keep their runs"] * (not scenario["elitist"])
    notes += ["testType: no correction for multiple tests is made"] * test.endswith(("holm", "oni"))
    return settings, notes
