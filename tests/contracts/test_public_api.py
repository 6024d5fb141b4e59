"""What type checkers see of the package, and that keywords and keys agree."""

import inspect
import re
from pathlib import Path

import pytest
from mypy import api

import tuner
from tuner.app.config.catalog import Catalog
from tuner.app.config.instantiate import resolve
from tuner.core.trees import CONF, leaves, read_yaml
from tuner.goals.solve.spec import RunSpec, SolveSpec
from tuner.goals.tune.spec import TuneSpec
from tuner.runtime.fingerprint import class_name

ROOT = Path(__file__).parents[2]
SCRIPT = """
from typing import assert_type

import tuner

solved = tuner.solve(lambda x: x[0], [(0, 1)], evaluations=5)
tuned = tuner.tune(lambda params: params["x"], {"x": [1, 2]}, runs=5)
assert_type(solved.cost, float)
assert_type(solved.spent.evaluations, int)
assert_type(tuned.validation.mean, float | None)
assert_type(tuned.gain.significant, bool)
assert_type(tuner.AskTell({}).result(), tuner.TuneResult)
print(tuned.params.x, tuned.params["x"], tuned["gain"], tuned.history[0]["cost"], tuned.to_dict())
tuner.slove(1)  # wrong
tuner.solve(len, evalutions=5)  # wrong
tuner.tune(len, {}, runs="many")  # wrong
print(solved.cots)  # wrong
print(tuned.validation.maen)  # wrong
print(tuned.solution)  # wrong
"""


def test_mypy_finds_a_users_mistakes_and_nothing_else(monkeypatch):
    monkeypatch.setenv(
        "MYPYPATH", ":".join(str(ROOT / f) for f in ("", "metaheuristics", "storage"))
    )
    Path("script.py").write_text(SCRIPT)
    options = "--follow-imports=silent", "--no-site-packages", "--ignore-missing-imports"
    report = api.run(["script.py", *options])[0]
    found = {int(number) for number in re.findall(r"script.py:(\d+): error", report)}
    lines = enumerate(SCRIPT.split("\n"), 1)
    assert found == {number for number, line in lines if line.endswith("wrong")}, report


def test_type_checkers_and_python_see_the_same_names():
    checked = inspect.getsource(tuner).partition("if TYPE_CHECKING:")[2].partition("else:")[0]
    namespace = {}
    exec(inspect.cleandoc(checked), namespace)
    del namespace["__builtins__"]
    assert namespace == {name: getattr(tuner, name) for name in tuner.__all__}


@pytest.mark.parametrize(
    ("command", "kind"), [("solve", SolveSpec), ("tune", TuneSpec), ("run", RunSpec)]
)
def test_a_spec_has_the_keys_and_the_defaults_that_the_help_shows(command, kind):
    tree = Catalog().load("command", command)
    groups = (
        "about",
        "_target_",
        "output",
        "problem",
        "heuristic",
        "strategy",
        "sampler",
        "pruner",
    )
    keys = {key: value for key, value in leaves(tree) if key.split(".")[0] not in groups}
    assert {key.name for _, key in kind._declared().values()} == keys.keys()
    # None stands for these, so that an irace scenario's own can be told from the user's.
    unset = {"seed": 0, "workers": 1, "lease_seconds": 30, "storage.patience": 120}
    assert kind().overridden(tree).given().keys() - {"program.exit_codes"} == unset.keys()


def test_classes_that_share_a_name_in_fingerprints_are_the_same():
    targets = {
        value
        for group in ("strategy", "sampler", "pruner")
        for path in CONF.glob(f"{group}/**/*.yaml")
        for key, value in leaves(read_yaml(path))
        if key.endswith("_target_") and value
    }
    classes = {resolve(target, ""): class_name(target) for target in targets}
    assert len(set(classes.values())) == len(classes) > 30
