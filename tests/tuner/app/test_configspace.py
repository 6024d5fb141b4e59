import json
import operator
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

import tuner
from simho_metaheuristics.adapters.configspace import parse_configspace
from simho_metaheuristics.core.errors import InputError
from tuner.goals.tune.inputs import read_space

LEVELS = ["low", "mid", "high"]
PARAMETERS = [
    {"type": "categorical", "name": "kernel", "choices": ["rbf", "1e-5", "no"], "weights": None},
    {"type": "ordinal", "name": "level", "sequence": LEVELS, "default_value": "mid"},
    {"type": "uniform_int", "name": "net:depth", "lower": 1, "upper": 4, "default_value": 2},
    {"type": "uniform_int", "name": "width", "lower": 1, "upper": 4, "default": 3},
    {"type": "normal_float", "name": "rate", "lower": 1e-5, "upper": 1, "log": True, "mu": 0.1},
    {"type": "constant", "name": "loss", "value": True},
]
TREE = {
    "hyperparameters": PARAMETERS,
    "conditions": [{"type": "IN", "child": "rate", "parent": "kernel", "values": ("rbf", "1e-5")}],
    "forbiddens": [{"type": "RELATION_GT", "left": "net:depth", "right": "width"}],
    "format_version": 0.4,
}


class ConfigurationSpace:
    def to_serialized_dict(self):
        return TREE


@pytest.mark.parametrize("form", ["configspace.json", "space.yaml", "object", "mapping"])
def test_a_space_of_smac3s_is_tuned_within_its_rules(form):
    Path("configspace.json").write_text(json.dumps(TREE, indent="\t"))
    Path("space.yaml").write_text(yaml.dump(TREE))
    space, seen = {"object": ConfigurationSpace(), "mapping": TREE}.get(form, form), []
    tuner.tune(lambda params: seen.append(params) or len(params), space=space, runs=40)
    assert [seen[0][name] for name in ("level", "net:depth", "width")] == ["mid", 2, 3]
    assert {params["kernel"] for params in seen} == {"rbf", "1e-5", "no"}
    for params in seen:
        assert ("rate" in params) == (params["kernel"] != "no") and params["loss"] is True
        assert params["net:depth"] <= params["width"]


def test_our_own_space_may_have_a_parameter_named_hyperparameters():
    Path("space.yaml").write_text("hyperparameters: [few, no]\n")
    assert read_space("space.yaml").parameters["hyperparameters"].choices == ("few", "no")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("space: {x: [1, 2]}\nforbiden: ['x == 1']", "nearest is 'forbidden'"),
        ("x: [1, 2]\nforbidden: ['x == 1']", "under the key `space`"),
        ("space: {low: 1, high: 9}\ntime: [1, 2]", "beside `space` 'time'"),
        ("space: {x: [1, 2]}\ninitial: [{x: 2}]", "move it to initial="),
        (yaml.dump(TREE | {"initial": {"width": 4}}), "move it to initial="),
    ],
)
def test_no_key_of_our_own_space_file_is_passed_over(text, message):
    Path("space.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        read_space("space.yaml")


@pytest.mark.parametrize(
    ("kind", "default", "bounds"),
    [("float", 2, (0.2231, 4.4817)), ("float", 0.01, (0.01, 4.4817)), ("int", 2, (1, 4))],
)
def test_an_old_log_normal_spans_its_samples_and_its_default(kind, default, bounds):
    entry = {"name": "x", "type": f"normal_{kind}", "log": True, "mu": 0, "sigma": 0.5}
    space = parse_configspace({"hyperparameters": [entry | {"default": default}]})
    x = space.parameters["x"]
    assert (x.low, x.high) == pytest.approx(bounds, rel=1e-3)
    assert x.log and space.default == {"x": default}
    with pytest.raises(InputError, match="of the logarithm"):
        parse_configspace({"hyperparameters": [entry | {"mu": 5000}]})


def test_parameters_that_are_listed_by_name_are_told_what_configspace_wants():
    Path("space.yaml").write_text("hyperparameters: {n: {type: uniform_int, lower: 1, upper: 3}}")
    with pytest.raises(InputError, match="a `name` in each entry"):
        read_space("space.yaml")


def test_a_study_file_serves_as_a_space_file():
    Path("study.yaml").write_text("space: {x: [1, 2]}\nseed: 3\nstorage: {url: memory}\n")
    assert list(read_space("study.yaml").parameters) == ["x"]


TESTS = {"EQ": operator.eq, "NEQ": operator.ne, "LT": operator.lt, "GT": operator.gt}
CONDITIONS = st.recursive(
    st.builds(
        lambda kind, pair: {"type": kind, "child": "rate", "parent": pair[0], "value": pair[1]},
        st.sampled_from(list(TESTS)),
        st.sampled_from([*(("level", level) for level in LEVELS), ("width", 2), ("width", 3)]),
    ),
    lambda parts: st.builds(
        lambda kind, listed: {"type": kind, "child": "rate", "conditions": listed},
        st.sampled_from(["AND", "OR"]),
        st.lists(parts, min_size=2, max_size=3),
    ),
    max_leaves=6,
)


def holds(condition, params):
    if "conditions" in condition:
        combine = all if condition["type"] == "AND" else any
        return combine(holds(part, params) for part in condition["conditions"])
    if condition["parent"] not in params:
        return condition["type"] == "NEQ"
    order = LEVELS.index if condition["parent"] == "level" else int
    return TESTS[condition["type"]](order(params[condition["parent"]]), order(condition["value"]))


@given(condition=CONDITIONS)
def test_nested_conditions_decide_what_is_active(condition):
    sometimes = {"type": "EQ", "child": "width", "parent": "kernel", "value": "rbf"}
    space = parse_configspace({"hyperparameters": PARAMETERS, "conditions": [condition, sometimes]})
    rng = np.random.default_rng(0)
    for params in (space.sample(rng) for _ in range(20)):
        assert ("rate" in params) == holds(condition, params)


@pytest.mark.parametrize(
    ("clause", "forbids"),
    [
        ({"type": "CLAUSE_GE", "name": "level", "value": "mid"}, lambda p: p["level"] != "low"),
        ({"type": "IN", "name": "width", "values": [1, 4]}, lambda p: p["width"] in (1, 4)),
        (
            {"type": "RELATION", "lambda": "LESS", "left": "width", "right": "net:depth"},
            lambda p: p["width"] < p["net:depth"],
        ),
        (
            {
                "type": "AND",
                "clauses": [
                    {"type": "EQUALS", "name": "kernel", "value": "no"},
                    {"type": "CLAUSE_LT", "name": "width", "value": 3},
                ],
            },
            lambda p: p["kernel"] == "no" and p["width"] < 3,
        ),
    ],
)
def test_forbidden_clauses(clause, forbids):
    tree = {"hyperparameters": PARAMETERS[:4]}
    ruled = parse_configspace(tree | {"forbiddens": [clause]})
    for params in parse_configspace(tree).configurations():
        assert ruled.allows(params) != forbids(params)


@pytest.mark.parametrize(("kind", "active"), [("EQ", [None]), ("NEQ", [3, "inactive"])])
def test_null_is_a_choice_and_not_an_inactive_parent(kind, active):
    depth = {"type": "categorical", "name": "depth", "choices": [3, None], "default_value": None}
    conditions = [
        {"type": "EQ", "child": "depth", "parent": "kernel", "value": "rbf"},
        {"type": kind, "child": "loss", "parent": "depth", "value": None},
    ]
    tree = {"hyperparameters": [PARAMETERS[0], depth, PARAMETERS[-1]], "conditions": conditions}
    space = parse_configspace(tree)
    assert space.default["depth"] is None
    assert {p.get("depth", "inactive") for p in space.configurations() if "loss" in p} == {*active}


def test_steps_and_unbounded_normals_of_older_versions():
    stepped = {"type": "uniform_float", "name": "a", "lower": 0.1, "upper": 0.4, "q": 0.1}
    normal = {"type": "normal_int", "name": "b", "mu": 10, "sigma": 2, "default": 10}
    condition = {"type": "GT", "child": "b", "parent": "a", "value": 0.25}
    space = parse_configspace({"hyperparameters": [stepped, normal], "conditions": [condition]})
    assert space.parameters["a"].choices == (0.1, 0.2, 0.3, 0.4)
    assert space.parameters["b"].bounds({}) == (4, 16)
    assert {params["a"] for params in space.configurations() if "b" in params} == {0.3, 0.4}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"hyperparameters": [{"type": "gamma", "name": "a"}]}, "a.type='gamma'"),
        ({"hyperparameters": [{"type": "uniform_int", "name": "a"}]}, "a.lower=None"),
        ({"hyperparameters": PARAMETERS * 2}, "each parameter once"),
        ({"forbiddens": [{"type": "EQUALS", "name": "kernel", "value": "x"}]}, "one of"),
        ({"forbiddens": [{"type": "XOR", "name": "kernel"}]}, "unknown type of rule"),
        (
            {"conditions": [{"type": "EQ", "child": "rate", "parent": "kernl"}]},
            "nearest is 'kernel'",
        ),
        ({"conditions": [json.loads("[" * 40 + "]" * 40)]}, "nested deeper"),
    ],
)
def test_a_bad_file_is_refused_by_its_cause(change, message):
    Path("space.json").write_text(json.dumps(TREE | change))
    with pytest.raises(InputError, match=f"space.json: .*{message}"):
        read_space("space.json")


def test_a_last_comma_and_a_rounded_default_are_read():
    rate = '"name": "a,]", "type": "uniform_float", "lower": 0.10000000000000009, "upper": 1'
    Path("space.json").write_text(f'{{"hyperparameters": [{{{rate}, "default": 0.1}},\n]}}')
    assert read_space("space.json").default == {"a,]": 0.10000000000000009}


def test_nothing_in_a_yaml_file_is_run():
    Path("space.yaml").write_text("hyperparameters: !!python/object/apply:os.mkdir [ran]\n")
    with pytest.raises(InputError, match="constructor"):
        read_space("space.yaml")
    assert not Path("ran").exists()


@given(data=st.data())
def test_a_damaged_space_loads_or_is_refused(data):
    tree = json.loads(json.dumps(TREE))
    entries = [tree, *tree["hyperparameters"], *tree["conditions"], *tree["forbiddens"]]
    entry = data.draw(st.sampled_from(entries))
    junk = [None, True, -1, 1e300, 10**400, "", "x", "AND", [], [[]], [None], {}, [{}]]
    entry[data.draw(st.sampled_from([*entry, "q", "default"]))] = data.draw(st.sampled_from(junk))
    with suppress(InputError):
        space = parse_configspace(tree)
        assert space.allows(space.default)
