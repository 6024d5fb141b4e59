"""Does TPE search worse on our bounded window than on the whole study?

python -m benchmarks.workers.window_quality [--attempts 10000] [--seeds 1 2 3]

Stock TPE's cost grows with the square of the attempts: 10,000 take it minutes for each run.
"""

import argparse
import time
from functools import partial

import ioh
import numpy as np
import optuna
from scipy.stats import wilcoxon

from benchmarks.workers.workload import NAMES, our_goal, stock_objective
from simho_storage.memory import MemoryBackend
from simho_storage.study import Study
from tuner.runtime.journal import Journal
from tuner.runtime.worker import Worker


def ours(function, attempts, seed):
    goal = our_goal("tpe", attempts, function=function, seed=seed)
    journal = Journal(Study(MemoryBackend()), goal.scope)
    Worker(journal, goal).work()
    return journal.history.best.cost


def stock(function, attempts, seed):
    study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed))
    study.optimize(partial(stock_objective, function=function), n_trials=attempts)
    return study.best_value


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--attempts", type=int, default=1200)
    parser.add_argument("--functions", nargs="+", type=int, default=[1, 8, 15, 17])
    parser.add_argument("--seeds", nargs="+", type=int, default=[1, 2])
    arguments = parser.parse_args()
    print("BBOB  instance  our regret  stock regret  CPU seconds of each")
    ratios = []
    for seed in arguments.seeds:
        for number in arguments.functions:
            function, regrets, seconds = ioh.get_problem(number, seed, len(NAMES)), [], []
            for method in (ours, stock):
                began = time.process_time()
                regrets.append(method(function, arguments.attempts, seed) - function.optimum.y)
                seconds.append(round(time.process_time() - began))
            ratios.append(np.log(regrets[0] / regrets[1]))
            print(
                f"f{number:<4}{seed:9}{regrets[0]:12.4g}{regrets[1]:14.4g}  {seconds}", flush=True
            )
    print(
        f"Ours over stock: {np.exp(np.mean(ratios)):.2f} (geometric mean); lower in "
        f"{sum(ratio < 0 for ratio in ratios)} of {len(ratios)}; p = {wilcoxon(ratios).pvalue:.2g}"
    )


if __name__ == "__main__":
    main()
