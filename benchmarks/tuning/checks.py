"""Three more measurements of strategy=auto.

python benchmarks/tuning/checks.py coverage   # of the 95% interval, over 100 seeded studies
python benchmarks/tuning/checks.py overhead   # CPU time beside SMAC3's; needs SMAC_PYTHON
python benchmarks/tuning/checks.py published  # beside the H-SPPBO paper's tuned values
"""

import argparse
import csv
import os
from pathlib import Path
from statistics import fmean

import numpy as np
from scenarios import Scenario, load
from synthetic import slopes
from tuners import auto, smac

import tuner
from simho_metaheuristics.core.space import Space
from tuner.stats.intervals import interval

SMALL = ("eil51", "berlin52", "pr136", "pr226", "d198")


def coverage(runs):
    noises = {
        "normal": lambda rng: rng.normal(),
        "log-normal": lambda rng: rng.lognormal() - np.exp(0.5),
    }
    for name, noise in noises.items():
        covered = 0
        for seed in range(100):
            result = tuner.tune(
                lambda p, _, s, noise=noise: (
                    10 * (p["x"] - 0.2) ** 2 + noise(np.random.default_rng([s, hash(p["x"])]))
                ),
                {"x": {"low": 0, "high": 1}},
                runs=runs or 100,
                seed=seed,
            )
            truth, figures = 10 * (result.params["x"] - 0.2) ** 2, result.validation
            covered += figures.low <= truth <= figures.high
        print(f"{name} noise: the interval covers the true mean in {covered} of 100", flush=True)


def overhead(runs):
    def cost(params, instance, seed):
        x = np.array([params[name] for name in sorted(params)])
        return slopes(x - 0.3, "b") + np.random.default_rng([seed, hash(x.sum())]).normal()

    for size in (7, 100):
        space = Space.parse({f"x{i}": {"low": 0, "high": 1} for i in range(size)})
        ours, theirs = (tool(Scenario(space, 1, cost), runs or 240, 0)[1] for tool in (auto, smac))
        print(f"{size} parameters: auto {ours:.2f} s, SMAC3 {theirs:.2f} s", flush=True)


def published(runs):
    with Path(os.environ["SIMHO_DATA"], "published", "hsppbo-tuned.csv").open() as file:
        rows = {row["instance"]: row for row in csv.DictReader(file) if row["intensity"] == "0.25"}
    for name in SMALL:
        scenario, row = load(name, None), rows[name]
        theirs = scenario.space.fill(
            lambda key, p, _, row=row: p.nearest(float(row[key]) if p.numeric else row[key], {})
        )
        params, _ = auto(scenario, runs or 360, 0)
        ours, paper = (scenario.fresh_costs(each, 30) for each in (params, theirs))
        low, high = interval(np.subtract(paper, ours))
        print(
            f"{name}: RPD {fmean(ours):.4f}, the paper's values {fmean(paper):.4f},",
            f"lead {low:.4f} to {high:.4f}; {params}",
            flush=True,
        )


if __name__ == "__main__":
    checks = {check.__name__: check for check in (coverage, overhead, published)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", choices=checks)
    parser.add_argument("--runs", type=int)
    options = parser.parse_args()
    checks[options.check](options.runs)
