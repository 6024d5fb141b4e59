import json
import os
import signal
import sys
import time
import types
from functools import partial
from pathlib import Path

import numpy as np
import pytest

import tuner
from benchmarks.workers.chaos import chaos
from benchmarks.workers.databases import Cluster, postgres_programs
from simho_storage.batched.storage import BatchedStorage
from simho_storage.database import Database
from simho_storage.engines import parse_url
from tests.end_to_end.workers.harness import (
    SOLVE,
    costs,
    held,
    hold,
    is_running,
    read,
    release,
    states,
    until,
)
from tuner.runtime.stored import StoredStudy

needs_server = pytest.mark.skipif(not postgres_programs(), reason="initdb is not installed")


def test_sixteen_commands_start_together_on_a_new_database(start, empty_url):
    commands = [start("budget.attempts=64", f"storage.url={empty_url}") for _ in range(16)]
    assert all("Spent 64 attempts" in command.finish() for command in commands)
    _, trials = read(empty_url)
    assert states(trials) == ["COMPLETE"] * 64 and len(set(costs())) == len(costs()) == 64
    assert len({str(trial.params) for trial in trials}) == 64


def test_a_killed_workers_attempt_is_retried_by_the_other(start, url, name):
    hold(5)
    settings = "budget.attempts=12", f"storage.url={url}", f"study={name}", "lease_seconds=3"
    commands = {command.pid: command for command in (start(*settings), start(*settings))}
    (victim,) = held()
    os.kill(victim, signal.SIGKILL)
    commands.pop(victim).finish(-signal.SIGKILL)
    commands.popitem()[1].finish()

    history, trials = read(url, name)
    (lost,) = (attempt for attempt in history.attempts if attempt.state == "lost")
    (retry,) = (attempt for attempt in history.attempts if attempt.retries == lost.number)
    assert retry.params == lost.params and costs().count(retry.cost) == 2
    assert sorted(states(trials)) == ["COMPLETE"] * 12 + ["FAIL"]
    assert {trial.value for trial in trials} - {None} == set(costs())


def test_no_worker_waits_for_a_slow_attempt(start):
    hold(1)
    command = start("budget.attempts=25", "workers=4")
    until(lambda: len(costs()) == 25)
    shown = tuner.launch("show")
    assert shown.workers == 4 and str(*held()) in [w["pid"] for w in shown.active_workers]
    release()
    assert "Spent 25 attempts" in command.finish()


def test_a_dead_process_is_replaced_and_workers_end_with_their_parent(start):
    hold(1, 1)
    command = start("budget.attempts=50", "workers=2")
    victim, survivor = held(2)
    hold(1)
    os.kill(victim, signal.SIGKILL)
    (replacement,) = set(held(3)) - {victim, survivor}
    os.kill(command.pid, signal.SIGKILL)
    until(lambda: not any(map(is_running, (survivor, replacement))))
    assert "Spent 4 attempts" in start("budget.attempts=4").finish()
    assert sorted(a.state for a in read()[0].attempts) == ["complete"] * 4 + ["lost"] * 3


def test_an_objective_that_kills_its_worker_is_not_retried_for_ever(start):
    Path("crash").touch()
    assert "died" in start("budget.attempts=1000", "workers=2").finish(1)
    assert len(costs()) < 30 and max(map(costs().count, costs())) == 3
    assert set(states(read()[1])) == {"FAIL"}


@pytest.mark.parametrize("forks", [True, False])
def test_a_closure_runs_in_other_processes_and_leaves_no_file(forks, monkeypatch, tmp_path):
    if not forks:
        monkeypatch.setitem(sys.modules, "polars", types.ModuleType("polars"))
    centre, parent, before = np.array([1.0, 2.0]), os.getpid(), set(tmp_path.iterdir())
    result = tuner.solve(
        lambda x: float(np.sum((x - centre) ** 2)) + 1000 * (os.getpid() == parent),
        [(-5, 5)] * 2,
        evaluations=300,
        heuristic="random_search",
        sampler="random",
        workers=2,
    )
    assert result.spent.evaluations == 300 and result.cost < 1
    assert set(tmp_path.iterdir()) == before


def test_workers_agree_on_the_stages_of_tuning(small):
    result = tuner.launch("tune", [*small, "sampler=random", "budget.runs=150", "workers=4"])
    stages = [attempt.stage for attempt in read()[0].attempts]
    assert stages == sorted(stages, key=stages.index) and "validation" in stages
    assert result.spent.runs <= 150 and result.validation.runs >= 15


def live_in(zone):
    os.environ["TZ"] = os.environ["PGTZ"] = zone
    time.tzset()


@needs_server
def test_workers_in_other_time_zones_outlast_a_crash_of_the_server(start):
    with Cluster() as cluster:
        hold(6, 6)
        settings = "budget.attempts=30", f"storage.url={cluster.url}"
        zones = "Pacific/Kiritimati", "Pacific/Pago_Pago"
        commands = [start(*settings, before=partial(live_in, zone)) for zone in zones]
        held(2)
        cluster.crash()
        release()
        cluster.start()
        for command in commands:
            command.finish()
        trials = read(cluster.url)[1]
        assert sorted(trial.value for trial in trials) == sorted(costs()) and len(trials) == 30
        assert np.ptp([trial.datetime_start.timestamp() for trial in trials]) < 3000

        hold(32)
        command = start("budget.attempts=35", settings[1], "storage.patience=0.2")
        held()
        cluster.crash()
        release()
        printed = command.finish(1)
        assert f"the database {cluster.url} failed" in printed and "Traceback" not in printed
        assert len(start(*settings).finish(2).splitlines()) == 1
        cluster.start()
        assert tuner.launch("solve", [*SOLVE, "budget.attempts=35", settings[1]]).cost == min(
            costs()
        )
        assert sorted(states(read(cluster.url)[1])) == ["COMPLETE"] * 35 + ["FAIL"]


@needs_server
def test_chaos():
    happened = chaos(workers=4, kills=12, crashes=1, budget=200, pause=0.05)
    assert happened["lost"] and happened["crash"] == 1


@pytest.mark.parametrize("kind", ["postgres"], indirect=True, scope="session")
def test_submitit_jobs_share_one_study_and_write_no_password(start, url, name):
    parsed = parse_url(url)
    password = parsed.password or "hunter2"  # which a server that trusts its clients ignores
    storage = f"storage.url={parsed.set(password=password).render_as_string(False)}"
    sweep = ["-m", "worker=range(2)", "hydra/launcher=submitit_local", "output=all.json"]
    start("budget.attempts=9", storage, f"study={name}", *sweep).finish()

    results = json.loads(Path("all.json").read_text())
    assert [result["cost"] for result in results] == [min(costs())] * 2 and len(costs()) == 9
    with Database(url) as database:
        stored = StoredStudy.open(database, name).description
        attributes = [study.user_attrs for study in BatchedStorage(database).get_all_studies()]
    assert password not in f"{stored} {attributes}" and any(Path().rglob("*.pkl"))
    for path in filter(Path.is_file, Path().rglob("*")):
        assert password.encode() not in path.read_bytes(), path
