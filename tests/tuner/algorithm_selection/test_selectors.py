import pickle
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from simho_metaheuristics.core.errors import InputError
from tuner.algorithm_selection.evaluation import cross_validate, family_folds, instance_folds
from tuner.algorithm_selection.methods import METHODS
from tuner.algorithm_selection.portfolio import complementary, diverse, performance2vec
from tuner.algorithm_selection.records import Described, RunRecord, scenario_of
from tuner.algorithm_selection.saved import Saved
from tuner.algorithm_selection.schedule import Step, play
from tuner.algorithm_selection.selector import AlgorithmSelector, Settings
from tuner.algorithm_selection.tree import rules

LEARNERS = ["auto", "blend", *METHODS.keys() - {"single_best"}]


def scenario(features, costs, **more):
    features, costs = np.array(features, float), np.array(costs, float)
    names = [f"i{row:04}" for row in range(len(costs))]
    records = [
        RunRecord(names[row], "abcdefgh"[a], cost) for (row, a), cost in np.ndenumerate(costs)
    ]
    described = Described(names, [f"f{column}" for column in range(features.shape[1])], features)
    return scenario_of(records, described, **more)


def thirds(size, seed=0):
    """The first feature tells the best of three; the others are noise, constant and missing."""
    x = np.random.default_rng(seed).random((size, 4)) * [300, 1e9, 0, np.nan]
    return scenario(x, 1 + (x[:, :1] // 100 != np.arange(3)))


def evaluated(data, folds=None, **settings):
    folds = instance_folds(data, 3, 0) if folds is None else folds
    return cross_validate(data, Settings(**settings), folds)


@pytest.mark.parametrize("method", sorted(LEARNERS))
def test_each_method_learns_and_is_the_same_after_saving(method):
    saved, new = Saved.train(thirds(200), Settings(method), None), thirds(200, seed=1)
    saved.write(Path("file"))
    ranking = Saved.read(Path("file")).selector.rank(new.features)
    assert np.array_equal(ranking, saved.selector.rank(new.features))
    assert new.winners[np.arange(200), ranking[:, 0]].mean() > 0.85


def test_noise_closes_no_gap():
    rng = np.random.default_rng(0)
    assert evaluated(scenario(rng.random((300, 5)), rng.random((300, 3))))["gap_closed"] < 0.15


def test_leaving_families_out_exposes_a_selector_that_only_remembers():
    rng, family = np.random.default_rng(0), np.arange(240) % 40
    data = scenario(rng.random((40, 5))[family], rng.random((40, 3))[family])
    data = replace(data, families=family.astype(str))
    assert evaluated(data, method="pairwise")["gap_closed"] > 0.9
    assert evaluated(data, family_folds(data, 3, 0), method="pairwise")["gap_closed"] < 0.4


def test_a_missing_feature_is_information():
    missing = np.arange(60) % 2 == 0
    data = scenario(np.where(missing, np.nan, 5)[:, None], np.column_stack([missing, ~missing]))
    assert evaluated(data)["accuracy"] == 1


@pytest.mark.parametrize("method", sorted(LEARNERS))
@pytest.mark.parametrize("features", [np.ones((9, 2)), np.full((9, 1), np.nan), np.ones((9, 0))])
def test_useless_features_give_the_single_best(method, features):
    data = scenario(features, [[1, 0]] + [[1, 9]] * 8)
    assert AlgorithmSelector.train(data, Settings(method)).rank(features)[:, 0].tolist() == [0] * 9


@given(st.integers(0, 10**6), st.integers(3, 12), st.integers(1, 4), st.sampled_from([None, 2]))
def test_small_tables_full_of_ties_give_a_ranking(seed, size, algorithms, cutoff):
    rng = np.random.default_rng(seed)
    features = rng.choice([0, 1, np.nan], (size, 2))
    data = scenario(
        features,
        rng.choice([0, 1, 3], (size, algorithms)) * np.arange(size)[:, None],
        cutoff=cutoff,
    )
    with np.errstate(all="raise", under="ignore"):
        ranking = AlgorithmSelector.train(data, Settings()).rank(data.features)
    assert (np.sort(ranking) == np.arange(algorithms)).all()


def test_one_algorithm_has_no_gap_and_two_instances_are_refused():
    scores = evaluated(thirds(9).with_algorithms(["a"]))
    assert scores["selector"] == scores["oracle"] and scores["gap_closed"] is None
    with pytest.raises(InputError, match="too few"):
        AlgorithmSelector.train(thirds(2), Settings())


@given(st.integers(0, 10**6))
def test_printed_rules_choose_as_the_tree_does(seed):
    rng = np.random.default_rng(seed)
    data = scenario(rng.integers(0, rng.integers(2, 900), (400, 2)), rng.random((400, 3)))
    selector = AlgorithmSelector.train(data, Settings("tree"))
    lines = rules(selector.models["tree"], selector.scale, data.feature_names, data.algorithms)
    body = [line if line.endswith(":") else line.rsplit("  (", 1)[0] + "()" for line in lines]
    program, chosen = compile("\n".join(body), "rules", "exec"), []
    choosers = {name: lambda n=number: chosen.append(n) for number, name in enumerate("abc")}
    new = rng.uniform(-1, data.features.max() + 1, (50, 2)).round(1)
    for f0, f1 in new:
        exec(program, {"f0": f0, "f1": f1, **choosers})
    assert chosen == selector.rank(new)[:, 0].tolist()


def test_a_schedule_is_charged_in_order():
    data = scenario(np.ones((4, 1)), [[50, 3], [50, 9], [90, 9], [500, 500]], cutoff=100)
    data = replace(data, feature_costs=np.full(4, 7.0), presolved=np.arange(4) == 3)
    ranking, steps = np.tile([0, 1], (4, 1)), [Step(True, 1, 5.0)]
    assert play(data, ranking, steps).tolist() == [3, 62, 1000, 12]
    assert play(data, ranking, steps, with_features=False).tolist() == [3, 55, 95, 1000]


def test_presolving_saves_what_no_feature_can_tell():
    lucky = np.arange(60) % 3 == 0
    data = scenario(np.ones((60, 1)), np.where(lucky[:, None], [999, 1], [40, 999]), cutoff=100)
    assert evaluated(data)["gap_closed"] > 0.95
    assert evaluated(data, presolve=False)["gap_closed"] == pytest.approx(0)


def test_failures_never_win_and_efforts_break_ties():
    for maximize in (False, True):
        data = scenario([[0]], [[np.nan, 5, np.inf, 5]], maximize=maximize)
        assert data.winners.tolist() == [[False, True, False, True]]
    assert replace(data, efforts=np.array([[0, 2, 0, 1.0]])).winners.argmax() == 3


def test_portfolio_drops_the_generalist_that_greed_takes_first():
    losses = np.array([[4, 0, 9], [4, 9, 0.0]])
    assert complementary(losses, 1) == [0]
    assert sorted(complementary(losses, 2, swaps=True)) == [1, 2]


@given(st.integers(0, 10**6))
def test_diverse_instances_are_within_twice_the_best_radius(seed):
    x = np.random.default_rng(seed).random((9, 2))
    apart = np.abs(x[:, None] - x).mean(axis=2)
    best = min(apart[list(three)].min(axis=0).max() for three in combinations(range(9), 3))
    assert apart[diverse(x, 3)[0]].min(axis=0).max() <= 2 * best


def test_performance2vec():
    vectors = performance2vec(scenario([[0], [0]], [[1, 5, 900], [7, 7, 2]]))
    assert vectors.tolist() == [[0, 0.75], [0.5, 0.75], [1, 0]]


class Trap:
    def __reduce__(self):
        return Path.touch, (Path("executed"),)


def test_a_file_with_a_pickle_or_with_damage_is_refused():
    Saved.train(thirds(30), Settings("pairwise"), None).write(good := Path("good.npz"))
    arrays = dict(np.load(good))
    np.savez("object.npz", **arrays | {"scale.knots": np.array([Trap()])})
    np.savez("nodes.npz", **arrays | {"pairwise.nodes": arrays["pairwise.nodes"] + 10**6})
    Path("pickle.npz").write_bytes(pickle.dumps(Trap()))
    Path("cut.npz").write_bytes(good.read_bytes()[:500])
    for name in ("object", "nodes", "pickle", "cut"):
        with pytest.raises(InputError, match="not a selector"):
            Saved.read(Path(f"{name}.npz"))
    assert not Path("executed").exists()
