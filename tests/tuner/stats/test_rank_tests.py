import numpy as np
import pytest
import scikit_posthocs
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats

from tuner.analysis.comparison.curves import Curve, areas, mean_curve
from tuner.core.milestones import milestones
from tuner.stats.friedman import Friedman
from tuner.stats.rank_tests import (
    holm,
    kruskal,
    rank_sums,
    runs_needed,
    unbeaten,
)

sample = st.lists(st.integers(0, 12), min_size=2, max_size=12).map(lambda v: np.array(v, float))


@given(st.lists(sample, min_size=2, max_size=5))
def test_kruskal_and_conover_agree_with_the_libraries(samples):
    assume(any(len(set(values)) > 1 for values in samples))
    found, expected = kruskal(samples), stats.kruskal(*samples)
    assert (found.h, found.p) == pytest.approx(tuple(expected), abs=1e-6)
    table = scikit_posthocs.posthoc_conover(list(map(list, samples)), p_adjust="bonferroni")
    for (a, b), (_, p) in found.conover.items():
        assert p == pytest.approx(table.iloc[a, b], abs=1e-6)


def test_equal_samples_do_not_differ():
    same = [np.ones(10), np.ones(10)]
    assert kruskal(same) == (0, 1, 0, {(0, 1): (0, 1)})
    assert rank_sums(same)[0, 1] == (1, 0.5)


def test_holm_steps_down():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])


@given(sample, sample)
def test_a12_is_the_chance_of_winning(a, b):
    wins = (a[:, None] < b).mean() + (a[:, None] == b).mean() / 2
    assert rank_sums([a, b])[0, 1].a12 == pytest.approx(wins)


@pytest.mark.parametrize("methods", [2, 4, 7])
def test_runs_needed_is_where_separate_samples_begin_to_differ(methods):
    def best(runs):
        samples = [np.arange(runs) + 100.0 * method for method in range(methods)]
        return unbeaten(methods, rank_sums(samples), 0.05)

    needed = runs_needed(methods, 0.05)
    assert best(needed) == [0]
    assert best(needed - 1) == list(range(methods))


def test_friedman_agrees_with_scipy_and_with_demsars_table():
    table = np.random.default_rng(0).integers(0, 6, (14, 4)).astype(float)
    found = Friedman(table)
    assert (found.statistic, found.p) == pytest.approx(tuple(stats.friedmanchisquare(*table.T)))
    assert found.critical_difference(0.05) == pytest.approx(
        2.569 * np.sqrt(4 * 5 / (6 * 14)), abs=1e-3
    )


@given(st.lists(st.dictionaries(st.integers(2, 40), st.floats(-9, 9)), min_size=1, max_size=4))
def test_areas_are_trapezoids(runs):
    runs = [dict(sorted({1: 5.0, **run}.items())) for run in runs]
    curves, grid = [Curve.of([*run], [*run.values()]) for run in runs], np.array([3, 4, 9, 30.0])
    assert areas(curves, grid).mean() == pytest.approx(np.trapezoid(mean_curve(curves, grid), grid))


def test_milestones_are_round():
    assert list(milestones(200)) == [
        *range(1, 9),
        10,
        15,
        20,
        25,
        *range(30, 90, 10),
        100,
        150,
        200,
    ]
