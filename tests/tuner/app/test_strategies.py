"""Choosing, changing and combining strategies."""

import runpy
from pathlib import Path

import pytest

import tuner
from simho_metaheuristics.core.errors import InputError
from tuner.app.build.strategies import load_strategy
from tuner.app.commands.solve import prepare
from tuner.app.config.invocation import Invocation
from tuner.app.config.keys import Config
from tuner.selectors import controllers

ROOT = Path(__file__).parents[3]
GBNM, STOP = "${strategy:gbnm.selectors.start}", "${strategy:er_ucb.selectors.stop}"


def load(**keys):
    return load_strategy(Config("solve", keys.items()))


def heuristics_of(*overrides):
    return list(prepare(Invocation.parse("solve", overrides).config()).goal.scope.heuristics)


def test_the_example_combines_three_papers():
    example = [str(ROOT / "examples/own_strategy.yaml"), "budget.evaluations=600"]
    selectors = prepare(Invocation.parse("solve", example).config()).goal.strategy.selectors
    assert [type(s).__name__ for s in selectors] == ["Hull", "Bandit", "ScoredStart"]
    result = tuner.launch("solve", [*example, "storage.url=memory"])
    assert result.spent.evaluations == 600 and result.spent.attempts > result.spent.runs > 5


def test_a_named_preset_takes_more_selectors_and_loses_some():
    loaded = load(strategy={"name": "er_ucb", "selectors": {"start": GBNM, "parameters": None}})
    assert list(loaded.chain) == ["heuristic", "stop", "start"]


def test_keys_reach_into_referenced_parts():
    assert load(strategy={"name": "boss", "selectors.stop.eta": 4}).chain["stop"].eta == 4
    start = load(strategy={"selectors": {"s": {"_base_": GBNM, "candidates": 50}}}).chain["s"]
    assert (start.candidates, start.scorer.width) == (50, 0.1)


def test_another_target_takes_no_keys_from_the_one_that_it_replaces():
    controller = {"_target_": "tuner.selectors.controllers.EpsilonGreedy", "decay": True}
    loaded = load(strategy={"name": "hamlet", "selectors.heuristic.controller": controller})
    assert loaded.chain["heuristic"].controller == controllers.EpsilonGreedy(decay=True)


def test_a_preset_brings_its_own_default_heuristics():
    assert heuristics_of("problem=bbob", "strategy=gbnm") == ["nelder_mead"]
    assert heuristics_of("problem=bbob", "strategy=gbnm", "heuristic=de") == ["de"]
    assert heuristics_of("problem=bbob", "strategy=ipop") == ["cmaes"]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"strategy": "gbnm", "problem": "tsp"}, "gbnm is for box or mixed"),
        ({"strategy.selectors.s": GBNM, "problem": "tsp"}, "selectors.s does not fit: .* box"),
        ({"strategy": "hyperband", "problem": "dtsp"}, "only whole runs compare"),
        ({"strategy": "ipop", "heuristic": "bfgs"}, "needs a heuristic with a population"),
        ({"strategy": "pbt", "attempt.evaluations": 5}, "attempt.evaluations would have no effect"),
        ({"strategy": "pbt", "strategy.selectors.x": STOP}, "selectors.x would have no effect"),
        ({"strategy": "pbt", "sampler": "tpe"}, "sampler would have no effect"),
        ({"strategy": "pbt", "strategy.selectors.stop.share": 2}, r"selectors.stop.share=2"),
        ({"strategy": "pbt", "strategy.selectors.stop.rusn": 2}, "nearest is .*stop.runs"),
        (
            {"strategy": "hamlet", "strategy.selectors.heuristic.predictor": "ucb"},
            "predictor='ucb'",
        ),
        ({"strategy.selectors.s": "gbnm"}, "selectors.s='gbnm': expected a reference"),
        ({"strategy.selectors.s": "${strategy:gbnm.selectors.stat}"}, "nearest is 'start'"),
        ({"strategy.selectors.s": "${strategy}"}, "names no preset"),
        ({"strategy.selectors": [GBNM]}, "named selectors"),
    ],
)
def test_a_bad_strategy_is_refused_before_anything_runs(keys, message):
    with pytest.raises(InputError, match=message):
        prepare(Config("solve", ({"problem": "bbob"} | keys).items()))


def test_references_in_a_circle_are_refused():
    Path("strategy").mkdir()
    Path("strategy/loop.yaml").write_text("selectors:\n  a: ${strategy:loop.selectors}\n")
    with pytest.raises(InputError, match="circle"):
        tuner.launch("solve", ["problem=bbob", "strategy=loop", "--config-dir", "."])


@pytest.mark.parametrize("preset", ["successive_halving", "hyperband", "bohb"])
def test_halving_tunes_over_seeds(preset):
    seeds = {}

    def target(params, instance, seed):
        seeds.setdefault(params["x"], []).append(seed)
        return abs(params["x"] - 0.3) + seed % 7

    space = {"x": {"low": 0, "high": 1}}
    result = tuner.tune(target, space, runs=120, strategy=preset, validation_runs=0)
    longest = max(seeds.values(), key=len)
    assert all(seen == longest[: len(seen)] for seen in seeds.values())
    assert len(longest) >= 9 * min(map(len, seeds.values()))
    finalists = [x for x, seen in seeds.items() if seen == longest]
    assert result.params["x"] == min(finalists, key=lambda x: abs(x - 0.3))
    assert result.params["x"] == pytest.approx(0.3, abs=0.05)
    assert result.spent.attempts == len(seeds) and result.spent.runs == 120


def test_list_shows_the_taxonomy():
    listed = tuner.launch("list", ["strategies"]).strategies
    assert (listed.bohb.taxonomy.stop, listed.bohb.taxonomy.utility) == ("scheduled", "EMQ+EQI")
    assert list(tuner.launch("list", ["strategies", "gbnm"]).strategies) == ["gbnm"]


def test_the_manual_shows_the_presets_as_they_are():
    script = runpy.run_path(str(ROOT / "docs/update_taxonomy.py"))
    page = script["PAGE"].read_text("utf-8")
    assert "`hyperband` | Li et al. 2018" in page
    assert script["updated"](page) == page, "run python docs/update_taxonomy.py"
