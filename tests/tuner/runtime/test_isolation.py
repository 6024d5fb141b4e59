import multiprocessing
import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import numpy as np
import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tuner
from tuner.runtime.isolation import Isolated, contained

SPACE = {"x": {"type": "float", "low": 0, "high": 1}}
QUICK = {"sampler": "random", "repeats": 1, "validation_runs": 0}


def echo(size):
    return os._exit(0) if size < 0 else b"x" * size


@settings(max_examples=10)
@given(st.lists(st.lists(st.sampled_from([-1, 0, 5, 200_000]), max_size=4), max_size=2))
def test_each_item_gets_its_own_result_whichever_others_crash(batches):
    isolated = Isolated(echo, lambda _: None)
    with contained():
        for batch in batches:
            assert list(isolated.map(batch)) == [None if n < 0 else b"x" * n for n in batch]


def test_an_abandoned_batch_answers_no_later_call():
    isolated = Isolated(abs, str)
    with contained():
        assert next(isolated.map([-1, -2, -3])) == 1 and isolated(-9) == 9


def test_a_death_between_calls_fails_none():
    isolated = Isolated(lambda _: os.getpid(), str)
    with contained():
        first = psutil.Process(isolated(0))
        first.kill()
        while first.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.01)
        second = isolated(0)
        assert psutil.pid_exists(second)
    assert not psutil.pid_exists(second)


def test_an_error_that_is_no_failure_reaches_the_caller():
    def refuse(_):
        raise tuner.InputError("unreadable")

    with contained(), pytest.raises(tuner.InputError, match="unreadable"):
        Isolated(refuse, str)(0)


def test_one_worker_calls_the_function_in_the_callers_process():
    seen = []
    tuner.solve(lambda x: seen.append(x) or x[0], [(0, 1)], evaluations=3, seconds=500)
    tuner.tune(lambda params: seen.append(params) or params["x"], SPACE, 3, seconds=500, **QUICK)
    assert len(seen) == 6


def test_the_answer_survives_the_deletion_of_the_working_folder(tmp_path):
    def objective(x):
        shutil.rmtree(tmp_path, ignore_errors=True)
        return x[0]

    assert tuner.solve(objective, [(0, 1)], heuristic="de", evaluations=3).spent.evaluations == 3


def test_a_timeout_of_a_run_time_costs_the_penalty():
    def target(params):
        time.sleep(600 * (params["x"] == 1))
        return 0.5

    result = tuner.tune(target, SPACE, 3, initial=[{"x": 1}], cutoff=2, timeout=1, **QUICK)
    assert result.timeouts == 1 and sorted(row["cost"] for row in result.history) == [0.5, 0.5, 20]


@pytest.mark.parametrize("timeout", [0, -1, float("nan"), "soon"])
def test_a_bad_timeout_is_refused(timeout):
    with pytest.raises(tuner.InputError, match="timeout"):
        tuner.solve(sum, [(0, 1)], timeout=timeout)
    with pytest.raises(tuner.InputError, match="timeout"):
        tuner.tune(lambda params: 1, SPACE, timeout=timeout)


def spin():
    while True:
        with suppress(Exception, KeyboardInterrupt):
            time.sleep(0.01)


def swallow():
    with suppress(BaseException):
        time.sleep(600)


@pytest.mark.parametrize(("hang", "threaded"), [(swallow, False), (spin, False), (spin, True)])
def test_the_budget_of_seconds_ends_a_hang_in_the_callers_process(hang, threaded):
    seen = []

    def objective(x):
        seen.append(float(x[0]))
        if len(seen) == 4:
            hang()
        return seen[-1]

    def solve():
        return tuner.solve(objective, [(0, 1)], heuristic="de", seconds=1.5)

    with ThreadPoolExecutor(1) as pool:
        result = pool.submit(solve).result() if threaded else solve()
    assert result.cost in seen and result.cost <= min(seen[:3])


def in_a_pool(_):
    return tuner.solve(
        np.sum, [(0, 1)], heuristic="de", evaluations=9, timeout=99
    ).spent.evaluations


def test_a_process_of_a_pool_may_isolate_too():
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.map(in_a_pool, [0]) == [9]
