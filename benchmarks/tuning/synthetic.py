"""Tuners on synthetic noisy targets, whose true means are known and whose runs cost nothing.

    python benchmarks/tuning/synthetic.py --runs 120 --repetitions 10

Prints the mean regret, in standard deviations of one run's noise near the optimum.
strategy=auto was developed on these, and not on the scenarios of compare.py.
"""

import argparse
import zlib
from statistics import fmean

import numpy as np
from scenarios import Scenario
from tuners import TUNERS

from simho_metaheuristics.core.space import Space


def bowl(x, choice):
    """Three axes that matter, two of them coupled, and a wall of useless settings."""
    return (
        30 * (x[0] + x[1] - x[2] / 2) ** 2
        + 12 * x[1] ** 2
        + 6 * x[2] ** 2
        + (choice != "b")
        + 900 * max(x[0] - 0.25, 0) ** 2
    )


def funnel(x, choice):
    """A plateau with one narrow basin."""
    return 10 * (1 - np.exp(-8 * (x[:4] ** 2).sum())) + 2 * abs(x[4]) + 0.5 * (choice != "c")


def slopes(x, choice):
    """Many axes, each of which matters a little."""
    return (8 * 0.85 ** np.arange(len(x)) * np.abs(x) ** 1.5).sum() + 0.5 * (choice != "b")


TARGETS = {  # the true mean, the number of axes and the number of instances
    "bowl": (bowl, 6, 1),
    "funnel": (funnel, 5, 1),
    "slopes": (slopes, 20, 1),
    "bowl on 20 scales": (bowl, 4, 20),
}


def unlike_instances(repetition):
    """Each instance has an optimum of its own, and a few large ones pull the mean their way."""
    rng = np.random.default_rng(repetition)
    weights = rng.lognormal(0, 1.2, 24)
    optima = (
        rng.uniform(0.3, 0.7, 3) + 0.12 * np.log(weights)[:, None] + rng.normal(0, 0.1, (24, 3))
    )
    weights, offsets = weights / weights.mean(), rng.normal(0, 5, 24)
    best = weights @ optima / 24

    def point(params):
        return np.array(list(params.values()))

    def cost(params, instance, seed):
        noise = np.random.default_rng([seed, zlib.crc32(repr(params).encode())]).normal()
        return offsets[instance] + weights[instance] * (
            10 * ((point(params) - optima[instance]) ** 2).sum() + noise
        )

    space = Space.parse({f"x{i}": {"low": 0, "high": 1, "default": 0.1} for i in range(3)})
    return Scenario(space, 24, cost), lambda params: 10 * ((point(params) - best) ** 2).sum()


def scenario_of(name, repetition):
    if name == "unlike instances":
        return unlike_instances(repetition)
    shape, size, instances = TARGETS[name]
    optimum = np.random.default_rng(repetition).uniform(0.1, 0.9, size)
    spec = {f"x{i}": {"low": 0, "high": 1} for i in range(size)} | {"choice": ["a", "b", "c"]}

    def regret(params):
        return float(
            shape(np.array([params[f"x{i}"] for i in range(size)]) - optimum, params["choice"])
        )

    def cost(params, instance, seed):
        own = np.random.default_rng([seed, zlib.crc32(repr(params).encode())])
        noise = (own.gamma(2) - 2) / np.sqrt(2) * (1 + regret(params) / 10)
        return 1.4**instance * (
            20 + regret(params) + noise + np.random.default_rng(seed).normal() / 2
        )

    return Scenario(Space.parse(spec), instances, cost), regret


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=120)
    parser.add_argument("--repetitions", type=int, default=10)
    parser.add_argument("--tuners", nargs="+", choices=TUNERS, default=["auto", "tpe"])
    options = parser.parse_args()
    for tool in options.tuners:
        for name in [*TARGETS, "unlike instances"]:
            regrets, seconds = [], []
            for repetition in range(options.repetitions):
                scenario, regret = scenario_of(name, repetition)
                params, taken = TUNERS[tool](scenario, options.runs, repetition)
                regrets.append(regret(params))
                seconds.append(taken)
            each = " ".join(f"{value:.2f}" for value in regrets)
            print(f"{tool:6}{name:20}{fmean(regrets):6.2f} in {fmean(seconds):.2f} s  ({each})")
