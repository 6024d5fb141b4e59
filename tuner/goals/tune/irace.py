"""An irace scenario as the target."""

import shlex
from collections.abc import Mapping
from pathlib import Path

from simho_metaheuristics.adapters.irace.scenario import Scenario
from simho_metaheuristics.adapters.irace.settings import RACE_KEYS
from simho_metaheuristics.core.errors import InputError, require
from tuner.app.build.problems import file_digest
from tuner.app.config.catalog import Tree
from tuner.app.config.keys import Config
from tuner.core.scope import HeuristicSpec
from tuner.core.tasks import Configuration
from tuner.goals.tune.inputs import digest_of
from tuner.goals.tune.irace_target import IraceTarget
from tuner.goals.tune.targets import Instances
from tuner.goals.tune.tunable import OWN, Tunable, read_runtime, refuse

ITS_OWN = (
    *("target", "problem", "heuristic", "attempt", "space", "forbidden", "program", "maximize"),
    *("instances", "test_instances", "initial"),
)
RACES = ("irace", "frace")
RUNNER_KEYS = ("targetCmdline", "targetRunnerLauncherArgs", "boundMax", "boundDigits", "aclib")


def load_irace(config: Config) -> Tunable:
    refuse(config, ITS_OWN, "with irace=; change a key of the scenario with scenario.KEY=VALUE")
    path, overrides = config.get("irace", Path), config.get("scenario") or {}
    require(isinstance(overrides, Mapping), "scenario", overrides, "keys such as scenario.maxTime")
    path = path / "scenario.txt" if path.is_dir() else path
    scenario = Scenario(path, overrides)
    runner, instances = scenario.runner, Instances(scenario.train, scenario.test)
    initial = [Configuration(OWN, params) for params in scenario.initial]
    runtime = None
    if scenario.capping:
        penalty = max(scenario["boundPar"], 1)
        runtime = read_runtime(config, cutoff=scenario["boundMax"], penalty=penalty)
    else:
        refuse(config, ["runtime"], "in a scenario without capping")
    race, idle = _race_settings(scenario, config.choices.get("strategy") in RACES)
    described, directory = scenario.space.describe(), str(scenario.directory)
    return Tunable(
        IraceTarget(runner, instances),
        {OWN: HeuristicSpec(OWN, scenario.space)},
        instances,
        {"kind": "irace", "name": path.absolute().parent.name},
        {
            "target": file_digest(Path(runner.path)),
            "evaluator": runner.evaluator and runner.evaluator.digest()[:16],
            "scenario": {
                k: scenario[k] for k in (*RUNNER_KEYS, "targetRunnerTimeout", "sampleInstances")
            },
            "space": described["spec"],
            "forbidden": described["forbidden"],
            "switches": runner.prefixes,
            "instances": digest_of(instances.train, config, directory),
            "test_instances": digest_of(instances.test, config, directory),
        },
        lambda winner: shlex.join(runner.switches(winner.params)),
        {
            "budget": _budget(scenario, config, path),
            "seed": scenario["seed"],
            "workers": scenario["parallel"],
            "strategy": race,
        },
        deterministic=scenario["deterministic"],
        shuffle=scenario["sampleInstances"],
        runtime=runtime,
        default=initial[0] if initial else None,
        initial=initial,
        notes=[f"{path}: {note}" for note in (*scenario.notes, *idle)],
    )


def _budget(scenario: Scenario, config: Config, path: Path) -> Tree:
    runs = scenario["maxExperiments"] or scenario["minExperiments"]
    if not (runs or scenario["maxTime"] or config.get("check") or "budget" in config.given):
        raise InputError(f"{path}: set maxExperiments or maxTime there, or give budget.runs")
    return {"runs": runs or None, "target_seconds": scenario["maxTime"] or None}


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
    return {"selectors": {"race": settings}}, notes
