import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from simho_metaheuristics.core.errors import InputError
from simho_metaheuristics.core.expressions import Expression
from simho_metaheuristics.core.space import Space

SPACE = Space.parse(
    {
        "algorithm": {"type": "choice", "choices": ["sa", "tabu"]},
        "cooling": {"low": 1e-4, "high": 0.1, "log": True, "when": "algorithm == 'sa'"},
        "k": {"type": "int", "low": 1, "high": "min(n, 10)", "when": "algorithm == 'tabu'"},
        "n": {"type": "int", "low": 1, "high": 49},
    },
    ["algorithm == 'tabu' and k == 2"],
)


@given(st.integers(0, 10**6))
def test_samples_obey_conditions_bounds_and_rules(seed):
    params = SPACE.sample(np.random.default_rng(seed))
    if params["algorithm"] == "sa":
        assert "k" not in params and 1e-4 <= params["cooling"] <= 0.1
    else:
        assert "cooling" not in params and 1 <= params["k"] <= min(params["n"], 10)
        assert params["k"] != 2
    assert SPACE.from_unit(SPACE.to_unit(params)) == pytest.approx(params)


def test_the_default_is_the_middle_or_the_first_choice():
    assert SPACE.default == {"algorithm": "sa", "cooling": pytest.approx(10**-2.5), "n": 25}


def test_a_space_that_forbids_everything_is_refused():
    with pytest.raises(InputError, match="forbidden"):
        Space.parse({"a": [0, 1]}, ["a >= 0"])


@pytest.mark.parametrize("text", ["__import__('os')", "a.b()", "[x for x in a]", "lambda: 1"])
def test_expressions_cannot_run_code(text):
    with pytest.raises(InputError):
        Expression(text)
