"""Repeats every execution that XF-OPT/META's authors logged, and compares the tour lengths.

SIMHO_DATA=FOLDER python benchmarks/hsppbo_fidelity.py
"""

import os
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import spearmanr

from simho_metaheuristics.heuristics.hsppbo import HSPPBO
from simho_metaheuristics.problems.tsp.loading import load_dynamic_tsp

PARAMETERS = ["alpha", "beta", "w_persprev", "w_persbest", "w_parentbest", "theta", "reaction"]


def main():
    data = Path(os.environ["SIMHO_DATA"])
    print("instance\trows\tmedian difference\tSpearman")
    for name, rows in pd.read_csv(data / "published/hsppbo-executions.csv").groupby("instance"):
        problem = load_dynamic_tsp(data / f"tsplib/{name}.tsp", rounded=False)
        ours = [
            HSPPBO(**params).start(problem, (), np.random.default_rng(seed)).advance(10**9).score
            for seed, params in enumerate(rows[PARAMETERS].to_dict("records"))
        ]
        difference = np.median(ours / rows.mean_length - 1)
        print(f"{name}\t{len(rows)}\t{difference:+.2%}\t{spearmanr(ours, rows.mean_length)[0]:.3f}")


if __name__ == "__main__":
    main()
