"""What a user's function returns is read as it was meant."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tuner
from simho_metaheuristics.problems.blackbox.function import function_problem

MASKED = [np.ma.masked, np.ma.array([0.0], mask=True), {"cost": np.ma.masked}]
TRUTHS = st.booleans().flatmap(lambda b: st.sampled_from([b, np.bool_(b), np.array([b]), [b]]))


@given(st.lists(TRUTHS | st.sampled_from([-1, 0, 0.0, 1, 1.0, 2.5]), min_size=1, max_size=4))
def test_true_means_that_a_constraint_holds_wherever_it_stands(values):
    holds = [bool(np.all(v)) if np.asarray(v).dtype == bool else v <= 0 for v in values]
    for objective, constraints in (
        (lambda x: 1, lambda x: values),
        (lambda x: 1, [lambda x, value=value: value for value in values]),
        (lambda x: (1, *values), len(values)),
        (lambda x: {"cost": (1, values)}, len(values)),
    ):
        cost = function_problem(objective, [(0, 1)], constraints=constraints).cost(np.zeros(1))
        assert cost.objective == 1 and [value <= 0 for value in cost.constraints] == holds


def test_a_truth_value_beside_a_number_bounds_the_solution():
    rules = lambda x: [x[0] >= 1, x[1] - 3]  # noqa: E731
    result = tuner.solve(np.sum, [(0, 5)] * 2, constraints=rules, heuristic="de", evaluations=500)
    assert result.feasible and 1 <= result.solution[0] < 1.5


@pytest.mark.parametrize("masked", MASKED)
def test_a_masked_cost_is_a_failure(masked):
    space = {"x": {"type": "float", "low": 0, "high": 1, "default": 0.9}}
    tuned = tuner.tune(lambda p: masked if p["x"] < 0.5 else p["x"], space, 30, sampler="random")
    solved = tuner.solve(lambda x: masked if x[0] < 0.5 else x[0], [(0, 1)], evaluations=30)
    assert tuned.params.x >= 0.5 and "masked" in tuned.first_failure
    assert solved.cost >= 0.5 and "masked" in solved.first_failure


def test_a_masked_metric_has_no_value():
    answer = {"cost": 1, "one": np.ma.masked, "two": np.ma.array([1, 2], mask=[0, 1])}
    metrics = tuner.solve(lambda x: answer, [(0, 1)], evaluations=1).metrics
    assert dict(metrics) == {"one": None, "two": [1, None]}
