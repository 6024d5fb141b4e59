"""Ranks every preset on the problems that suit it, at equal budgets.

    SIMHO_DATA=DIR python benchmarks/presets.py [--suites box tsp bits] [--results FILE]

A preset with heuristics of its own runs those, and `auto` runs as it ships. The others share one
portfolio per suite. Results are kept in FILE, so that a part can be measured again with --only.
"""

import argparse
import json
import os
import time
from pathlib import Path

import numpy as np
import pandas as pd

import tuner
from simho_metaheuristics.core.errors import InputError
from tuner.app.config.catalog import Catalog

PORTFOLIOS = {
    "box": ["cmaes", "de", "pso", "nelder_mead", "bfgs", "coordinate_search"],
    "tsp": ["ils", "annealing", "vns", "tabu", "local_search"],
    "bits": ["ils", "annealing", "tabu", "discrete_ga", "compact_ga"],
}
CASES = {
    "box": [(function, 1) for function in range(1, 25)],
    "tsp": [(name, seed) for name in ("lin318", "pcb442", "pr1002") for seed in (1, 2)],
    "bits": [(instance, 1) for instance in range(8)],
}
EVALUATIONS = {"box": 2000, "tsp": 3000, "bits": 3000}
TARGETS = np.logspace(2, -8, 51)


def launch(overrides, preset, heuristics, evaluations, seed):
    chosen = [f"heuristic=[{','.join(heuristics)}]"] if heuristics else []
    budget = f"budget.evaluations={evaluations}"
    keys = [f"strategy={preset}", budget, f"seed={seed}", "storage.url=memory"]
    return tuner.launch("solve", [*overrides, *chosen, *keys])


def box(function, *settings):
    """The distance to the optimum of a BBOB function in 5-D, instance 22."""
    import ioh

    keys = ["problem=bbob", f"problem.function={function}", "problem.dimension=5"]
    optimum = ioh.get_problem(function, 22, 5).optimum.y
    return max(launch([*keys, "problem.instance=22"], *settings).cost - optimum, TARGETS[-1])


def tsp(name, *settings):
    """The percentage above the optimal tour."""
    path = Path(os.environ["SIMHO_DATA"], "tsplib", f"{name}.tsp")
    return 100 * launch(["problem=tsp", f"problem.instance={path}"], *settings).rpd


def bits(instance, preset, heuristics, evaluations, seed):
    """The energy per spin of a Sherrington-Kirkpatrick glass with 64 spins."""
    couplings = np.triu(np.random.default_rng(instance).normal(size=(64, 64)), 1) / 64**1.5

    def energy(x):
        return (2 * x - 1) @ couplings @ (2 * x - 1)

    keys = {"evaluations": evaluations, "strategy": preset, "heuristic": heuristics, "seed": seed}
    return tuner.solve(energy, bits=64, **keys).cost


def measure(suite, preset, tree):
    """None if the preset does not suit."""
    own = preset == "auto" or "all" not in tree.get("prefers", ["all"])
    heuristics = None if own else PORTFOLIOS[suite]
    run, began = {"box": box, "tsp": tsp, "bits": bits}[suite], time.process_time()
    try:
        costs = [run(c, preset, heuristics, EVALUATIONS[suite], seed) for c, seed in CASES[suite]]
    except InputError:
        if "suits" not in tree:
            raise
        return None
    return {"costs": costs, "seconds": (time.process_time() - began) / len(costs)}


def table(results):
    figures = {
        "box": ("targets reached", lambda costs: f"{np.mean(np.c_[costs] <= TARGETS):.0%}"),
        "tsp": ("above optimum", lambda costs: f"{np.mean(costs):.2f}%"),
        "bits": ("energy", lambda costs: f"{np.mean(costs):.3f}"),
    }
    columns, standing = {}, []
    for suite, measured in results.items():
        costs = pd.DataFrame({name: found["costs"] for name, found in measured.items() if found})
        ranks, (title, figure) = costs.rank(axis=1).mean(), figures[suite]
        columns[f"{suite}: rank"] = ranks.map("{:.1f}".format)
        columns[f"{suite}: {title}"] = costs.apply(lambda column, f=figure: f(column.to_numpy()))
        standing.append((ranks - 1) / max(len(ranks) - 1, 1))
    order = pd.concat(standing, axis=1).mean(axis=1).sort_values().index
    rows = pd.DataFrame(columns).loc[order].fillna("")
    lines = [["`strategy=`", *rows], ["---"] * (len(columns) + 1)]
    lines += [[f"`{name}`", *row] for name, row in rows.iterrows()]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--suites", nargs="*", default=list(CASES), choices=list(CASES))
    parser.add_argument("--only", nargs="+", help="these presets")
    parser.add_argument("--results", type=Path, default=Path("presets.json"))
    arguments, catalog = parser.parse_args(), Catalog()
    path = arguments.results
    results = json.loads(path.read_text()) if path.exists() else {}
    for suite in arguments.suites:
        for preset in arguments.only or catalog.names("strategy"):
            found = measure(suite, preset, catalog.load("strategy", preset))
            results.setdefault(suite, {})[preset] = found
            path.write_text(json.dumps(results))
    print(table(results))


if __name__ == "__main__":
    main()
