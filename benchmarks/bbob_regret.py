"""Mean regret of the seven methods of "When to use which?", as a ratio to the published one.

    python benchmarks/bbob_regret.py [INSTANCES [HEURISTIC ...]]

10-D, f1 to f12, default parameters, one run on each instance, restarted when it converges.
SIMHO_DATA names the folder that holds published/bbob-10d-regret.csv.
"""

import csv
import os
import sys
from pathlib import Path

import numpy as np

from tuner.app.build.heuristics import load_heuristics
from tuner.app.build.problems import load_problem
from tuner.app.config.keys import Config

METHODS = {
    "random_search": "RS",
    "nelder_mead": "NM",
    "ga": "GA",
    "de": "DE",
    "cmaes": "CMA-ES",
    "bo": "Vanilla BO",
    "turbo": "TuRBO",
}
FUNCTIONS, SOLVED = range(1, 13), 1e-8


def regrets(name, function, instance, budgets):
    problem = {"name": "bbob", "function": function, "instance": instance, "dimension": 10}
    config = Config("run", [("problem", problem), ("heuristic", name)])
    loaded = load_problem(config.option("problem"))
    spec, rng = load_heuristics(config, loaded)[name], np.random.default_rng([function, instance])
    run, spent, earlier, best = None, 0, 0, np.inf
    for budget in budgets:
        while spent < budget:
            run = run or spec.build(spec.space.default).start(loaded.problem, (), rng)
            progress = run.advance(budget - spent)
            spent, best = earlier + progress.evaluations, min(best, progress.score)
            if progress.converged:
                run, earlier = None, spent
        yield best - loaded.info.optimum


def main(instances="10", *names):
    with Path(os.environ["SIMHO_DATA"], "published/bbob-10d-regret.csv").open() as file:
        published = {
            (row["method"], int(row["function"]), int(row["evaluations"])): float(
                row["mean_regret"]
            )
            for row in csv.DictReader(file)
        }
    print("method", "budget", *(f"f{f}" for f in FUNCTIONS), "met", sep="\t")
    for name in names or METHODS:
        budgets = [200] if name in ("bo", "turbo") else sorted({key[2] for key in published})
        runs = [
            [list(regrets(name, f, 1 + i, budgets)) for f in FUNCTIONS]
            for i in range(int(instances))
        ]
        for budget, means in zip(budgets, np.mean(runs, axis=0).T, strict=True):
            theirs = np.array([published[METHODS[name], f, budget] for f in FUNCTIONS])
            ratios = np.where(means < SOLVED, 0, means / np.maximum(theirs, SOLVED / 2))
            cells = [f"{ratio:.2g}" + "*" * int(ratio > 2) for ratio in ratios]
            print(name, budget, *cells, np.sum(ratios <= 2), sep="\t", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
