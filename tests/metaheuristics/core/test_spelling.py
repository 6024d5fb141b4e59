from pathlib import Path

import pytest

import tuner


@pytest.mark.parametrize(
    ("choices", "rule", "meant"),
    [
        (["air", "water"], "cooler == 'Air'", "'air'"),
        (["air", "water"], "'watre' == cooler and cooler != 'water'", "'water'"),
        (["air", "water"], "cooler in ['air', 'waterr']", "'water'"),
        ([True, False], "cooler == 'true'", "True"),
    ],
)
def test_a_rule_that_misspells_a_choice_is_refused(choices, rule, meant):
    with pytest.raises(tuner.InputError, match=f"the nearest is {meant}"):
        tuner.solve(len, space={"cooler": choices}, forbidden=[rule])
    space = {"cooler": choices, "flow": {"low": 0, "high": 1, "when": rule}}
    with pytest.raises(tuner.InputError, match=f"the nearest is {meant}"):
        tuner.tune(lambda params: 0, space)
    Path("space.yaml").write_text(str(space))
    with pytest.raises(tuner.InputError, match=f"the nearest is {meant}"):
        tuner.read_space("space.yaml")


@pytest.mark.parametrize(
    ("choices", "gone"), [(["sa", "ils"], "tabu"), (["adam"], "adamw"), (["net1", "net2"], "net3")]
)
def test_a_rule_may_name_a_choice_that_was_taken_out(choices, gone):
    space = {"kind": choices, "x": {"low": 0, "high": 1}}
    rules = [f"kind == '{gone}'"]
    result = tuner.solve(lambda p: p["x"], space=space, forbidden=rules, evaluations=5)
    assert result.solution["kind"] in choices


def test_rules_that_name_two_related_choices_survive_the_loss_of_one():
    rate = {"low": 0, "high": 1, "when": "kind in ['adam', 'adamw']"}
    result = tuner.solve(len, space={"kind": ["adam", "sgd"], "rate": rate}, evaluations=20)
    assert result.solution == {"kind": "sgd"}
