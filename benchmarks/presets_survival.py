"""Kills every preset in the middle of a study, with 1 and with 4 worker processes, and resumes it.

python benchmarks/presets_survival.py [PRESET ...]
"""

import multiprocessing
import os
import signal
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import tuner
from tuner.app.config.catalog import Catalog

EVALUATIONS, KILLED_AT = 600, 250


def objective(x):
    """Each call adds a byte to a file, which no kill can take back."""
    with Path(os.environ["CALLS"]).open("ab") as calls:
        calls.write(b".")
    time.sleep(0.001)
    return float(np.sum((1 + np.arange(len(x))) * (x * x - 3 * np.cos(6 * x) + 3)))


def solve(preset, workers, storage):
    domain = {"bounds": [(-4, 5)] * 3, "heuristic": ["cmaes", "de", "nelder_mead"]}
    domain = {"bits": 100} if preset == "smart_restart" else domain
    keys = {"evaluations": EVALUATIONS, "strategy": preset, "workers": workers, "storage": storage}
    return tuner.solve(objective, **domain, **keys)


def solve_in_own_group(*arguments):
    os.setsid()
    solve(*arguments)


def survives(preset, workers, folder):
    calls, storage = Path(folder, "calls"), f"sqlite:///{folder}/simho.db"
    calls.touch()
    os.environ["CALLS"] = str(calls)
    fork = multiprocessing.get_context("fork")
    victim = fork.Process(target=solve_in_own_group, args=(preset, workers, storage))
    victim.start()
    while victim.is_alive() and calls.stat().st_size < KILLED_AT:
        time.sleep(0.002)
    os.killpg(victim.pid, signal.SIGKILL)
    victim.join()
    before, result = calls.stat().st_size, solve(preset, workers, storage)
    made, spent = calls.stat().st_size, result.spent.evaluations
    kept = made <= spent == EVALUATIONS > before and not result.failed_attempts
    kept &= result.cost == objective(np.asarray(result.solution))
    counts = f"killed after {before} calls, {made} in all"
    print(f"{preset:20} workers={workers}  {counts}  {'ok' if kept else 'FAILED'}", flush=True)
    return kept


def main():
    outcomes = []
    for preset in sys.argv[1:] or Catalog().names("strategy"):
        for workers in (1, 4):
            with TemporaryDirectory() as folder:
                outcomes.append(survives(preset, workers, folder))
    sys.exit(not all(outcomes))


if __name__ == "__main__":
    main()
