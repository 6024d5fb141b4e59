"""`result.history` and `export rows=history`, against what the user's own code saw."""

import csv
import json
import math
import pickle
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import tuner
from tuner.runtime import evaluations

STORED = {"storage": "sqlite:///simho.db"}
UNIT = {"x": {"low": 0.0, "high": 1.0}}
DOMAINS = [
    {"bounds": [(-2, 3)] * 3},
    {"bounds": [(-2, 3)] * 3, "noisy": True},
    {"permutation": 300},
    {"bits": 5},
    {"space": {"a": {"low": 0.0, "high": 1.0}, "b": [1, 2, 3]}},
    {"space": {"a": {"low": 0.0, "high": 1.0}, "b": [1, 2, 3]}, "noisy": True},
]


def numbers(x):
    return list(x.values()) if isinstance(x, dict) else x.tolist()


@pytest.mark.parametrize("stored", [{}, STORED], ids=["memory", "stored"])
@pytest.mark.parametrize("domain", DOMAINS, ids=str)
def test_solve_has_a_row_for_each_call(domain, stored):
    calls = []

    def value(x):
        total = float(np.sin(np.arange(1, len(x) + 1)) @ numbers(x))
        calls.append((numbers(x), None if len(calls) % 7 == 3 else total))
        return {"cost": math.nan if calls[-1][1] is None else total, "twice": 2 * total}

    result = tuner.solve(value, maximize=True, evaluations=150, **domain, **stored)
    rows = result.history
    assert [(numbers(row["solution"]), row["cost"]) for row in rows] == calls
    assert all(row["twice"] == 2 * row["cost"] for row in rows if row["state"] == "complete")
    assert result.metrics.twice == pytest.approx(2 * result.cost)
    assert "history" not in result.to_dict() and result["history"] is rows
    assert len(pd.DataFrame(rows)) == result.spent.evaluations


def test_rows_of_a_resumed_study_with_workers_are_neither_lost_nor_doubled():
    def cost(x):
        with Path("calls").open("a") as file:
            file.write(f"{float(x @ x)!r}\n")
        return float(x @ x), 1 - x[0]

    for budget in (150, 400):
        result = tuner.solve(
            cost, [(-2, 3)] * 4, constraints=1, evaluations=budget, workers=2, **STORED
        )
    assert sorted(r["cost"] for r in result.history) == sorted(np.loadtxt("calls"))
    assert all(r["feasible"] == (r["constraints.0"] <= 0) for r in result.history)
    assert result.cost == min(row["cost"] for row in result.history if row["feasible"])


def test_past_its_bounds_a_cheap_objective_keeps_its_improvements(monkeypatch):
    monkeypatch.setattr(evaluations, "MAX_ROWS", 100)
    monkeypatch.setattr(evaluations, "MAX_NUMBERS", 50 * 4)
    monkeypatch.setattr(evaluations, "CHEAP_SECONDS", math.inf)
    calls = []
    result = tuner.solve(
        lambda x: calls.append(x @ x) or x @ x, [(-2, 3)] * 4, heuristic="de", evaluations=900
    )
    records = [cost for index, cost in enumerate(calls) if cost < min(calls[:index], default=99)]
    assert [row["cost"] for row in result.history] == calls[:100] + [
        c for c in calls[100:] if c in records
    ]
    kept = [row["cost"] for row in result.history[50:] if row["solution"] is not None]
    assert kept == [cost for cost in calls[50:] if cost in records] and kept[-1] == result.cost


def test_a_compiled_search_has_a_row_for_each_attempt():
    result = tuner.launch("solve", ["problem.cities=30", "budget.evaluations=2500"])
    best = min(result.history, key=lambda row: row["cost"])
    assert len(result.history) == result.spent.attempts > 1
    assert best["cost"] == result.cost and sorted(best["solution"]) == list(range(30))


@pytest.mark.parametrize("strategy", ["auto", "hyperband"])
def test_tune_has_a_row_for_each_run(strategy):
    calls = []

    def target(params, instance, seed):
        error = None if params["x"] > 0.8 else len(instance) * (1 + params["x"]) + seed % 5 / 100
        calls.append((params["x"], instance, seed, error))
        return {"error": error, "seed": -1, "time": {"fit": np.float32(2)}, "model": object}

    keys = {"instances": ["a", "bb"], "test_instances": ["ccc"], "objectives": {"error": "min"}}
    result = tuner.tune(target, UNIT, 120, strategy=strategy, **keys, **STORED)
    rows = result.history
    assert [(r["params.x"], r["instance"], r["seed"], r["cost"]) for r in rows] == calls
    assert {row["stage"] for row in rows if row["instance"] == "ccc"} == {"validation"}
    last = rows[-1]
    assert (last["error"], last["metrics.seed"], last["time.fit"]) == (last["cost"], -1, 2)
    assert pickle.loads(pickle.dumps(result)).history == rows

    tuner.launch("export", ["rows=history", "output=rows.json"])
    assert json.loads(Path("rows.json").read_text())["history"] == rows
    tuner.launch("export", ["rows=history", "output=rows.csv"])
    table = pd.read_csv("rows.csv")
    columns = ["instance", "seed", "params.x", "cost"]
    pd.testing.assert_frame_equal(table[columns], pd.DataFrame(rows)[columns])


def test_run_has_a_row_for_each_seed(small):
    result = tuner.launch("run", [*small, "repeats=3", "heuristic.hsppbo.params.beta=7"])
    rows = [(row["seed"], row["cost"], row["params.beta"]) for row in result.history]
    assert rows == [(seed, score, 7) for seed, score in enumerate(result.scores)]
    assert tuner.launch("export", ["rows=history"]).history == result.history


def test_instances_have_names_that_tell_them_apart_and_stay_text():
    @dataclass
    class Table:
        size: int

    instances = [Table(3), object(), np.zeros((50, 50)), np.int64(7), Path("a/b"), "=SUM(A1)"]
    result = tuner.tune(lambda p, instance: p["x"], UNIT, 80, instances=instances, **STORED)
    names = {row["instance"] for row in result.history}
    assert names == {repr(Table(3)), "#2", "#3", 7, "a/b", "=SUM(A1)"}
    tuner.launch("export", ["rows=history", "output=rows.csv"])
    with Path("rows.csv").open() as file:
        assert "'=SUM(A1)" in {row["instance"] for row in csv.DictReader(file)}


def test_objectives_name_the_cost_and_its_direction():
    def measure(x):
        return {"speed": -((x[0] - 1) ** 2), "cost": x[0]}

    result = tuner.solve(measure, [(-3, 3)], objectives={"speed": "max"}, evaluations=100)
    assert result.solution[0] == pytest.approx(1) == result.metrics.cost
    assert result.history[0]["cost"] == -1 and result.history[0]["metrics.cost"] == 0
    with pytest.raises(tuner.NothingSucceededError, match="keys speed, but no 'cost'"):
        tuner.tune(lambda params: {"speed": 1}, UNIT)
    for wrong in ({"speed": "most"}, {"a": "min", "b": "min"}, "speed"):
        with pytest.raises(tuner.InputError, match="objectives"):
            tuner.solve(measure, [(-3, 3)], objectives=wrong)


def test_a_study_of_another_metric_is_another_study():
    def target(params):
        return {"a": params["x"], "b": -params["x"]}

    a, b = (tuner.tune(target, UNIT, 40, objectives={n: "min"}, **STORED) for n in "ab")
    assert a.study != b.study and a.params.x < 0.1 and b.params.x > 0.9
