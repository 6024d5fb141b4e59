import json
import math
import sys
import zlib
from collections import Counter
from pathlib import Path

import numpy as np
import optuna
import pytest

import tuner

UNIT = {"x": {"low": 0, "high": 1}}
STRATEGIES = ["auto", "irace", "frace", "optuna"]


def own_noise(params, seed):
    return np.random.default_rng([seed, zlib.crc32(repr(params).encode())])


def bowl(params, instance, seed):
    return (params["x"] - 0.2) ** 2 + 0.01 * own_noise(params, seed).normal()


def recorded(target):
    def run(params, instance, seed):
        run.calls.append((dict(params), instance, seed))
        return target(params, instance, seed)

    run.calls = []
    return run


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize("runs", [1, 2, 5, 20, 59])
def test_the_budget_is_kept(strategy, runs):
    result = tuner.tune(target := recorded(bowl), UNIT, runs=runs, strategy=strategy)
    assert result.spent.runs == len(target.calls) <= runs
    assert strategy == "frace" or len(target.calls) == runs
    assert not list(Path().iterdir())


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_the_optimum_is_found_and_its_gain_measured_on_fresh_seeds(strategy):
    result = tuner.tune(target := recorded(bowl), UNIT, runs=150, strategy=strategy)
    assert result.params["x"] == pytest.approx(0.2, abs=0.1)
    assert (
        result.gain.significant
        and result.gain.low < 0.09 - (result.params["x"] - 0.2) ** 2 < result.gain.high
    )
    seeds = [seed for *_, seed in target.calls]
    assert not set(seeds[:120]) & set(seeds[120:]) and result.validation.runs == 15


@pytest.mark.parametrize("order", ["AB", "BA"])
@pytest.mark.parametrize(("usual", "rare"), [(2, 0), (0.9, 20)])
def test_the_mean_decides_and_not_luck_or_ranks(order, usual, rare):
    def target(params, instance, seed):
        is_rare = np.random.default_rng(seed).random() < 0.1
        return 1 if params["k"] == "A" else rare if is_rare else usual

    for seed in range(2):
        assert tuner.tune(target, {"k": list(order)}, runs=150, seed=seed).params == {"k": "A"}


@pytest.mark.parametrize("shared", [True, False])
def test_rare_disasters_count_against_a_whole_region(shared):
    def target(params, instance, seed):
        rng = np.random.default_rng(seed) if shared else own_noise(params, seed)
        return 0.02 * params["x"] + (1 if params["k"] == "A" else 20 if rng.random() < 0.1 else 0.9)

    assert tuner.tune(target, {"k": ["B", "A"], **UNIT}, runs=200).params["k"] == "A"


def test_a_default_that_is_the_optimum_is_returned_by_32_in_parallel():
    space = {name: {"low": 0, "high": 1, "default": 0.3} for name in "xyz"}
    study = tuner.AskTell(space, runs=160)
    while batch := [question for question in (study.ask() for _ in range(32)) if question]:
        for question in reversed(batch):
            cost = sum((value - 0.3) ** 2 for value in question.params.values())
            study.tell(question, cost + 0.02 * own_noise(question.params, question.seed).normal())
    result = study.result()
    assert study.done and result.is_default and result.spent.runs == 160
    assert not result.gain.significant


def test_ask_and_tell_decides_as_tune_does():
    study = tuner.AskTell(UNIT, runs=40, seed=3)
    for question in study:
        study.tell(question, bowl(question.params, None, question.seed))
    whole = tuner.tune(bowl, UNIT, runs=40, seed=3)
    assert (study.result().params, study.result().validation) == (whole.params, whole.validation)
    with pytest.raises(tuner.InputError, match="not yet told"):
        study.tell(question, 1)


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize("sign", [1, -1])
def test_what_crashes_never_wins(strategy, sign):
    def target(params, instance, seed):
        if params["x"] < 0.3 and (params["x"] < 0.15 or seed % 3):
            return math.nan if seed % 4 else 1 / 0
        return sign * (5 + params["x"])

    result = tuner.tune(target, UNIT, runs=120, maximize=sign < 0, strategy=strategy)
    assert 0.3 <= result.params["x"] <= 0.5 and result.failures > 0
    assert result.validation.mean == pytest.approx(sign * (5 + result.params["x"]))


@pytest.mark.parametrize("broken", range(3))
def test_an_instance_on_which_everything_crashes_rules_nothing_out(broken):
    def target(params, instance, seed):
        return bowl(params, instance, seed) if instance != broken else 1 / 0

    assert tuner.tune(target, UNIT, runs=60, instances=range(3)).params["x"] < 0.35


def test_a_target_that_always_raises_stops_soon_with_its_traceback():
    with pytest.raises(tuner.NothingSucceededError, match="ZeroDivisionError"):
        tuner.tune(target := recorded(lambda *_: 1 / 0), UNIT, runs=1000)
    assert len(target.calls) <= 20


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_forbidden_combination_never_runs(strategy):
    space, target = {"a": [0, 1], "b": [0, 1]}, recorded(lambda p, *_: -2 * p["a"] - p["b"])
    result = tuner.tune(target, space, runs=60, forbidden=["a == 1 and b == 1"], strategy=strategy)
    assert result.params == {"a": 1, "b": 0} and {"a": 1, "b": 1} not in [
        c[0] for c in target.calls
    ]
    with pytest.raises(tuner.InputError, match="forbidden"):
        tuner.tune(target, space, forbidden=["a >= 0"])


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_dependent_bounds_and_conditions_hold(strategy):
    space = {
        "algorithm": ["sa", "tabu"],
        "n": {"type": "int", "low": 1, "high": 30},
        "k": {"type": "int", "low": 1, "high": "min(n, 10)", "when": "algorithm == 'tabu'"},
    }
    target = recorded(lambda p, *_: p["n"] / 30 - p.get("k", 0))
    tuner.tune(target, space, runs=80, strategy=strategy)
    for params, *_ in target.calls:
        assert ("k" in params) == (params["algorithm"] == "tabu")
        assert 1 <= params.get("k", 1) <= min(params["n"], 10)


def test_one_large_instance_does_not_drown_the_others():
    def target(params, scale, seed):
        return scale * (1 + (params["x"] - (0.6 if scale > 1000 else 0.1)) ** 2)

    arguments = {"runs": 120, "instances": [1, 2, 3, 4, 1e6]}
    relative = tuner.tune(target, {"x": [0.9, 0.6, 0.2]}, **arguments)
    assert relative.params == {"x": 0.2} and relative.gain.relative
    plain = tuner.tune(target, {"x": [0.9, 0.6, 0.2]}, **arguments, settings={"aggregate": "mean"})
    assert plain.params == {"x": 0.6}


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_deterministic_target_runs_each_instance_at_most_once(strategy):
    target = recorded(lambda p, instance, _: instance + (p["a"] - 2) ** 2 + p["b"])
    space = {"a": [1, 2, 3], "b": [1, 0]}
    result = tuner.tune(
        target, space, runs=100, instances=[1, 2], deterministic=True, strategy=strategy
    )
    assert max(Counter(str(call[:2]) for call in target.calls).values()) == 1
    assert result.params == {"a": 2, "b": 0} and result.stopped != "the budget is spent"
    assert (result.validation.low, result.validation.high, result.gain.mean) == (1.5, 1.5, 2)


def test_test_instances_serve_validation_alone_and_starts_come_first():
    target = recorded(bowl)
    tuner.tune(
        target, UNIT, runs=50, instances=["a", "b"], test_instances=["t"], initial=[{"x": 0.9}]
    )
    assert [call[1] == "t" for call in target.calls] == [False] * 40 + [True] * 10
    assert [call[0]["x"] for call in target.calls[:2]] == [0.5, 0.9]


def test_capping_keeps_losers_cheap_and_new_configurations_coming():
    caps = []

    def target(params, instance, seed, cutoff):
        caps.append(cutoff if params["x"] != 0.5 else None)
        return min(0.01 if params["x"] == 0.5 else 10, cutoff)

    result = tuner.tune(target, UNIT, runs=100, cutoff=20)
    assert result.is_default and result.spent.attempts > 30
    assert set(caps) == {None, 0.05}


def test_a_timeout_costs_ten_cutoffs():
    result = tuner.tune(lambda *_: 7, {"k": [1]}, runs=10, cutoff=2)
    assert result.validation.mean == 20 and result.timeouts == 10


def test_the_ablation_names_the_change_that_matters():
    space = {"idle": ["a", "b"], "key": ["off", "on"], "small": ["off", "on"]}
    target = lambda p, *_: 10 - 5 * (p["key"] == "on") - (p["small"] == "on")  # noqa: E731
    steps = tuner.tune(target, space, runs=100, ablation_runs=10).ablation
    assert [(list(step["changes"]), step["mean"]) for step in steps[:3]] == [
        ([], 10),
        (["key"], 5),
        (["small"], 4),
    ]


def test_the_best_trial_is_the_winner_also_with_workers():
    url = "sqlite:///study.db"
    result = tuner.tune(bowl, UNIT, runs=50, instances=[1, 2], workers=2, storage=url)
    study = optuna.load_study(study_name=result.study, storage=url)
    assert study.best_params == {"target.x": result.params["x"]} and result.spent.runs == 50
    assert study.best_value == result.validation.mean


@pytest.mark.parametrize("strategy", ["auto", "irace"])
def test_a_larger_budget_goes_on_from_a_smaller_one(strategy):
    arguments = {"storage": "sqlite:///study.db", "strategy": strategy}
    results = [tuner.tune(bowl, UNIT, runs=runs, **arguments) for runs in (30, 30, 70)]
    assert [result.spent.runs for result in results] == [30, 30, 70]
    assert results[0].validation == results[1].validation and results[2].validation.runs


def test_heuristics_with_a_parameter_of_the_same_name_compete():
    settings = {
        "heuristic.de.space.population.choices": [8, 12],
        "heuristic.pso.space.population.choices": [10, 20],
        "attempt.evaluations": 60,
    }
    instances = [{"function": f, "dimension": 2} for f in (1, 8)]
    result = tuner.tune(
        problem="bbob", heuristic=["de", "pso"], instances=instances, runs=30, settings=settings
    )
    assert result.params["population"] in {"de": (8, 12), "pso": (10, 20)}[result.heuristic]
    assert result.spent.evaluations == 30 * 60


def test_hostile_names_reach_a_program_as_one_argument():
    names = ["a b", 'it\'s "so"', "; touch hit", "$(touch hit)", "${HOME}", "<b>", "=1+1", "{seed}"]
    Path("solver").write_text('#!/bin/sh\nprintf "%s|%s|%s\\n" "$#" "$1" "$2" >>log\necho 1\n')
    Path("solver").chmod(0o755)
    tuner.tune("./solver {instance}", {"k": names}, instances=names, runs=99, deterministic=True)
    seen = {tuple(line.split("|")) for line in Path("log").read_text().splitlines()}
    assert seen == {("2", instance, f"--k={k}") for instance in names for k in names}
    assert not Path("hit").exists()


def test_a_program_that_hangs_is_a_failure_and_the_search_goes_on():
    script = 'trap "" TERM; [ "$0" = hang ] && sleep 300; echo {{\\"cost\\": $0}}'
    settings = {"program.timeout": 2, "program.cost": "json:cost"}
    result = tuner.tune(
        ["sh", "-c", script, "{k}"],
        {"k": ["hang", 2, 1]},
        runs=12,
        validation_runs=0,
        settings=settings,
    )
    assert result.timeouts == 1
    assert result.params == {"k": 1} and result.first_failure.startswith("timeout")


def test_the_command_line_checks_a_function_and_reads_a_space_file():
    Path("model.py").write_text("def cost(params, instance, seed):\n    return params['x'] * 2\n")
    Path("space.pcs").write_text("x [0, 4] [3]\n")
    result = tuner.launch(
        "tune", ["target=model.py:cost", "space=space.pcs", "check=true", "output=r.json"]
    )
    assert result.cost == 6 == json.loads(Path("r.json").read_text())["cost"]
    assert not Path("simho.db").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"target": lambda params, a, b, c: 0}, "nothing is left for `c`"),
        ({"space": None}, "space=None"),
        ({"instances": "nowhere/*.cnf"}, "gives none"),
        ({"initial": [{"x": 2}]}, "initial.0.x=2"),
        ({"repeats": 3, "strategy": "auto"}, "strategy=optuna"),
        ({"heuristic": "de"}, "no effect"),
        ({"runs": 10, "validation_runs": 10}, "validation.runs"),
        ({"cutoff": 1, "maximize": True}, "run time"),
        ({"target": f"{sys.executable} {{sed}}"}, "nearest is 'seed'"),
        ({"target": sys.executable, "instances": [1]}, "{instance}"),
    ],
)
def test_bad_input_is_refused(arguments, message):
    with pytest.raises(tuner.InputError, match=message):
        tuner.tune(**{"target": bowl, "space": UNIT} | arguments)
