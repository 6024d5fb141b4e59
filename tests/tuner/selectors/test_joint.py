"""The presets with one model of heuristics and parameters."""

import math

import numpy as np
import pytest

from tuner.selectors.information import information


def test_auto_weka_finds_the_heuristic_that_is_best_once_tuned(play):
    scripts = {"flat": lambda run: 0.3, "tunable": lambda run: 2 * abs(run.x - 0.8)}
    attempts = play("auto_weka", scripts, 4000).attempts
    assert {(a.heuristic, a.params["x"]) for a in attempts[:2]} == {("flat", 0.5), ("tunable", 0.5)}
    modelled = [a for a in attempts[15:] if "promising" in a.why]
    assert 5 < len(modelled) < 20  # every other one is random
    assert np.median([a.cost for a in modelled]) < 0.1


def test_fabolas_learns_from_short_runs_and_ends_with_whole_runs_of_the_best(play):
    history = play("fabolas", lambda run: (run.x - 0.7) ** 2 + 1 / run.evaluations, 9000)
    learning = [a.spent for a in history.attempts if "nats" in a.why]
    assert set(learning) <= {100, 300, 900} and np.median(learning) < 900
    last = [a for a in history.attempts if "favourite" in a.why]
    assert {a.until for a in last} == {900}
    assert last[-1].params["x"] == pytest.approx(0.7, abs=0.05)


def test_information_is_that_of_the_winner_or_none():
    rng = np.random.default_rng(0)
    telling, unrelated = rng.random((2, 3000))
    winners = np.argsort(np.argsort(telling)) // 1000
    gains = information(np.column_stack([telling, unrelated]), winners)
    assert gains == pytest.approx([math.log(3), 0], abs=0.003)
