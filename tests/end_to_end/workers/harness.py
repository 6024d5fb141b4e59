"""Commands in processes of their own, and an objective that a test can hold up."""

import multiprocessing
import os
import signal
import sys
import time
import uuid
from contextlib import suppress
from pathlib import Path

import optuna
import psutil

from simho_storage.batched.storage import BatchedStorage
from simho_storage.database import Database
from tuner.app import cli
from tuner.runtime.stored import StoredStudy

MODEL = """
import os
import time
from pathlib import Path


def cost(x):
    with open("calls", "a") as calls:
        calls.write(f"{os.getpid()} {float(x @ x)!r}\\n")
    count = Path("calls").read_text().count("\\n")
    if Path("pause").exists():
        time.sleep(0.3)
    for gate in sorted(Path().glob("hold-*")):
        if count >= int(gate.name.split("-")[1]):
            try:
                held = gate.rename(f"held-{os.getppid()}")
            except FileNotFoundError:
                continue
            while held.exists():
                time.sleep(0.02)
            break
    if Path("crash").exists():
        os.kill(os.getppid(), 9)
        time.sleep(60)
    return float(x @ x)
"""
SOLVE = [
    *("problem=function", "problem.objective=model.py:cost", "problem.bounds=[[-5,5],[-5,5]]"),
    *("heuristic=de", "sampler=tpe", "attempt.evaluations=1"),
]
PATIENCE_SECONDS = 240


class Command:
    def __init__(self, arguments, before=lambda: None):
        self._log = Path(f"log-{uuid.uuid4().hex}")
        fork = multiprocessing.get_context("fork")
        self._process = fork.Process(target=self._run, args=(arguments, before))
        self._process.start()
        self.pid = self._process.pid

    def finish(self, status=0):
        """Returns what it printed."""
        until(lambda: not self._process.is_alive())
        assert self._process.exitcode == status, self._log.read_text()
        return self._log.read_text()

    def end(self):
        with suppress(ProcessLookupError):
            os.killpg(self.pid, signal.SIGKILL)
        self._process.join()

    def _run(self, arguments, before):
        os.setsid()
        signal.signal(signal.SIGINT, signal.default_int_handler)
        for number in (signal.SIGHUP, signal.SIGQUIT):  # tests in the background ignore them
            signal.signal(number, signal.SIG_DFL)
        with self._log.open("a", buffering=1) as sys.stdout:
            sys.stderr = sys.stdout
            before()
            os._exit(cli.run(arguments))


def until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return value


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def hold(*calls):
    """The objective will block in these calls, counting from 1, until `release`."""
    for index, call in enumerate(calls):
        Path(f"hold-{call}-{index}").touch()


def held(count=1):
    """The ids of the workers that are blocked, once there are that many."""
    until(lambda: len(list(Path().glob("held-*"))) >= count)
    return [int(path.name.split("-")[1]) for path in Path().glob("held-*")]


def release():
    for path in Path().glob("held-*"):
        path.unlink()


def costs():
    lines = Path("calls").read_text().splitlines() if Path("calls").exists() else []
    return [float(line.split()[1]) for line in lines]


def read(url="sqlite:///simho.db", name=None):
    """The study's history, and its Optuna trials."""
    with Database(url, create=False) as database:
        stored = StoredStudy.choose(database, name)
        study = optuna.load_study(study_name=stored.name, storage=BatchedStorage(database))
        return stored.history(), study.trials


def states(trials):
    return [trial.state.name for trial in trials]
