"""What every heuristic in conf/ owes, on every kind of problem that it suits."""

import numpy as np
import pytest

from simho_storage import payloads
from tuner.app.build.heuristics import load_heuristics
from tuner.app.build.problems import load_problem
from tuner.app.config.catalog import Catalog
from tuner.app.config.keys import Config

SPACE = {
    "kind": ["a", "b", "c"],
    "rate": {"low": 1e-3, "high": 10, "log": True},
    "depth": {"type": "int", "low": 1, "high": 9, "when": "kind != 'c'"},
}


def function(objective, **domain):
    return {"name": "function", "objective": objective, **domain}


PROBLEMS = {
    "box": function(
        lambda x: np.sum((x - 1) ** 2 + np.sin(3 * x)), bounds=[(-5, 5), (0, 9), (-1, 2)]
    ),
    "mixed": function(
        lambda p: np.log(p["rate"]) ** 2 + p.get("depth", 4) + (p["kind"] == "a"),
        space=SPACE,
        forbidden=["kind == 'b' and depth < 3"],
    ),
    "bits": function(lambda x: np.sin(np.arange(24)) @ x + x[0] * x[1], bits=24),
    "permutation": function(lambda x: np.abs(x - np.arange(12)) @ np.arange(1, 13), permutation=12),
    "bpp": {"name": "bpp"},
    "tsp": {"name": "tsp", "cities": 14},
    "dynamic_tsp": {"name": "dtsp", "cities": 14, "iterations": 30, "first_change": 3, "period": 2},
}
SUITS = {n: Catalog().load("heuristic", n)[n]["suits"] for n in Catalog().names("heuristic")}
CASES = [
    (name, trait)
    for name, suits in SUITS.items()
    for trait in dict.fromkeys([*suits, *["mixed"] * ("box" in suits)])
]


@pytest.fixture(params=CASES, ids="-".join)
def case(request):
    name, trait = request.param
    config = Config("solve", [("problem", PROBLEMS[trait]), ("heuristic", name)])
    loaded = load_problem(config.option("problem"))
    spec = load_heuristics(config, loaded)[name]

    def start(params=spec.space.default, initial=()):
        return spec.build(params).start(loaded.problem, initial, np.random.default_rng(7))

    return start, loaded.problem, spec.space


@pytest.mark.parametrize(("first", "second"), [(1, 59), (39, 21)])
def test_the_law_of_runs(case, first, second):
    start, _, _ = case
    whole, paused, resumed = start(), start(), start()
    paused.advance(first)
    resumed.restore(payloads.decode(payloads.encode(paused.checkpoint())))
    assert resumed.advance(second) == whole.advance(first + second)
    np.testing.assert_equal(resumed.elite()[0], whole.elite()[0])


def test_any_configuration_keeps_to_its_budget_and_reports_a_true_cost(case):
    start, problem, space = case
    for seed in range(3):
        run = start(space.sample(np.random.default_rng(seed)))
        assert run.advance(0).evaluations == 0 and not run.elite()
        progress = run.advance(37)
        assert progress.evaluations == 37 or (progress.converged and progress.evaluations < 37)
        solution, cost = run.elite()[0]
        assert problem.cost(solution) == pytest.approx(cost)


def test_an_initial_point_is_evaluated_first(case):
    start, problem, _ = case
    if "blackbox" not in problem.traits:
        pytest.skip("compiled heuristics may improve a solution within its first evaluation")
    point = problem.domain.sample(np.random.default_rng(1))
    run = start(initial=[point])
    run.advance(1)
    assert run.elite()[0].solution == pytest.approx(point)
