"""The presets that pull arms, and their predictors and controllers."""

import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from tuner.selectors import controllers, predictors
from tuner.selectors.controllers import Arms
from tuner.selectors.incremental import qualities
from tuner.selectors.predictors import Utility

STEADY_OR_WILD = {
    "steady": lambda run: 0.4 + 0.02 * run.luck,
    "wild": lambda run: 2 * run.luck,  # worse on average, and far better at its best
    "poor": lambda run: 2 + 0.02 * run.luck,
}


def pulls(history):
    return Counter(attempt.heuristic for attempt in history.attempts)


def improving(first, last, rate):
    """An arm whose results follow a learning curve over its pulls."""
    seen = {}
    return lambda run: last + (first - last) / (1 + rate * seen.setdefault(run.luck, len(seen)))


@pytest.mark.parametrize("preset", ["er_ucb", "max_k_bandit"])
def test_extreme_bandits_prefer_the_arm_with_the_best_tail_to_the_one_with_the_best_mean(
    play, preset
):
    def counts(keys):
        histories = [play(preset, STEADY_OR_WILD, 5000, keys=keys, seed=s) for s in range(8)]
        return sum(map(pulls, histories), Counter())

    mean = {"_target_": "tuner.selectors.predictors.Point", "statistic": "mean"}
    extreme, average = counts({}), counts({"strategy.selectors.heuristic.predictor": mean})
    assert extreme["wild"] > extreme["steady"] > extreme["poor"]
    assert average["steady"] > average["wild"]


def test_er_ucb_draws_parameters_and_max_k_bandit_cools_down(play):
    assert len({a.params["x"] for a in play("er_ucb", STEADY_OR_WILD, 5000).attempts}) == 50
    scripts = {"good": lambda run: 0.0, "poor": lambda run: 1.0}
    attempts = play("max_k_bandit", scripts, 10**5, keys={"strategy.selectors.stop.share": 0.002})
    poor = [attempt.heuristic == "poor" for attempt in attempts.attempts]
    assert np.mean(poor[:50]) > 0.1 and not any(poor[-100:])


def test_hamlet_backs_the_arm_that_is_behind_but_will_end_ahead(play):
    def scripts():
        return {"flat": lambda run: 0.5, "learning": improving(1, 0, 0.2)}

    keys = {"strategy.selectors.heuristic.initial": 4}
    point = {"_target_": "tuner.selectors.predictors.Point"}
    greedy = {"strategy.selectors.heuristic.predictor": point}
    early = play("hamlet", scripts(), 5000, keys=keys).attempts
    assert early[8].heuristic == "learning" and early[8].cost > 0.5
    assert pulls(play("hamlet", scripts(), 5000, keys=keys | greedy))["learning"] < 10
    assert sum(attempt.heuristic == "learning" for attempt in early) > 40


def test_rising_bandits_drop_an_arm_only_when_it_cannot_catch_up(play):
    scripts = {"flat": lambda run: 0.5, "hopeless": lambda run: 2.0, "rising": improving(1, 0, 0.1)}
    history = play("rising_bandits", scripts, 6000)
    counts = pulls(history)
    assert counts["hopeless"] == 4  # one more than the slope's window
    assert 10 <= counts["flat"] <= 12  # in turn with the rising arm, until that passes it
    assert {attempt.heuristic for attempt in history.attempts[30:]} == {"rising"}


def test_interval_pruning_doubles_runs_and_ends_with_the_best_one(play):
    history = play("interval_pruning", lambda run: run.x + 0.1 / run.evaluations, 20_000)
    first = history.attempts[:8]
    resumed = [a for a in history.attempts if a.parent is not None]
    assert {a.spent for a in first} == {100} and len({a.params["x"] for a in first}) == 8
    assert all(a.until == 2 * history.attempts[a.parent].evaluations for a in resumed)
    lengths = {a.params["x"]: a.evaluations for a in history.attempts}
    assert lengths.pop(min(lengths)) > 10_000 and set(lengths.values()) == {400}


def test_interval_pruning_begins_new_runs_when_none_can_improve(play):
    history = play("interval_pruning", lambda run: run.x, 20_000)
    assert max(a.evaluations for a in history.attempts) == 400
    assert len({a.run for a in history.attempts}) > 40


def test_the_gumbel_predictor_gives_the_expected_maximum():
    samples = stats.gumbel_r(3, 2).rvs((2000, 20), random_state=0)
    expected = samples.max(axis=1).mean()
    assert predictors.Gumbel()(samples.ravel(), 20).value == pytest.approx(expected, rel=0.02)


def test_extrapolation_recovers_an_arctangent():
    curve = 0.1 + 0.5 * np.arctan(0.2 * np.arange(1, 101))
    assert predictors.Extrapolation()(curve[:8], 92).value == pytest.approx(curve[-1], abs=0.03)


def test_the_simple_predictors_on_a_small_example():
    seen = np.array([0.2, 0.6, 0.4, 0.8])
    assert predictors.Point("mean")(seen, 5).value == pytest.approx(0.5)
    assert predictors.Point("best")(seen, 5).value == 0.8
    assert predictors.Point("smoothed", 0.5)(seen, 5).value == pytest.approx(0.6)
    assert predictors.ExtremeRegion(0.2)(seen, 5).value == pytest.approx(1)
    assert predictors.GrowthBounds(2)(seen, 5) == pytest.approx((0.8, 0.8, 1.3))
    assert predictors.GrowthBounds(4)(seen, 5).high == math.inf


@pytest.mark.parametrize(
    ("controller", "expected"),
    [
        (controllers.EpsilonGreedy(0.3), [0.1, 0.1, 0.8]),
        (controllers.EpsilonGreedy(0.6, decay=True), [0.1, 0.1, 0.8]),
        (controllers.UCB(0.1), [0, 0, 1]),
        (controllers.UCB(1), [1, 0, 0]),
        (controllers.Boltzmann(1, 0.01), np.exp([1, 3, 6]) / np.exp([1, 3, 6]).sum()),
        (controllers.Bounds("turns"), [0, 1, 0]),
        (controllers.Proportional(0), [0.1, 0.3, 0.6]),
        (controllers.Pursuit(0.5, 0.3), [0.3, 0.2, 0.5]),
    ],
)
def test_each_controller_on_a_small_example(controller, expected):
    utilities = [Utility(0.1, 0.1, 0.5), Utility(0.3, 0.3, 0.7), Utility.point(0.6)]
    arms = Arms(utilities, np.array([1, 4, 5]), progress=0.5, previous=np.array([0.5, 0.3, 0.2]))
    assert controller(arms) == pytest.approx(expected)


@given(
    st.lists(st.integers(-1000, 1000), min_size=1, max_size=20),
    st.sampled_from([2.0**-600, 1, 2.0**200]),
    st.integers(-(10**6), 10**6),
)
def test_qualities_depend_on_neither_the_scale_nor_the_sign(costs, scale, shift):
    costs = np.array([*costs, math.inf])
    found = qualities((costs + shift) * scale)
    assert found == pytest.approx(qualities(costs))
    assert found.max() == 1 and found[-1] == 0
    assert np.all(np.diff(found[np.argsort(costs)]) <= 0)


def test_infeasible_results_do_not_flatten_the_feasible_ones():
    assert qualities([1, 2, 3, 3e80, 4e80, 5e80, 6e80])[:4] == pytest.approx([1, 1 / 2, 1 / 3, 0])
