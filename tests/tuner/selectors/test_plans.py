"""The presets that go round by round."""

from collections import Counter, defaultdict
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tuner.selectors.plans.halving import challengers
from tuner.selectors.plans.hull import upper_hull


def by_x(run):
    return run.x + 1 / run.evaluations


def rounds(history):
    """The attempts of each round, by lap and round."""
    grouped = defaultdict(list)
    for attempt in history.attempts:
        grouped[attempt.slot.rpartition(":")[0]].append(attempt)
    return list(grouped.values())


def shape(history, unit):
    return [(len(rung), *{a.evaluations / unit for a in rung}) for rung in rounds(history)]


def test_hyperband_follows_its_bracket_table_and_pays_only_for_new_work(play):
    table = [  # R = 81 and eta = 3, by Algorithm 1 of Li et al. (2018)
        *[(81, 1), (27, 3), (9, 9), (3, 27), (1, 81)],
        *[(34, 3), (11, 9), (3, 27), (1, 81)],
        *[(15, 9), (5, 27), (1, 81)],
        *[(8, 27), (2, 81)],
        (5, 81),
    ]
    history = play("hyperband", by_x, 15_810, keys={"strategy.selectors.stop.rungs": 5})
    assert shape(history, 10) == table
    assert sum({a.run: a.evaluations for a in history.attempts}.values()) == history.spent == 15_810


def test_successive_halving_resumes_the_better_half(play):
    history = play("successive_halving", by_x, 1120)
    assert shape(history, 10) == [(32, 1), (16, 2), (8, 4), (4, 8), (2, 16), (1, 32)]
    for lower, upper in pairwise(rounds(history)):
        best = sorted(lower, key=lambda attempt: attempt.params["x"])[: len(upper)]
        assert {a.parent for a in upper} == {a.number for a in best}


def test_a_small_budget_gets_fewer_rungs_and_still_reaches_the_top_one(play):
    assert shape(play("successive_halving", by_x, 80), 10) == [(4, 1), (2, 2), (1, 4)]
    assert [len(rung) for rung in rounds(play("successive_halving", by_x, attempts=7))] == [4, 2, 1]


def test_neither_converged_nor_failed_runs_are_resumed(play):
    def script(run):
        run.limit = 5 if run.x < 0.2 else np.inf
        return np.inf if run.x > 0.4 else run.x

    resumed = [a for a in play("hyperband", script, 5000).attempts if a.parent is not None]
    assert resumed and all(0.2 <= a.params["x"] <= 0.4 for a in resumed)


def test_bohb_samples_what_is_best_in_long_runs_where_hyperband_samples_uniformly(play):
    def script(run):
        return abs(run.x - (0.5 if run.evaluations <= 10 else 0.3))

    def near_the_long_optimum(preset):
        keys = {"strategy.selectors.stop.rungs": 2, "strategy.selectors.stop.share": 0.05}
        new = [a for a in play(preset, script, 2200, keys=keys).attempts if a.parent is None]
        return np.mean([abs(a.params["x"] - 0.3) < 0.1 for a in new[40:]])

    assert near_the_long_optimum("bohb") > 0.45 > 0.3 > near_the_long_optimum("hyperband")


def test_boss_gives_a_dropped_run_another_chance_and_bohb_never(play):
    def comebacks(preset):
        history = play(preset, lambda run: np.sin(1000 * run.luck * run.evaluations), 10_000)
        level = {a.number: int(a.slot.split(":")[1]) for a in history.attempts}
        return sum(level[a.number] > level[a.parent] + 1 for a in history.attempts if a.parent)

    assert comebacks("boss") > 0 == comebacks("bohb")


def test_a_challenger_matches_some_stretch_of_the_leader():
    leader, near, far = np.array([0.2, 0.4, 0.9]), np.array([0.3, 0.4]), np.array([0.1, 0.4])
    assert challengers([far, leader, near], 5)[0] == [2]
    assert challengers([far, leader], 5)[0] == [1]
    assert challengers([np.array([0.01]), leader], 5)[0] == [0]  # too few observations


@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), min_size=1, unique=True))
def test_the_hull_holds_the_points_that_are_best_for_some_slope(points):
    x, y = np.array(points, float).T
    slopes = np.linspace(0.001, 7, 2000) + np.pi / 1e6  # irrational, so that nothing ties
    assert set(upper_hull(x, y)) == set(np.argmax(y + slopes[:, None] * x, axis=1))


def test_metamax_starts_a_run_each_round_and_resumes_only_undominated_ones(play):
    history = play("metamax", lambda run: run.luck + 20 / run.evaluations, 4000)
    latest, widths = {}, []
    for attempts in rounds(history)[:-1]:
        if "catches up" not in attempts[0].why:
            assert sum(a.parent is None for a in attempts) == 1
            stepped = [latest[a.run] for a in attempts if a.parent is not None]
            assert not latest or min(latest.values(), key=lambda a: a.score) in stepped
            for a in stepped:
                assert not any(
                    b.evaluations <= a.evaluations and b.score < a.score for b in latest.values()
                )
            widths.append(len(stepped))
        latest |= {a.run: a for a in attempts}
    assert max(widths) > 1


def test_metamax_lets_a_new_leader_catch_up(play):
    history = play("metamax", lambda run: run.luck, 4000)
    caught_up = [a for a in history.attempts[:-1] if "catches up" in a.why]
    assert caught_up
    for attempt in caught_up:
        longest = max(a.evaluations for a in history.attempts[: attempt.number])
        assert attempt.evaluations == longest + 20


def test_forecast_portfolio_shares_out_slots_by_quality(play):
    scripts = {"good": lambda run: 0.0, "middling": lambda run: 1.0, "failing": lambda run: np.inf}
    keys = {"strategy.selectors.heuristic": {"slots": 30, "controller": {"floor": 0}}}
    first, second, *_ = rounds(play("forecast_portfolio", scripts, 15_000, keys=keys))
    assert len({(a.heuristic, a.params["x"]) for a in first}) == len(first) == 6
    counts = Counter(a.heuristic for a in second)
    assert counts.keys() == {"good", "middling"} and counts.total() == 30
    assert counts["good"] in (22, 23)  # the qualities are 1 and 1/3
    assert {a.spent for a in second} == {100}


def test_adaptive_pursuit_runs_all_and_moves_the_stop_towards_the_best(play):
    history = play("adaptive_pursuit", {"good": lambda run: 0.0, "poor": lambda run: 1.0}, 5000)
    spent = [[a.spent for a in attempts] for attempts in rounds(history)]
    assert spent == [[500, 500], [700, 300], [800, 200], [850, 150], [875, 125]]


def test_pbt_replaces_the_worst_by_perturbed_copies_of_the_best(play):
    history = play("pbt", lambda run: abs(run.x - 0.2) + run.luck / 1e6, 8000)
    generations = rounds(history)
    assert [len(generation) for generation in generations] == [8] * 10
    for old, new in pairwise(generations):
        ranked = sorted(old, key=lambda attempt: attempt.score)
        assert {a.parent for a in new} == {None, *(a.number for a in ranked[:6])}
        for copy in (a for a in new if a.parent is None):
            assert any(
                np.array_equal(history.points(copy)[0], history.elite(top)[0].solution)
                and abs(copy.params["x"] / top.params["x"] - 1) == pytest.approx(0.2)
                for top in ranked[:2]
            )
    assert (
        np.mean([a.score for a in generations[-1]]) < np.mean([a.score for a in generations[0]]) / 3
    )
