"""How far above the optimum a heuristic ends in a given CPU time, beside LKH.

    python benchmarks/tsp_quality.py FILE.tsp ... [--heuristics ils,vns] [--seconds 10] [--seeds 3]
                                     [--lkh PYTHON]

PYTHON is an interpreter that has `elkai`. With it, LKH makes one run on each instance, and the
heuristics get the CPU time that it took. A number in place of a file generates so many cities.
"""

import argparse
import json
import resource
import subprocess
import time
from pathlib import Path
from statistics import fmean

import numpy as np

from simho_metaheuristics.problems.tsp.loading import load_tsp
from tuner.app.build.heuristics import load_heuristics
from tuner.app.build.problems import load_problem
from tuner.app.config.keys import Config

LKH = """
import json, sys, time, elkai
matrix = elkai.DistanceMatrix(json.load(sys.stdin))
began = time.process_time()
tour = matrix.solve_tsp(runs=1)
print(json.dumps([tour[:-1], time.process_time() - began]))
"""


def compiled(name):
    config = Config("solve", [("problem", "tsp"), ("heuristic", name)])
    loaded = load_problem(config.option("problem"))
    spec = load_heuristics(config, loaded)[name]
    heuristic = spec.build(spec.space.default)
    heuristic.start(loaded.problem, (), np.random.default_rng(0)).advance(1)
    return heuristic


def load(instance):
    return load_tsp(cities=int(instance)) if instance.isdecimal() else load_tsp(Path(instance))


def length_after(heuristic, problem, seconds, seed):
    """The clock includes the neighbour lists and the first tour."""
    end = time.process_time() + seconds
    run = heuristic.start(problem, (), np.random.default_rng(seed))
    evaluations = 1 + min(100_000 // problem.size, 100)
    score = run.advance(evaluations).score
    while time.process_time() < end:
        score = run.advance(evaluations).score
    return score


def lkh(python, problem):
    matrix = json.dumps(problem.matrix.astype(int).tolist())
    tour, seconds = json.loads(subprocess.check_output([python, "-c", LKH], input=matrix.encode()))
    return problem.cost(tour), seconds


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("instances", nargs="+")
    parser.add_argument("--heuristics", default="ils")
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--lkh")
    options = parser.parse_args()
    heuristics = {name: compiled(name) for name in options.heuristics.split(",")}
    print("instance", "method", "CPU s", "mean", "worst", sep="\t")
    for instance in options.instances:
        problem, seconds, lengths = load(instance), options.seconds, {}
        if options.lkh:
            length, seconds = lkh(options.lkh, problem)
            lengths["LKH"] = [length]
        for name, heuristic in heuristics.items():
            seeds = range(options.seeds)
            lengths[name] = [length_after(heuristic, load(instance), seconds, s) for s in seeds]
        for name, found in lengths.items():
            best = problem.optimum
            shown = (
                f"{x / best - 1:.2%}" if best else f"{x:,.0f}" for x in (fmean(found), max(found))
            )
            print(problem.name, name, f"{seconds:.2f}", *shown, sep="\t", flush=True)
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    main()
