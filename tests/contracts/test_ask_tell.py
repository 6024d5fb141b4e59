"""`AskTell` asks for exactly the runs that `tune` makes, under every option in conf/."""

import numpy as np
import pytest

import tuner
from tuner.app.config.catalog import Catalog

CATALOG = Catalog()
STRATEGIES = sorted(
    {*CATALOG.names("strategy/tune")}
    | {n for n in CATALOG.names("strategy") if "tune" in CATALOG.load("strategy", n)["goals"]}
)
OPTIONS = [
    *({"strategy": name} for name in STRATEGIES),
    *({"pruner": name, "runs": 160} for name in CATALOG.names("pruner")),
    *({"sampler": name, "runs": 60} for name in CATALOG.names("sampler")),
    *({"strategy": name, "cutoff": 6} for name in ("auto", "irace", "hyperband")),
    {"deterministic": True, "ablation_runs": 9, "maximize": True},
]
SPACE = {"x": {"low": 0.0, "high": 1.0}, "kind": ["a", "b"], "n": {"low": 1, "high": 9}}


def cost(params, instance, seed, cutoff):
    if params["x"] > 0.9:
        return np.nan
    mean = 1 + 4 * (params["x"] - 0.2) ** 2 + (params["kind"] == "a") + params["n"] / 9
    return min(instance * mean + np.random.default_rng(seed).random() / 4, cutoff)


def both(**options):
    options = {"runs": 100, "instances": [1, 1.5, 2], "seed": 5} | options
    made, asked = [], []

    def target(params, instance, seed, cutoff):
        made.append((dict(params), instance, seed, cutoff))
        return cost(*made[-1])

    tuned, study = tuner.tune(target, SPACE, **options), tuner.AskTell(SPACE, **options)
    for question in study:
        asked.append((question.params, question.instance, question.seed, question.cutoff))
        study.tell(question, cost(*asked[-1]))
    assert study.done and asked == made
    return tuned, study.result()


@pytest.mark.parametrize("options", OPTIONS, ids=str)
def test_it_asks_what_tune_runs(options):
    tuned, told = both(**options)
    assert told.history == tuned.history and len(told.history) == told.spent.runs > 20
    for field in ("params", "validation", "gain", "ablation", "stopped", "capped", "timeouts"):
        assert told[field] == tuned[field]


def test_the_options_are_found():
    assert {"auto", "irace", "frace", "optuna", "hyperband", "bohb"} <= set(STRATEGIES)


@pytest.mark.parametrize("options", [{"strategy": "hyperband"}, {"pruner": "median"}], ids=str)
def test_configurations_get_unequal_numbers_of_runs(options):
    history = both(runs=200, **options)[1].history
    searched = [row["params.x"] for row in history if row["stage"] == "search"]
    counts = [searched.count(x) for x in list(dict.fromkeys(searched))[:-1] if x <= 0.9]
    assert max(counts) > 2 * min(counts)


def test_it_ends_when_nothing_works():
    study = tuner.AskTell(SPACE, runs=100)
    told = [study.tell(question, None) for question in study]
    assert study.done and len(told) == 5
    with pytest.raises(tuner.NothingSucceededError):
        study.result()
