"""The scenarios on which tuners are compared. Every tuner calls the same functions."""

import importlib.util
import math
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from simho_metaheuristics.core.space import Space
from tuner.app.build.tuning import tune_job
from tuner.app.config.keys import Config
from tuner.core.tasks import Task
from tuner.core.trees import read_yaml
from tuner.goals.tune.spec import TuneSpec
from tuner.goals.tune.targets import Request

CADICAL = Path(__file__).parents[2] / "examples" / "cadical"
NAMES = ("eil51", "berlin52", "pr136", "annealing", "de", "cadical")


@dataclass
class Scenario:
    space: Space
    instances: int
    cost: Callable[..., float]
    """Of params, an instance's number and a seed; with test=True, on a test instance."""

    def fresh_costs(self, params, runs):
        """On seeds and instances that no tuner has seen; the same for all."""
        runs = math.ceil(runs / self.instances) * self.instances
        return [self.cost(params, k % self.instances, 10**9 + k, test=True) for k in range(runs)]


def load(name, folder):
    if name == "annealing":
        return _scenario(
            {
                "problem": {"name": "tsp", "cities": 150},
                "heuristic": "annealing",
                "heuristic.annealing.space.sweeps": {
                    "type": "int",
                    "low": 1,
                    "high": 1000,
                    "log": True,
                },
                "attempt.evaluations": 600,
                "instances": [{"seed": seed} for seed in range(20)],
                "test_instances": [{"seed": seed} for seed in range(100, 120)],
            },
            lambda length, problem: length / 1e6,
        )
    if name == "de":
        return _scenario(
            {
                "problem": {"name": "bbob", "dimension": 5},
                "heuristic": "de",
                "attempt.evaluations": 1000,
                "instances": [{"function": f, "instance": 1} for f in range(1, 25)],
                "test_instances": [{"function": f, "instance": 2} for f in range(1, 25)],
            },
            lambda cost, problem: math.log10(max(cost - problem.optimum, 1e-8)),
        )
    if name == "cadical":
        spec = importlib.util.spec_from_file_location("maker", CADICAL / "make_instances.py")
        spec.loader.exec_module(maker := importlib.util.module_from_spec(spec))
        folders = {"instances": folder / "train", "test_instances": folder / "test"}
        for seed, place in zip((0, 1000), folders.values(), strict=True):
            maker.write_instances(place, 30, seed)
        return _scenario(
            read_yaml(CADICAL / "study.yaml") | folders, lambda conflicts, _: conflicts
        )
    path = Path(os.environ["SIMHO_DATA"], "tsplib", f"{name}.tsp")
    keys = {"problem": {"name": "dtsp", "instance": str(path), "rounded": False}}
    return _scenario(keys, lambda length, problem: length / problem.optimum - 1)


def _scenario(keys, rescale):
    config = Config("tune", keys.items())
    tunable = tune_job(config.spec(TuneSpec(storage="memory")), config)[0].tunable
    (spec,), instances = tunable.heuristics.values(), tunable.instances
    tunable.target.warm_up()

    def cost(params, instance, seed, test=False):
        task = Task(0, instance, seed % 2_000_000_000, test, test and bool(instances.test))
        value = tunable.target.measure(Request(spec.name, params, task)).score
        return rescale(value, instances.of(task))

    return Scenario(spec.space, len(instances.train), cost)
