import json
import os
import time
from pathlib import Path

import numpy as np
import pytest

import tuner
from tuner.app.config.catalog import Catalog

BOX = [(-5, 5)] * 3
STORAGE = "sqlite:///study.db"


def sphere(x):
    return float(np.sum((x - 1) ** 2))


def test_it_writes_and_prints_nothing(capfd):
    result = tuner.solve(sphere, BOX, evaluations=np.int64(600), seed=1)
    assert result.cost < 1e-6 and result.solution == pytest.approx([1, 1, 1], abs=1e-2)
    assert json.loads(json.dumps(result.to_dict()))["spent"]["evaluations"] == 600
    assert not list(Path().iterdir()) and tuple(capfd.readouterr()) == ("", "")


def test_maximizing_mirrors_minimizing():
    least = tuner.solve(sphere, BOX, evaluations=200, heuristic="de")
    most = tuner.solve(lambda x: -sphere(x), BOX, evaluations=200, heuristic="de", maximize=True)
    assert most.cost == -least.cost and list(most.solution) == list(least.solution)


@pytest.mark.parametrize("strategy", Catalog().names("strategy"))
def test_the_start_is_evaluated_first_under_every_strategy(strategy):
    seen, on_bits = [], strategy == "smart_restart"
    domain, start = ({"bits": 9}, [1, 0, 1] * 3) if on_bits else ({"bounds": BOX}, [0.3, 4, -5])
    if "solve" not in Catalog().load("strategy", strategy).get("goals", ["solve"]):
        pytest.skip("only for tuning")
    tuner.solve(
        lambda x: seen.append(x) or sphere(x),
        **domain,
        start=start,
        strategy=strategy,
        evaluations=30,
    )
    assert seen[0] == pytest.approx(start)


def test_without_a_feasible_point_the_least_violation_wins_with_its_true_cost():
    rules = [lambda x: 10 - x[0], lambda x: x[1:] - 9]
    result = tuner.solve(sphere, BOX, constraints=rules, evaluations=900, heuristic="cmaes")
    assert not result.feasible and result.solution[0] == pytest.approx(5, abs=0.05)
    assert result.cost == sphere(result.solution)
    assert result.constraints == [10 - result.solution[0], *(result.solution[1:] - 9)]


@pytest.mark.parametrize("heuristic", [None, "bo", "turbo"])
def test_a_constrained_maximum_is_the_one_of_calculus(heuristic):
    result = tuner.solve(
        lambda x: (x[0] + x[1], x @ x - 2),
        BOX[:2],
        constraints=1,
        maximize=True,
        heuristic=heuristic,
        evaluations=100 if heuristic else 1000,
        strategy="optuna" if heuristic else None,
        settings={"attempt.evaluations": 100} if heuristic else {},
    )
    assert result.feasible and 1.95 < result.cost <= 2


def test_conditions_and_forbidden_combinations_hold():
    seen = []
    space = {
        "kind": ["a", "b"],
        "rate": {"low": 1e-6, "high": 1, "log": True, "when": "kind == 'a'"},
        "depth": {"type": "int", "low": 1, "high": 50},
    }

    def cost(p):
        seen.append(p)
        return p["depth"] + abs(np.log10(p.get("rate", 1e6)) + 4)

    result = tuner.solve(
        cost, space=space, forbidden=["kind == 'a' and depth < 3"], evaluations=800
    )
    assert all(("rate" in p) == (p["kind"] == "a") for p in seen)
    assert not any(p["kind"] == "a" and p["depth"] < 3 for p in seen)
    assert len({str(p) for p in seen}) == len(seen) and 3 <= result.cost < 3.1


def test_an_extended_study_pays_for_no_point_twice():
    seen = []

    def cost(x):
        seen.append(tuple(x))
        return x @ np.cos(np.arange(7))

    for budget in (50, 90, 500):
        result = tuner.solve(cost, bits=7, evaluations=budget, storage=STORAGE, study="kept")
        assert len(seen) == len(set(seen)) == min(budget, 128) == result.spent.evaluations


def test_changed_data_in_a_closure_is_another_question():
    def shifted(by):
        return lambda x: sphere(x - by)

    options = {"evaluations": 9, "storage": STORAGE, "study": "kept", "heuristic": "de"}
    tuner.solve(shifted(1), BOX, **options)
    tuner.solve(shifted(1), BOX, **options)
    with pytest.raises(tuner.InputError, match=r"problem\.objective"):
        tuner.solve(shifted(2), BOX, **options)


@pytest.mark.parametrize("maximize", [False, True])
def test_a_noisy_answer_is_a_mean_and_no_lucky_draw(maximize):
    rng, sign, calls = np.random.default_rng(0), -1 if maximize else 1, []

    def noisy(x):
        calls.append(x)
        return sign * sphere(x) + rng.normal()

    result = tuner.solve(noisy, BOX, noisy=True, maximize=maximize, evaluations=2000)
    assert len(calls) == 2000 and result.samples >= 100 and sphere(result.solution) < 0.4
    assert result.low < result.cost < result.high
    assert result.cost == pytest.approx(sign * sphere(result.solution), abs=0.35)


def test_noise_does_not_make_a_gamble_the_winner():
    rng = np.random.default_rng(0)

    def cost(p):
        return 1 if p["option"] == 7 else 2 * (rng.random() > 0.1)

    result = tuner.solve(cost, space={"option": list(range(12))}, noisy=True, evaluations=1500)
    assert result.solution == {"option": 7} and result.cost == 1


@pytest.mark.parametrize("budget", [1, 2, 4, 9, 59])
def test_noisy_budgets_are_exact_and_a_finished_study_spends_no_more(budget):
    calls = []
    for _ in range(2):
        result = tuner.solve(
            lambda x: calls.append(x) or sphere(x),
            BOX,
            noisy=True,
            evaluations=budget,
            storage=STORAGE,
        )
        assert len(calls) == budget and result.cost == pytest.approx(sphere(result.solution))


def test_one_attempt_uses_all_workers_and_no_more():
    def logged(x):
        began = time.monotonic()
        time.sleep(0.15)
        with Path("log").open("a") as log:
            print(began, time.monotonic(), os.getpid(), file=log)
        return sphere(x)

    options = {"evaluations": 24, "heuristic": "de", "strategy": "optuna"}
    options["settings"] = {"attempt.evaluations": 24}
    result = tuner.solve(logged, BOX, workers=3, **options)
    began, ended, pids = np.loadtxt("log").T
    assert result.spent.attempts == 1 and len(pids) == 24 and len(set(pids)) == 3
    assert 2 <= max(np.sum((began <= now) & (now < ended)) for now in began) <= 3
    assert result.cost == tuner.solve(sphere, BOX, **options).cost


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "exactly one of problem.bounds"),
        ({"bounds": BOX, "bits": 3}, "got bounds and bits"),
        ({"bounds": [-5, 5]}, r"bounds=\[-5, 5\]: expected a \[low, high\] pair"),
        ({"bounds": [(0, 1), (2, 1)]}, r"bounds.1=\[2.0, 1.0\].*low at most high"),
        ({"bounds": [(0, np.inf)]}, "finite"),
        ({"permutation": 0}, "from 1 to"),
        ({"bits": 3, "forbidden": ["a"]}, "needs problem.space"),
        ({"bounds": BOX, "start": [0, 0, 6]}, "within the bounds"),
        ({"permutation": 3, "start": [1, 2, 3]}, "each of 0 to 2 once"),
        ({"space": {"a": [1, 2]}, "start": {"a": 3}}, r"start.a=3.*one of \[1, 2\]"),
        ({"bits": 3, "heuristic": "de"}, "one that suits"),
        ({"bits": 3, "evaluations": 0}, "budget.evaluations=0"),
    ],
)
def test_bad_input_is_refused_before_any_evaluation(arguments, message):
    with pytest.raises(tuner.InputError, match=message):
        tuner.solve(lambda x: pytest.fail("evaluated"), **arguments)
