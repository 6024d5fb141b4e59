"""A user's problem object, and a user's heuristic or selector beside it."""

from pathlib import Path

import pytest

import tuner

PROBLEM = (
    """
import numpy as np
import tuner

EXTRAS = """
    + repr(
        "costs size start noisy constrained parallel width snap stand_in fingerprint maximize "
        "optimum info symmetric evaluators weights capacity coordinates walk details"
    )
    + """


class Own:
    name, traits = "own", frozenset({TRAIT})

    def __init__(self, extra):
        self.domain = DOMAIN
        for name in EXTRAS.split() if extra else ():
            setattr(self, name, {"array": np.arange(4.0), "call": print, "text": "yes"}[extra])

    def __len__(self):
        return 0

    def cost(self, x):
        values = np.array(list(x.values()) if isinstance(x, dict) else x, float)
        return float(np.sum((values - np.arange(len(values)) % 2) ** 2))


class Declared(Own):
    def __init__(self):
        super().__init__(None)
        self.batches = []
        self.info = tuner.ProblemInfo(start=np.array([0.0, 1, 0]), costs=self.all, optimum=-1)

    def all(self, batch):
        open("batches", "a").write(f"{len(batch)} ")
        return map(self.cost, batch)
"""
)
DOMAINS = {
    "box": "tuner.Box(np.full(3, -2.0), np.full(3, 3.0))",
    "permutation": "tuner.Permutation(6)",
    "bits": "tuner.Bits(9)",
    "mixed": "tuner.Space.parse({'a': {'low': 0.0, 'high': 1.0}, 'b': [0, 1, 2]})",
}


def write(group, name, text, trait="box"):
    Path("own.py").write_text(
        PROBLEM.replace("TRAIT", repr(trait)).replace("DOMAIN", DOMAINS[trait])
    )
    Path(group).mkdir(exist_ok=True)
    Path(group, f"{name}.yaml").write_text(text)


def launch(command, *keys):
    return tuner.launch(command, ["--config-dir", ".", *keys])


@pytest.mark.parametrize("extra", ["array", "call", "text"])
@pytest.mark.parametrize("trait", DOMAINS)
def test_extra_attributes_change_nothing(trait, extra):
    write("problem", "own", "_target_: own.py:Own\nextra: null", trait)
    keys = "problem=own", "budget.evaluations=120"
    plain, rich = launch("solve", *keys), launch("solve", *keys, f"problem.extra={extra}")
    assert [row["cost"] for row in rich.history] == [row["cost"] for row in plain.history]
    assert (rich.cost, rich.failed_attempts, rich.rpd) == (plain.cost, 0, None)
    keys = (
        "problem=own",
        f"problem.extra={extra}",
        "heuristic=random_search",
        "attempt.evaluations=9",
    )
    assert len(launch("run", *keys).scores) == 10


def test_a_problem_opts_in_through_info():
    write("problem", "own", "_target_: own.py:Declared")
    result = launch("solve", "problem=own", "heuristic=de", "budget.evaluations=200")
    assert result.history[0]["solution"].tolist() == [0, 1, 0] and result.cost == 0
    assert max(map(int, Path("batches").read_text().split())) > 1


FRAGILE = """
from dataclasses import dataclass
import tuner


@dataclass(frozen=True)
class Fragile:
    x: float = 0.5
    length: int = 3
    check: bool = True

    def start(self, problem, initial, rng):
        return tuner.SearchRun(problem, self.search(problem, rng))

    def search(self, problem, rng):
        Fragile.runs = getattr(Fragile, "runs", 0) + 1
        if Fragile.runs > 1:
            raise KeyError("no such table")
        yield [problem.domain.sample(rng)]
"""


def test_a_study_in_which_nearly_all_attempts_fail_says_so(simho):
    Path("fragile.py").write_text(FRAGILE)
    text = (
        "fragile: {_target_: fragile.py:Fragile, suits: [box], space: {x: {low: 0.0, high: 1.0}}}"
    )
    write("heuristic", "fragile", text)
    keys = "problem=bbob", "heuristic=fragile", "sampler=random", "budget.attempts=30"
    said = "Nearly all attempts failed: 29 of 30, .* The first cause: KeyError: 'no such table'"
    with pytest.warns(RuntimeWarning, match=said):
        result = launch("solve", *keys)
    assert "no such table" in result.first_failure and "Nearly all" in result.notes[0]
    assert simho("solve", "--config-dir", ".", *keys).stdout.startswith("Nearly all attempts")
    assert simho("show").stdout.startswith("Nearly all attempts")


def test_so_does_one_in_which_nearly_all_evaluations_or_configurations_fail():
    with pytest.warns(RuntimeWarning, match="Nearly all evaluations.*ZeroDivisionError"):
        tuner.solve(lambda x: 1 / int(x[0] == 0.5), [(0, 1)], evaluations=60)
    with pytest.warns(RuntimeWarning, match="Nearly all attempts.*ZeroDivisionError"):
        tuner.tune(lambda p: 1 / (p["x"] == 0.5), {"x": {"low": 0.0, "high": 1.0}}, runs=60)


SELECTOR = """
from tuner.core.draft import Draft


class Short:
    def __call__(self, draft, history, rng):
        return draft.fill(Draft(stop=10))
"""


def test_a_study_follows_its_selectors_source_and_not_its_place():
    def study(file):
        return launch(
            "solve",
            "problem=bbob",
            "budget.attempts=2",
            f"strategy.selectors.a._target_={file}:Short",
        ).study

    Path("here.py").write_text(SELECTOR)
    Path("there.py").write_text(SELECTOR)
    Path("other.py").write_text(SELECTOR.replace("10", "20"))
    assert study("here.py") == study("there.py") != study("other.py")
