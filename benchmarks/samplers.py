"""Each sampler's search against random search, and what one of its choices costs.

python benchmarks/samplers.py [--trials 50] [--seeds 3] [SAMPLER ...]
"""

import argparse
import math
import time

import ioh
import numpy as np

from simho_metaheuristics.core.space import Space
from tuner.app.config.catalog import Catalog
from tuner.app.config.instantiate import instantiate
from tuner.samplers.view import Observation, View

RANDOM_STUDIES = 200
MIXED = {
    "method": ["a", "b", "c"],
    "rate": {"low": 1e-5, "high": 1, "log": True},
    "size": {"type": "int", "low": 1, "high": 100},
    "momentum": {"low": 0, "high": 1, "when": "method == 'b'"},
    "idle": {"low": 0, "high": 1},
}


def bbob(number):
    function = ioh.get_problem(number, 1, 4)
    space = Space.parse({f"x{axis}": {"low": -5, "high": 5} for axis in range(4)})
    return space, lambda params: function(list(params.values())) - function.optimum.y


def conditional(params):
    rest = 4 * (params["momentum"] - 0.8) ** 2 if "momentum" in params else 1
    return (math.log10(params["rate"]) + 3) ** 2 + abs(params["size"] - 30) / 25 + rest


def search(sampler, space, cost, trials, seed):
    factory = instantiate(Catalog().load("sampler", sampler), "sampler")
    view, rng, best = View(space, factory, seed), np.random.default_rng(seed), math.inf
    for trial in range(trials):
        params = view.suggest((), rng, trial)
        view.add(Observation(params, value := cost(params)))
        best = min(best, value)
    return best


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samplers", nargs="*", default=["tpe", "gp", "et", "rf", "gbrt", "cmaes"])
    parser.add_argument("--trials", type=int, default=50)
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    trials, seeds = arguments.trials, range(arguments.seeds)
    problems = {f"f{number}": bbob(number) for number in (1, 8, 15)}
    problems["conditional"] = Space.parse(MIXED), conditional
    chance = {
        name: np.mean(
            [math.log(search("random", *problem, trials, s)) for s in range(RANDOM_STUDIES)]
        )
        for name, problem in problems.items()
    }
    print("Random search's regret over the sampler's (geometric means); CPU ms per choice")
    print("sampler", *problems, "ms", sep="\t")
    for sampler in arguments.samplers:
        search(sampler, *problems["f1"], 12, 0)  # imports
        began, gains = time.process_time(), []
        for name, problem in problems.items():
            logs = [math.log(search(sampler, *problem, trials, seed)) for seed in seeds]
            gains.append(f"{math.exp(chance[name] - np.mean(logs)):.1f}")
        cost = 1000 * (time.process_time() - began) / (len(problems) * len(seeds) * trials)
        print(sampler, *gains, f"{cost:.1f}", sep="\t", flush=True)


if __name__ == "__main__":
    main()
