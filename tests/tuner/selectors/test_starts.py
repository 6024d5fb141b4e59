"""The presets that choose where to start."""

import math

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from tuner.selectors.scorers import HillPotential, OutsideBasins, Unvisited
from tuner.selectors.trails import Trails

OPTIMUM = np.array([0.3, 0.7])


def starts_of(history):
    return np.array([history.points(attempt)[0] for attempt in history.attempts])


def trails(starts, ends):
    return Trails(np.array(starts), np.array(ends), np.zeros(len(ends)), np.empty((0, 1)))


def one_basin(run):
    run.end, run.limit = OPTIMUM, 10
    return 0.0


def funnel(run):
    """Each local optimum is near its start, and they get better towards the global one."""
    run.end, run.limit = np.round(run.start * 50) / 50, 10
    return float(np.sum((run.end - OPTIMUM) ** 2))


def test_gbnm_keeps_away_from_the_known_optimum_and_from_earlier_starts(play):
    for seed in range(3):
        starts = starts_of(play("gbnm", one_basin, 120, seed=seed))
        # Of uniform points, 12 pass the first test 56% of the time, and the second 3%.
        assert np.linalg.norm(starts[1:] - OPTIMUM, axis=1).min() > 0.13
        assert pdist(starts).min() > 0.13


def test_the_parzen_density_is_a_sum_of_normal_ones():
    score = Unvisited(0.1)(np.array([[0.5]]), trails([[0.4]], [[0.7]]))
    assert math.exp(-score[0]) == pytest.approx(math.exp(-0.5) + math.exp(-2))


def test_ideal_multistart_leaves_a_basin_once_it_knows_it(play):
    starts = starts_of(play("ideal_multistart", one_basin, 400))
    # A uniform point is 0.46 from the optimum on average, with a deviation of 0.21.
    assert np.linalg.norm(starts[10:] - OPTIMUM, axis=1).mean() > 0.7


def test_the_chance_of_a_new_basin_falls_with_nearness_and_with_each_rediscovery():
    points = np.array([[0.5], [0.6], [0.9]])
    once, twice = trails([[0.7]], [[0.5]]), trails([[0.7], [0.45]], [[0.5], [0.5]])
    assert OutsideBasins()(points, once) == pytest.approx([0, 0.5 * math.exp(-1 / 4), 1])
    assert OutsideBasins()(points, twice) == pytest.approx([0, 0.5 * math.exp(-1), 1])


def test_hill_exploration_goes_where_new_optima_keep_turning_up(play):
    def rugged_on_the_right(run):
        run.end, run.limit = run.start if run.start[0] > 0.5 else np.array([0.25, 0.5]), 10
        return run.luck

    starts = starts_of(play("hill_exploration", rugged_on_the_right, 2000))
    assert np.mean(starts[50:, 0] > 0.5) > 0.7


def test_a_hill_has_potential_by_the_rule_of_succession():
    seen = trails([[0.1], [0.2], [0.3], [0.9]], [[0.2], [0.2], [0.2], [0.8]])
    assert HillPotential()(np.array([[0.0], [1.0]]), seen) == pytest.approx([2 / 5 / (2 / 3), 1])


def test_smoothing_stays_near_the_best_solution_and_its_model_beats_its_samples(play):
    gains = {"model": [], "sample": []}
    for seed in range(6):
        history = play("smoothing", funnel, 300, seed=seed)
        for attempt, start in zip(history.attempts[1:], starts_of(history)[1:], strict=True):
            best = min(history.attempts[: attempt.number], key=lambda earlier: earlier.cost)
            assert np.linalg.norm(start - history.elite(best)[0].solution) <= 0.15 * 2**0.5
            kind = "sample" if "sample" in attempt.why else "model"
            gains[kind].append(attempt.cost - best.cost)
    assert np.median(gains["model"]) < np.median(gains["sample"])


def test_soar_learns_which_starts_end_well(play):
    # The best of 14 uniform starts is within 0.03 about 4% of the time.
    assert all(play("soar", funnel, 140, seed=seed).best.cost < 0.03**2 for seed in range(2))


def test_global_local_narrows_its_regions_around_the_best_starts(play):
    history = play("global_local", funnel, 160)
    sizes = [float(a.why.split()[-4]) for a in history.attempts[1:]]
    assert min(sizes) < 0.05 and max(sizes) > 0.2
    assert history.best.cost < 0.03**2
