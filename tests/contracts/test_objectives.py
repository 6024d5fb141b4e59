"""Awkward objectives, under the default strategy and under every heuristic for boxes."""

import numpy as np
import pytest

import tuner
from tuner.app.config.catalog import Catalog

SUITS = {n: Catalog().load("heuristic", n)[n]["suits"] for n in Catalog().names("heuristic")}
BOX = [(-5, 5), (-5, 5)]


def suiting(trait):
    return [None, *(name for name, suits in SUITS.items() if trait in suits)]


class Recorded:
    def __init__(self, function):
        self.function, self.points, self.values = function, [], []

    def __call__(self, x):
        self.points.append(x.copy())
        self.values.append(self.function(x))
        return self.values[-1]


@pytest.fixture(params=suiting("box"), ids=lambda name: name or "default")
def solve(request):
    def call(objective, bounds=BOX, evaluations=60, **more):
        return tuner.solve(
            objective, bounds, evaluations=evaluations, heuristic=request.param, **more
        )

    return call


@pytest.mark.parametrize("fault", [lambda: np.nan, lambda: -np.inf, lambda: 1 / 0])
def test_failures_on_half_the_box_are_counted_and_survived(solve, fault):
    objective = Recorded(lambda x: fault() if x[0] >= 0 else (x[0] + 1) ** 2 + x[1] ** 2)
    result = solve(objective, start=[4, 4])
    assert result.cost == min(filter(np.isfinite, objective.values))
    assert result.failed_evaluations == sum(x[0] >= 0 for x in objective.points) > 0


def test_an_objective_that_always_raises_stops_soon_with_its_traceback(solve):
    objective = Recorded(lambda x: {}["absent"])
    with pytest.raises(tuner.NothingSucceededError, match=r"(?s)test_objectives.py.*'absent'"):
        solve(objective, evaluations=100_000)
    assert len(objective.points) <= 100


def test_a_constant(solve):
    assert solve(lambda x: 3.5, evaluations=200).cost == 3.5


@pytest.mark.parametrize("budget", [1, 2, 20, 59, 101])
def test_calls_never_exceed_the_budget(solve, budget):
    objective = Recorded(lambda x: x @ x)
    result = solve(objective, evaluations=budget)
    assert len(objective.points) == result.spent.evaluations == budget
    assert result.cost == min(objective.values)


def test_a_large_budget_is_exact_too():
    objective = Recorded(lambda x: np.sum(x * x - 10 * np.cos(6 * x)))
    assert tuner.solve(objective, BOX, evaluations=10_001).spent.evaluations == 10_001
    assert len(objective.points) == 10_001


def test_extreme_scales_and_a_fixed_axis(solve):
    low, high = np.array([1, -5e8, 7]), np.array([1 + 1e-9, 5e8, 7])
    objective = Recorded(lambda x: 1e-18 * (x @ x))
    result = solve(objective, np.column_stack([low, high]))
    assert result.cost == min(objective.values) == objective.function(result.solution)
    assert np.all(low <= objective.points) and np.all(objective.points <= high)


def test_an_objective_that_spoils_its_argument_and_returns_an_array(solve):
    def spoiler(x):
        x -= 1
        return np.array([x @ x])

    result = solve(spoiler)
    assert type(result.cost) is float and result.cost == spoiler(result.solution.copy())[0]


def test_a_small_space_is_evaluated_once(solve):
    objective = Recorded(lambda p: p["size"] - (p["kind"] == "b"))
    space = {"kind": ["a", "b"], "size": {"type": "int", "low": 1, "high": 3}}
    result = solve(objective, None, 100, space=space)
    assert len(objective.points) == len({tuple(p.values()) for p in objective.points}) == 6
    assert result.solution == {"kind": "b", "size": 1} and "all 6 points" in result.stopped


def test_a_feasible_solution_beats_cheaper_infeasible_ones(solve):
    objective = Recorded(lambda x: x @ x)
    result = solve(objective, constraints=lambda x: 1 - x[0], start=[0, 0])
    assert result.feasible
    assert result.cost == min(x @ x for x in objective.points if x[0] >= 1)


@pytest.mark.parametrize(
    ("kind", "size", "count", "heuristic"),
    [
        (kind, size, count, heuristic)
        for kind, size, count in (
            ("bits", 1, 2),
            ("bits", 5, 32),
            ("permutation", 1, 1),
            ("permutation", 4, 24),
        )
        for heuristic in suiting(kind)
    ],
)
def test_small_discrete_spaces_are_evaluated_once(kind, size, count, heuristic):
    objective = Recorded(lambda x: np.sin(np.arange(1, size + 1)) @ x)
    result = tuner.solve(objective, **{kind: size}, evaluations=100, heuristic=heuristic)
    assert len(objective.points) == len({tuple(x) for x in objective.points}) == count
    assert result.cost == min(objective.values) and result.spent.evaluations == count
