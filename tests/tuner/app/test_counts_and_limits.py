"""Numbers of any type, and sizes at and beyond the limits."""

import itertools
import multiprocessing
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tuner
from simho_metaheuristics.core.parameters import Parameter

UNIT = {"x": {"low": 0, "high": 1}}


def first(params):
    return float(params["x"])


@pytest.mark.parametrize("count", [np.int64, np.uint8, np.array, np.float64, Fraction])
def test_counts_of_other_types_mean_the_same(count):
    def solve(n):
        settings = {"heuristic.de.params.population": n(6)}
        options = {"heuristic": "de", "settings": settings, "storage": "sqlite:///simho.db"}
        options |= {"evaluations": n(60), "seed": n(3), "workers": n(1)}
        return tuner.solve(sum, [(n(0), n(1))], **options)

    def tune(n):
        space = {"x": {"low": n(0), "high": n(2), "digits": np.int8(2)}}
        space |= {"k": {"type": "int", "low": n(1), "high": n(4), "default": n(2)}}
        options = {"strategy": "optuna", "sampler": "random", "repeats": n(2)}
        return tuner.tune(first, space, n(14), validation_runs=n(4), seed=n(1), **options)

    def flip(n):
        return tuner.solve(sum, bits=np.int8(9), evaluations=n(20), heuristic="random_search")

    assert solve(count).cost == solve(int).cost
    assert tune(count).params == tune(int).params
    assert flip(count).cost == flip(int).cost


def test_the_count_of_constraints_may_be_numpys():
    result = tuner.solve(
        lambda x: (x[0], 0.5 - x[0]), [(0, 1)], evaluations=99, constraints=np.int8(1)
    )
    assert result.feasible and result.cost == pytest.approx(0.5, abs=0.05)


def test_exit_codes_may_be_an_array():
    settings = {"program.exit_codes": np.array([0, 3])}
    assert not tuner.tune("sh -c 'echo {x}; exit 3'", UNIT, 3, settings=settings).failures


def best_of_two_workers(_):
    return tuner.tune(first, UNIT, 10, workers=2).spent.runs


def test_workers_start_inside_a_pool():
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.map(best_of_two_workers, [0]) == [10]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"runs": (10,)}, r"budget.runs=.*expected a whole number"),
        ({"runs": np.float32(2.5)}, r"budget.runs=2.5"),
        ({"runs": 10**30}, r"budget.runs=.*below 10\^15"),
        ({"instances": range(10**10)}, "instances: more than the limit of 1,000,000"),
        ({"instances": [1], "test_instances": itertools.count()}, "test_instances: more than"),
        ({"space": {f"p{n}": [0, 1] for n in range(10_001)}}, "10,001 parameters; the limit is"),
        ({"space": {"x": {"type": "int", "low": 0, "high": 10**30}}}, r"space.x.high=.*9.2e\+18"),
        ({"space": {"x": {"low": 0, "high": 10**400}}}, "space.x.high=.*finite"),
        ({"space": {"x": {"low": -1e308, "high": 1e308}}}, "space.x.low="),
        ({"space": {"x": {"choices": range(10**30)}}}, "space.x.choices=.*at most 100,000"),
        ({"space": {"x": {"low": 1e-6, "high": 1e-5, "digits": 2}}}, "space.x.digits=2"),
        ({"space": {"x": {"low": 1e-6, "high": 1, "log": True, "digits": 2}}}, "space.x.digits"),
    ],
)
def test_what_is_past_a_limit_is_refused_by_name(options, message):
    with pytest.raises(tuner.InputError, match=message):
        tuner.tune(first, **{"space": UNIT, "runs": 10} | options)


@pytest.mark.parametrize(
    ("kind", "high"), [("int", 2**63 - 1), ("float", 10**30), ("float", 1e300)]
)
def test_the_largest_bounds_work(kind, high):
    space = {"x": {"type": kind, "low": 0, "high": high}}
    options = {"deterministic": True, "storage": "sqlite:///simho.db"}
    result = tuner.tune(lambda params: params["x"] / high, space, 20, **options)
    assert 0 <= result.params.x < high / 4 and not result.failures


@given(st.floats(-2, 2), st.floats(1e-7, 3), st.integers(0, 6))
def test_a_rounded_parameter_is_refused_or_varies(low, width, digits):
    try:
        parameter = Parameter("float", low, low + width, digits=digits)
    except tuner.InputError:
        assert width < 2.001 * 10**-digits
    else:
        values = {parameter.from_unit(unit, {}) for unit in np.linspace(0, 1, 50)}
        assert sum(value == round(value, digits) for value in values) >= 2
