"""An irace scenario as the target."""

import os
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path

from simho_metaheuristics.adapters.dependencies.digests import collect_command, file_digest
from simho_metaheuristics.adapters.irace.scenario import Scenario
from simho_metaheuristics.adapters.irace.settings import RACE_KEYS
from simho_metaheuristics.core.errors import InputError, require
from tuner.core.scope import Budget, HeuristicSpec
from tuner.core.tasks import Configuration
from tuner.core.trees import Tree
from tuner.goals.tune.capping import Runtime, RuntimeBesideCost
from tuner.goals.tune.instances import Instances, InstanceSet
from tuner.goals.tune.irace_target import IraceTarget
from tuner.goals.tune.spec import TuneSpec
from tuner.goals.tune.tunable import OWN, Tunable, read_runtime

RUNNER_KEYS = ("targetCmdline", "targetRunnerLauncherArgs", "boundMax", "boundDigits", "aclib")
READING = 2
"""Of replies. The first misread AClib wrappers and bounded runs, so their studies start anew."""


def load_irace(spec: TuneSpec, races: bool) -> Tunable:
    """`races` says whether the strategy is one of irace's own kind."""
    assert spec.irace is not None
    path, overrides = spec.irace, spec.scenario or {}
    require(isinstance(overrides, Mapping), "scenario", overrides, "keys such as scenario.maxTime")
    path = path / "scenario.txt" if path.is_dir() else path
    scenario = Scenario(path, overrides)
    runner = scenario.runner
    collect_command([runner.command.runner], Path(scenario.directory))
    instances = Instances(*(_instances(p, spec, scenario) for p in (scenario.train, scenario.test)))
    initial = [Configuration(OWN, params) for params in scenario.initial]
    runtime = _runtime(spec, scenario)
    runs = max(scenario["maxExperiments"], scenario["minExperiments"])
    if not (runs or scenario["maxTime"] or spec.check or spec.has_budget):
        raise InputError(f"{path}: set maxExperiments or maxTime there, or give budget.runs")
    (race, idle), described = _race_settings(scenario, races), scenario.space.describe()
    return Tunable(
        target=IraceTarget(runner, instances, scenario["boundMax"] or None),
        heuristics={OWN: HeuristicSpec(OWN, scenario.space)},
        instances=instances,
        problem={"kind": "irace", "name": path.absolute().parent.name},
        settings={
            "target": file_digest(Path(runner.command.runner)),
            "launcher": [Path(word).name for word in runner.command.launcher] or None,
            "execDir": _working_folder(scenario, path),
            "evaluator": runner.evaluator and runner.evaluator.digest()[:16],
            "scenario": {
                k: scenario[k] for k in (*RUNNER_KEYS, "targetRunnerTimeout", "sampleInstances")
            },
            "reading": READING if scenario["aclib"] or scenario["boundMax"] else None,
            "space": described["spec"],
            "forbidden": described["forbidden"],
            "switches": runner.command.prefixes,
            "instances": instances.train.fingerprint,
            "test_instances": instances.test.fingerprint,
        },
        usage=lambda winner: shlex.join(runner.command.switches(winner.params)),
        deterministic=scenario["deterministic"],
        shuffle=scenario["sampleInstances"],
        runtime=runtime,
        default=initial[0] if initial else None,
        initial=initial,
        notes=[f"{path}: {note}" for note in (*scenario.notes, *idle)],
        budget=Budget(units=runs or None),
        target_seconds=scenario["maxTime"] or None,
        seed=scenario["seed"],
        workers=1 if scenario.given.get("mpi") else scenario["parallel"] or 1,
        race=race,
    )


def _runtime(spec: TuneSpec, scenario: Scenario) -> Runtime | None:
    if not scenario.capping:
        if spec.runtime:
            raise InputError("runtime would have no effect in a scenario without capping")
        return None
    require(scenario["boundPar"] >= 1, "boundPar", scenario["boundPar"], "a number from 1 up")
    usual = read_runtime(spec, cutoff=scenario["boundMax"], penalty=scenario["boundPar"])
    return RuntimeBesideCost(
        **asdict(usual),
        digits=scenario["boundDigits"],
        capped_as_timeout=scenario["boundAsTimeout"],
    )


def _working_folder(scenario: Scenario, path: Path) -> str | None:
    """Another folder may hold another solver. It is named so that the set-up can move."""
    folder = os.path.relpath(scenario.directory, path.absolute().parent)
    return folder if "execDir" in scenario.given and folder != "." else None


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
    known = test.startswith(("t", "f"))
    require(known, "testType", scenario["testType"], "F-test or t-test")
    settings |= {"test": "t" if test.startswith("t") else "friedman"}
    notes = ["elitist has no effect: elites always keep their runs"] * (not scenario["elitist"])
    notes += ["testType: no correction for multiple tests is made"] * test.endswith(("holm", "oni"))
    return settings, notes
