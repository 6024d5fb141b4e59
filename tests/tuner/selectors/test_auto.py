"""strategy=auto: where the budget goes, and that every kind of study gets an answer."""

import math
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tuner
from simho_metaheuristics.problems.bbob import BBOB
from simho_storage.memory import MemoryBackend
from simho_storage.study import Study
from tuner.app.build.heuristics import load_heuristics
from tuner.app.build.problems import load_problem
from tuner.app.config.keys import Config
from tuner.core.draft import Draft
from tuner.core.protocols import Strategy
from tuner.core.scope import Budget, Scope
from tuner.goals.solve.goal import Solve
from tuner.runtime.journal import Journal
from tuner.runtime.worker import Worker
from tuner.selectors.auto import Auto


def study(problem, budget, *keys, selector=None):
    config = Config("solve", [("problem", problem), *keys])
    loaded = load_problem(config.option("problem"))
    scope = Scope(load_heuristics(config, loaded), loaded.problem, budget, seed=1)
    journal = Journal(Study(MemoryBackend()), scope)
    Worker(journal, Solve(scope, Strategy([selector or Auto()]))).work()
    return journal.history


def bbob(function, dimension):
    return {"name": "bbob", "function": function, "dimension": dimension}


def spending(history):
    spent = Counter()
    for attempt in history.attempts:
        spent[attempt.notes["lane"]] += attempt.spent
    return spent


def bowl(x):
    return float(np.sum(np.cumsum(x - 0.3) ** 2))


@pytest.mark.parametrize(
    ("function", "evaluations", "lane"), [(3, 600, "separate"), (9, 350, "descend")]
)
def test_the_budget_goes_to_what_suits_the_landscape(function, evaluations, lane):
    history = study(bbob(function, 5), Budget(units=evaluations))
    assert spending(history).most_common(1)[0][0] == lane
    assert history.best.cost - history.scope.problem.optimum < 1e-4


def test_it_adapts_all_four_components_and_says_why():
    history = study(bbob(15, 5), Budget(units=4000))
    attempts, spent = history.attempts, spending(history)
    assert spent["separate"] == 4 and spent["evolve"] > 2 * spent["descend"]
    populations = {a.params["population"] for a in attempts if a.notes["lane"] == "evolve"}
    assert {9, 18} <= populations
    assert len({tuple(history.points(attempt)[0]) for attempt in attempts}) > 4
    resumed = {attempt.parent for attempt in attempts}
    assert any(not a.converged and a.number not in resumed for a in attempts[:-8])
    assert all(0 < len(attempt.why) < 140 for attempt in attempts)


def test_a_worker_that_joins_late_decides_as_the_first_would():
    veteran = Auto()

    def both(draft, history, rng):
        drafts = [one(draft, history, np.random.default_rng(0)) for one in (veteran, Auto())]
        assert replace(drafts[0], init=None) == replace(drafts[1], init=None)
        return drafts[0]

    assert len(study(bbob(17, 4), Budget(units=1500), selector=both).attempts) > 15


def test_it_does_not_depend_on_the_units_of_the_costs_or_of_the_box():
    problem = BBOB(21, 4)
    plain = tuner.solve(lambda x: problem.cost(x), [(-5, 5)] * 4, evaluations=700)
    scaled = tuner.solve(
        lambda x: problem.cost(x / 2**20) / 2**60, [(-5 * 2**20, 5 * 2**20)] * 4, evaluations=700
    )
    assert scaled.cost * 2**60 == plain.cost and scaled.spent.attempts == plain.spent.attempts


def test_one_heuristic_runs_to_convergence_and_keeps_its_fixed_parameters():
    keys = ("heuristic", "lq_cmaes"), ("heuristic.lq_cmaes.params.population", 7)
    attempts = study(bbob(15, 2), Budget(units=1500), *keys).attempts
    *ended, _ = {attempt.run: attempt for attempt in attempts}.values()
    assert len(ended) > 1 and all(attempt.converged for attempt in ended)
    assert {attempt.params["population"] for attempt in attempts} == {7}


SEVEN = ["de", "pso", "ga", "bfgs", "nelder_mead", "random_search", "cmaes"]


@pytest.mark.parametrize("names", [["de", "pso"], ["coordinate_search", "random_search"], SEVEN])
@pytest.mark.parametrize(
    "budget", [Budget(units=7), Budget(units=60), Budget(units=3000), Budget(7, 500)], ids=str
)
def test_every_heuristic_that_the_user_lists_gets_a_turn(names, budget):
    history = study(bbob(3, 4), budget, ("heuristic", names))
    assert {attempt.heuristic for attempt in history.attempts} == set(names)
    assert history.spent == budget.units or history.counted == budget.attempts


@given(
    st.lists(st.sampled_from([*SEVEN, "trust_region", "slsqp"]), min_size=2, unique=True),
    st.integers(9, 200),
)
def test_so_does_each_of_any_list(names, evaluations):
    history = study(bbob(8, 5), Budget(units=evaluations), ("heuristic", names))
    assert {attempt.heuristic for attempt in history.attempts} == set(names)


def test_the_user_can_change_drop_and_add_lanes():
    own = {"heuristics": ["pso if d > 9", "de"], "weight": 50, "turn": "20 * d"}
    lanes = {"box": {"separate": None, "descend": {"when": False}, "own": own}}
    history = study(bbob(15, 4), Budget(units=2000), selector=Auto(lanes))
    spent = spending(history)
    assert spent["own"] > 1000 and not spent["separate"] + spent["descend"]
    assert {a.heuristic for a in history.attempts if a.notes["lane"] == "own"} == {"de"}


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("bx.evolve.weight", 2, "nearest is 'lanes.box'"),
        ("box.evolve.wieght", 2, "nearest is 'lanes.box.evolve.weight'"),
        ("box.evolve.weight", 0, "above 0"),
        ("box.evolve.opener", "any", "one of descend"),
        ("box.evolve.turn", "2 * size", "allowed: constrained, d"),
        ("box.evolve.heuristics", ["cmase"], "nearest is 'cmaes'"),
    ],
)
def test_a_mistake_in_a_lane_is_refused(key, value, message):
    settings = {f"strategy.selectors.auto.lanes.{key}": value}
    with pytest.raises(tuner.InputError, match=message):
        tuner.solve(bowl, [(0, 1)] * 4, settings=settings)


def test_an_earlier_selector_may_choose_the_heuristic():
    auto = Auto()
    history = study(
        bbob(15, 4), Budget(units=600), selector=lambda _, *rest: auto(Draft("slsqp"), *rest)
    )
    assert {attempt.heuristic for attempt in history.attempts} == {"slsqp"}


def test_a_heuristic_that_always_builds_the_same_solution_is_not_repeated_for_ever():
    history = study({"name": "bpp"}, Budget(units=10**6), ("heuristic", "first_fit"))
    assert len(history.attempts) <= 5


@pytest.mark.parametrize("size", [1, 2, 7, 300])
@pytest.mark.parametrize("evaluations", [1, 2, 13, 130])
def test_any_budget_is_spent_exactly(size, evaluations):
    seen = []

    def cost(x):
        seen.append(bowl(x))
        return seen[-1]

    result = tuner.solve(cost, [(-1, 2)] * size, evaluations=evaluations)
    assert len(seen) == evaluations and result.cost == min(seen)


@pytest.mark.parametrize("budget", [Budget(attempts=4), Budget(6, 900), Budget(seconds=0.2)])
def test_budgets_of_attempts_or_seconds(budget):
    history = study(bbob(8, 4), budget)
    assert history.best and (history.counted == budget.attempts or budget.seconds)


def test_it_goes_on_where_the_middle_of_the_box_fails():
    def cost(x):
        return bowl(x) if x[0] < 0.4 else math.nan

    assert tuner.solve(cost, [(-1, 2)] * 4, evaluations=600).cost < 1e-10


def test_it_finds_the_corner_of_two_constraints():
    result = tuner.solve(
        lambda x: (x[0] - 2) ** 2 + (x[1] - 1) ** 2,
        [(-3, 4)] * 2,
        constraints=lambda x: [x[0] ** 2 - x[1], x[0] + x[1] - 2],
        evaluations=80,
    )
    assert result.feasible and result.cost == pytest.approx(1, abs=1e-7)


def test_it_sees_through_noise():
    rng = np.random.default_rng(1)
    result = tuner.solve(
        lambda x: bowl(x) + rng.normal(), [(-3, 4)] * 3, noisy=True, evaluations=1500
    )
    assert bowl(np.array(result.solution)) < 0.3


def test_a_mixed_space():
    def cost(p):
        return "bca".index(p["kind"]) + abs(p["count"] - 7) + math.log(p["rate"] / 0.003) ** 2

    space = {
        "kind": {"choices": ["a", "b", "c"]},
        "count": {"type": "int", "low": 0, "high": 30},
        "rate": {"low": 1e-5, "high": 1, "log": True},
    }
    assert tuner.solve(cost, space=space, evaluations=150).cost < 1e-6


def test_lanes_that_only_revisit_known_points_lose_their_turns():
    space = {name: {"type": "int", "low": 1, "high": 30} for name in "abc"}
    result = tuner.solve(lambda p: bowl(np.array([*p.values()]) - 7), space=space, evaluations=1000)
    assert result.spent.evaluations == 1000 and result.spent.attempts < 150


def test_a_single_attempt_is_a_whole_search():
    assert tuner.solve(bowl, [(-1, 2)] * 5, attempts=1).cost < 1e-10
