"""H-SPPBO's speed-up over a plain Python implementation, on one core.

python benchmarks/hsppbo_speed.py PLAIN.py FILE.tsp ...

PLAIN.py is a program that prints its seconds per execution for a TSPLIB file.
"""

import subprocess
import sys
import time
from pathlib import Path

import numpy as np

from simho_metaheuristics.heuristics.hsppbo import HSPPBO
from simho_metaheuristics.problems.tsp.loading import load_dynamic_tsp

SETTINGS = {
    "reference": HSPPBO(),
    "tuned": HSPPBO(0.4, 0.4, 0.9, alpha=2, beta=9, theta=0.3),
    "weak": HSPPBO(0.1, 0.1, 0.1, alpha=1, beta=1, reaction="full"),
}
RANDOM_SETTINGS, ROUNDS = 20, 5


def seconds(heuristic, problem, seed):
    began = time.process_time()
    heuristic.start(problem, (), np.random.default_rng(seed)).advance(heuristic.length(problem))
    return time.process_time() - began


def random_setting(rng):
    weights, (alpha, beta) = rng.uniform(0.001, 0.99, 3), rng.integers(0, 11, 2).tolist()
    return HSPPBO(*weights, alpha, beta, rng.uniform(0.1, 0.5), rng.choice(["full", "partial"]))


def main(plain, *files):
    print("instance", *SETTINGS, f"slowest of {RANDOM_SETTINGS} random", sep="\t")
    for file in files:
        problem, rng = load_dynamic_tsp(Path(file), rounded=False), np.random.default_rng(0)
        # In turns, and the least of each: the machine's speed drifts, and noise only adds time.
        rounds = [
            [float(subprocess.check_output([sys.executable, plain, file]))]
            + [seconds(heuristic, problem, seed) for heuristic in SETTINGS.values()]
            for seed in range(ROUNDS)
        ]
        baseline, *times = np.min(rounds, axis=0)
        others = [random_setting(rng) for _ in range(RANDOM_SETTINGS)]
        slowest = max(others, key=lambda heuristic: seconds(heuristic, problem, 0))
        times.append(min(seconds(slowest, problem, seed) for seed in range(ROUNDS)))
        print(problem.name, *(f"{baseline / own:,.0f}" for own in times), sep="\t", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
