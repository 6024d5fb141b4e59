"""A user's function crashes, exits or hangs, and the command goes on."""

import json
import os
import signal
import sys
import time
import types
from pathlib import Path

import psutil
import pytest

import tuner
from tests.end_to_end.workers.harness import Command, is_running, read, until

CODE = """
import ctypes, faulthandler, os, random, subprocess, sys, time
import numpy as np

faulthandler.disable()

def hold_the_gil():
    ctypes.PyDLL(None).sleep(600)

def cost(x):
    with open("calls", "a") as calls:
        calls.write(f"{{os.getpid()}}\\n")
        calls.flush()
        place = calls.tell()
    if open("calls").read(place).count("\\n") == 7:
        {accident}
    return float(x[0] ** 2)

def target(params):
    return cost([params["x"]])
"""
SOLVE = ["solve", "problem=function", "problem.objective=own.py:cost", "problem.bounds=[[-5,4]]"]
TUNE = ["tune", "target=own.py:target", "space={x:{type:float,low:-5,high:4}}"]
BOTH = pytest.mark.parametrize("job", [SOLVE, TUNE], ids=["solve", "tune"])


@pytest.fixture
def command():
    started = []

    def command(*arguments, **options):
        started.append(Command([*arguments, "output=out.json"], **options))
        return started[-1]

    yield command
    for each in started:
        each.end()


def write(accident="pass", more=""):
    Path("own.py").write_text(CODE.format(accident=accident) + more)


def result():
    return json.loads(Path("out.json").read_text())


def calls():
    return list(map(int, Path("calls").read_text().split()))


def budget(job, count):
    if job is SOLVE:
        return "heuristic=de", f"budget.evaluations={count}"
    return "sampler=random", "repeats=1", "validation.runs=0", f"budget.runs={count}"


def failures(job):
    return result()["failed_evaluations" if job is SOLVE else "failures"]


@BOTH
@pytest.mark.parametrize(
    ("accident", "cause", "workers"),
    [
        ("ctypes.string_at(0)", "signal 11", 1),
        ("os._exit(0)", "exit status 0", 1),
        ("os.kill(os.getpid(), 9)", "signal 9", 2),
        ("raise GeneratorExit", "GeneratorExit", 1),
        ("os.fork() or time.sleep(600); os._exit(3)", "exit status 3", 1),
    ],
)
def test_a_crash_costs_one_run(command, job, accident, cause, workers):
    write(accident)
    command(*job, *budget(job, 30), f"workers={workers}").finish()
    assert len(calls()) == 30 and failures(job) == 1 and cause in result()["first_failure"]


@BOTH
def test_a_hang_in_c_times_out_with_the_programs_that_it_started(command, job):
    write("open('pid', 'w').write(str(subprocess.Popen(['sleep', '600']).pid)); hold_the_gil()")
    key = "problem" if job is SOLVE else "program"
    command(*job, *budget(job, 20), f"{key}.timeout=2").finish()
    assert len(calls()) == 20 and failures(job) == 1
    assert result()["first_failure"].startswith("timeout after 2 s")
    until(lambda: not is_running(int(Path("pid").read_text())))


@BOTH
@pytest.mark.parametrize("workers", [1, 2])
def test_the_budget_of_seconds_ends_a_hang_with_the_best_so_far(command, job, workers):
    write("hold_the_gil()")
    command(*job, *budget(job, 20), "budget.seconds=3", f"workers={workers}").finish()
    assert result()["stopped"] == "the budget is spent" and not read()[0].running
    assert not any(map(is_running, calls()))


def test_the_budget_of_seconds_ends_a_program(command):
    Path("run.sh").write_text("echo $$ >> calls; [ $(wc -l < calls) = 7 ] && sleep 600; echo 1")
    command("tune", "target=sh run.sh {x}", TUNE[2], *budget(TUNE, 20), "budget.seconds=3").finish()
    assert len(calls()) == 7 and not is_running(calls()[-1])


@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGQUIT, signal.SIGKILL])
@pytest.mark.parametrize("workers", [1, 2])
def test_no_process_outlives_the_tuner(command, number, workers):
    write("subprocess.Popen(['sleep', '600']); open('stuck', 'w'); hold_the_gil()")
    running = command(*SOLVE, *budget(SOLVE, 10**6), f"workers={workers}")
    until(Path("stuck").exists)
    family = [each.pid for each in psutil.Process(running.pid).children(recursive=True)]
    os.kill(running.pid, number)
    running.finish(-number)
    assert len(family) >= 2 * workers
    until(lambda: not any(map(is_running, family)))


def test_a_signal_to_every_process_fails_no_run(command):
    write("open('stuck', 'w'); time.sleep(600)")
    running = command(*TUNE, *budget(TUNE, 20))
    until(Path("stuck").exists)
    for pid in (running.pid, calls()[-1]):
        os.kill(pid, signal.SIGTERM)
    running.finish(130)
    assert failures(TUNE) == 0


def test_a_function_on_which_heuristics_are_tuned_is_contained_too(command):
    write("os._exit(0)")
    settings = "attempt.evaluations=5", "heuristic=de", *budget(TUNE, 4)
    command("tune", *SOLVE[1:], *settings).finish()
    assert len(calls()) == 17 and failures(TUNE) == 1


CLASS = """
import tuner

class Own:
    name, traits, domain = "own", frozenset({"box"}), tuner.Box(np.zeros(1), np.ones(1))
    cost = staticmethod(cost)

    def __init__(self, batches: bool):
        if batches:
            self.info = tuner.ProblemInfo(costs=lambda batch: list(map(cost, batch)))
"""


@pytest.mark.parametrize("batches", [False, True])
def test_a_problem_of_ones_own_class_is_contained_too(command, batches):
    write("os._exit(0)", CLASS)
    Path("problem").mkdir()
    Path("problem/own.yaml").write_text(f"_target_: own.py:Own\nbatches: {batches}")
    command("solve", "--config-dir", ".", "problem=own", *budget(SOLVE, 60)).finish()
    assert result()["spent"]["evaluations"] == 60 and "exit status 0" in result()["first_failure"]
    assert batches or failures(SOLVE) == 1


def test_the_timeout_belongs_to_the_problem_whatever_the_command():
    write("hold_the_gil()")
    settings = "attempt.evaluations=5", "heuristic=de", "budget.runs=4", "problem.timeout=1"
    tuner.launch("tune", [*SOLVE[1:], *settings, "problem.bounds=[[1,4],[1,4]]"])
    assert len(calls()) == 20 and len(set(calls())) == 2


def test_isolation_can_be_turned_off_and_on(command):
    write()
    shared = command(*SOLVE, *budget(SOLVE, 1), "isolate=false")
    shared.finish()
    tuner.launch("solve", [*SOLVE[1:], *budget(SOLVE, 2), "isolate=true"])
    assert calls()[0] == shared.pid and calls()[1] != os.getpid()
    assert "isolate" in command(*SOLVE, "isolate=false", "problem.timeout=1").finish(2)


NOISY = """
random.seed(1)
np.random.seed(2)
log = open("log", "w")
log.write("start\\n")

def cost(x):
    log.write("call\\n")
    return float(x[0] ** 2 + random.random() + np.random.random())
"""


def test_isolation_changes_neither_a_seeded_result_nor_a_log(command):
    write(more=NOISY)
    settings = *SOLVE[1:], *budget(SOLVE, 50), "storage.url=memory"
    command("solve", *settings).finish()
    assert Path("log").read_text() == "start\n" + "call\n" * 50
    assert tuner.launch("solve", settings).cost == result()["cost"]


THREADED = """
from multiprocessing.pool import ThreadPool
pool = ThreadPool(1)

def cost(x):
    return pool.apply_async(abs, [x[0]]).get(60)
"""


def test_a_module_keeps_the_threads_that_it_has_started(command):
    write(more=THREADED)
    command(*SOLVE, *budget(SOLVE, 5)).finish()
    assert failures(SOLVE) == 0


def test_a_file_reaches_a_process_that_cannot_be_a_fork(command):
    write("os._exit(0)")
    polars = {"polars": types.ModuleType("polars")}
    command(*TUNE, *budget(TUNE, 9), before=lambda: sys.modules.update(polars)).finish()
    assert len(calls()) == 9 and failures(TUNE) == 1


TERMINATING = """
import multiprocessing

def cost(x):
    ready, started = multiprocessing.Pipe()
    busy = lambda: (started.send(1), sum(range(10**13)))
    child = multiprocessing.get_context("fork").Process(target=busy)
    child.start()
    if x[0] < 0:
        ready.recv()
    child.terminate()
    child.join(20)
    status = child.exitcode
    child.kill()
    assert status == -15
    return x[0]
"""


@pytest.mark.parametrize("where", ["caller", "command"])
def test_a_child_of_the_objective_ends_when_it_is_terminated(command, where):
    write(more=TERMINATING)
    settings = *SOLVE[1:], *budget(SOLVE, 6)
    if where == "caller":
        tuner.launch("solve", [*settings, "output=out.json"])
    else:
        command("solve", *settings).finish()
    assert failures(SOLVE) == 0


@pytest.mark.parametrize("where", ["caller", "command"])
@pytest.mark.parametrize("when", ["import", "call"])
def test_files_are_written_in_the_starting_folder(command, where, when, tmp_path):
    Path("away").mkdir()
    Path("away/data").write_text("3")
    move = f"os.chdir({str(tmp_path / 'away')!r})"
    first, second = (move, "pass") if when == "import" else ("pass", move)
    cost = "params['x'] + len(open('data').read())"
    write(more=f"{first}\ndef target(params):\n    {second}\n    return {cost}")
    settings = *TUNE[1:], *budget(TUNE, 3)
    if where == "caller":
        tuner.launch("tune", [*settings, "output=out.json"])
    else:
        command("tune", *settings).finish()
    assert Path.cwd() == tmp_path and failures(TUNE) == 0 and read()[0].spent == 3
    assert [path.name for path in Path("away").iterdir()] == ["data"]


@pytest.mark.parametrize("output", ["/proc/out.json", "/proc/version", "x" * 300, "link"])
def test_an_output_that_cannot_be_written_is_refused_first(output):
    write()
    Path("link").symlink_to("missing/out.json")
    with pytest.raises(tuner.InputError, match=r"output=.* cannot be written"):
        tuner.launch("solve", [*SOLVE[1:], f"output={output}"])
    assert not Path("calls").exists()


def test_a_hang_is_not_tried_again_when_the_study_is_extended(monkeypatch):
    monkeypatch.setattr("tuner.runtime.execution.HANG_FACTOR", 1)
    write(
        more="def target(params):\n    time.sleep(600 * (params['x'] == 1))\n    return params['x']"
    )
    settings = *TUNE[1:], *budget(TUNE, 4), "initial=[{x:0},{x:1}]"
    assert "no result after" in tuner.launch("tune", [*settings, "budget.seconds=2"]).first_failure
    began = time.monotonic()
    assert tuner.launch("tune", [*settings, "budget.seconds=200"]).spent.runs == 4
    assert time.monotonic() - began < 100
