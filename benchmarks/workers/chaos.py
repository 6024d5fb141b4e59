"""Kill workers and crash their PostgreSQL server at seeded moments, then audit the study.

python -m benchmarks.workers.chaos [--workers 16] [--kills 100] [--crashes 3] [--seed 0]
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import optuna
import psutil

from benchmarks.workers.databases import Cluster
from simho_storage.batched.storage import BatchedStorage
from simho_storage.database import Database
from simho_storage.errors import StorageError
from tuner.runtime.stored import StoredStudy

OBJECTIVE = """
import time

def cost(x):
    value = float(x @ x)
    with open("calls", "a") as calls:
        calls.write(f"{{value!r}}\\n")
    time.sleep({pause})
    return value
"""
LENGTH, DEADLINE_SECONDS = 4, 600


def chaos(workers=16, kills=100, crashes=3, budget=2400, pause=0.2, seed=0):
    """Returns what happened. Raises AssertionError if the study is not as it must be."""
    rng = random.Random(seed)
    events = ["kill"] * kills + ["crash"] * crashes
    schedule = sorted((rng.uniform(0.02, 0.6) * budget, event) for event in events)
    with tempfile.TemporaryDirectory() as folder, Cluster() as cluster:
        calls, settled, done = Path(folder, "calls"), {}, Counter()
        calls.touch()
        with _started(folder, cluster.url, workers, budget, pause) as command:
            deadline = time.monotonic() + DEADLINE_SECONDS
            try:
                while command.poll() is None:
                    assert time.monotonic() < deadline, "the study hangs"
                    time.sleep(0.02)
                    if not schedule or calls.read_text().count("\n") < schedule[0][0]:
                        continue
                    if schedule[0][1] == "crash":
                        settled |= _settled(cluster.url)
                        cluster.crash()
                        cluster.start()
                    elif not _kill_a_worker(command, rng):
                        continue
                    done[schedule.pop(0)[1]] += 1
            finally:
                command.kill()
        assert command.returncode == 0, Path(folder, "log").read_text()
        result = json.loads(Path(folder, "result.json").read_text())
        costs = [float(line) for line in calls.read_text().split()]
        return dict(done) | _audit(cluster.url, budget, costs, result, settled, done["kill"])


def _started(folder, url, workers, budget, pause):
    Path(folder, "model.py").write_text(OBJECTIVE.format(pause=pause))
    settings = (
        "problem=function problem.objective=model.py:cost problem.bounds=[[-5,5],[-5,5]] "
        f"heuristic=random_search sampler=random attempt.evaluations={LENGTH} study=chaos "
        f"budget.evaluations={budget} workers={workers} storage.url={url} output=result.json"
    )
    with Path(folder, "log").open("w") as log:
        command = [sys.executable, "-m", "tuner", "solve", *settings.split()]
        return subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)


def _kill_a_worker(command, rng):
    with suppress(psutil.NoSuchProcess, IndexError):
        children = psutil.Process(command.pid).children()
        rng.choice([child for child in children if child.status() != psutil.STATUS_ZOMBIE]).kill()
        return True
    return False


def _settled(url):
    with suppress(StorageError), Database(url, create=False) as database:
        return {a.number: a for a in StoredStudy.open(database, "chaos").history().finished}
    return {}


def _audit(url, budget, costs, result, settled, kills):
    with Database(url) as database:
        stored = StoredStudy.open(database, "chaos")
        history, ledger = stored.history(), stored.study.totals()
        trials = optuna.load_study(study_name="chaos", storage=BatchedStorage(database)).trials
        assert not stored.study.workers()
    attempts = history.attempts
    complete = [attempt for attempt in attempts if attempt.state == "complete"]

    assert len(costs) <= budget, "the objective was called more often than the budget allows"
    assert ledger.spent == sum(attempt.spent for attempt in attempts) == budget
    assert not history.running and not ledger.reserved
    assert all(attempts[number] == attempt for number, attempt in settled.items())
    assert len({a.run for a in complete}) == len({a.cost for a in complete}) == len(complete)
    assert {attempt.cost for attempt in complete} <= set(costs)
    # By the objective's own log, a call that no run holds was under way in a killed worker.
    held = sum({attempt.run: attempt.evaluations for attempt in attempts}.values())
    lost = [attempt for attempt in attempts if attempt.state == "lost"]
    assert (
        len(lost) <= kills and held <= len(set(costs)) and len(costs) <= held + LENGTH * len(lost)
    )
    assert result["cost"] == min(attempt.cost for attempt in attempts)
    assert [trial.number for trial in trials] == [attempt.trial for attempt in attempts]
    for trial, attempt in zip(trials, attempts, strict=True):
        expected = ("COMPLETE", attempt.score) if attempt.succeeded else ("FAIL", None)
        assert (trial.state.name, trial.value) == expected
    states = Counter(attempt.state for attempt in attempts)
    return {**states, "calls": len(costs), "forfeited": budget - held, "seen settled": len(settled)}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in {"workers": 16, "kills": 100, "crashes": 3, "seed": 0}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    print("The study is whole:", chaos(**vars(parser.parse_args())))
