"""The heuristics for permutations and bits, against answers found by other means."""

import itertools
import math
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tuner
from simho_metaheuristics.core.domains import Bits, Permutation
from simho_metaheuristics.heuristics.annealing import Annealing
from simho_metaheuristics.heuristics.compact_ga import CompactGA
from simho_metaheuristics.heuristics.discrete_ga import DiscreteGA
from simho_metaheuristics.heuristics.hyper_heuristic import HyperHeuristic
from simho_metaheuristics.heuristics.ils import IteratedLocalSearch
from simho_metaheuristics.heuristics.local_search import LocalSearch
from simho_metaheuristics.heuristics.paco import PopulationACO
from simho_metaheuristics.heuristics.sso import SimplifiedSwarm
from simho_metaheuristics.heuristics.tabu import TabuSearch
from simho_metaheuristics.heuristics.vns import VariableNeighbourhoodSearch
from simho_metaheuristics.problems.tsp import distances
from simho_metaheuristics.problems.tsp.generators import generate
from simho_metaheuristics.problems.tsp.static import TSP
from simho_metaheuristics.walks.choices import Places
from simho_storage import payloads

WALKERS = [
    IteratedLocalSearch(),
    Annealing(),
    LocalSearch(),
    VariableNeighbourhoodSearch(),
    TabuSearch(),
    DiscreteGA(),
    HyperHeuristic(),
]
ALL = [*WALKERS, PopulationACO(), SimplifiedSwarm(), CompactGA()]


def each(heuristics):
    return pytest.mark.parametrize("heuristic", heuristics, ids=lambda h: type(h).__name__)


def start(heuristic, problem, initial=(), seed=0):
    return heuristic.start(problem, initial, np.random.default_rng(seed))


def black_box(domain, cost):
    return SimpleNamespace(name="box", domain=domain, cost=lambda x: float(cost(x)))


def explicit(matrix):
    np.fill_diagonal(matrix, 0)
    return TSP("explicit", distances.Distances(distances.EXPLICIT, matrix.astype(float)))


def circle(n):
    angles = 2 * np.pi * np.random.default_rng(1).permutation(n) / n
    points = np.column_stack([np.cos(angles), np.sin(angles)])
    return TSP("circle", distances.Distances(distances.EUCLIDEAN, points, False))


@st.composite
def awkward_instances(draw):
    n, rng = draw(st.integers(2, 30)), np.random.default_rng(draw(st.integers(0, 999)))
    kind = draw(st.sampled_from(["symmetric", "asymmetric", "negative", "line", *range(1, 9)]))
    matrix = rng.integers(0, 50, (n, n))
    if kind in ("symmetric", "asymmetric", "negative"):
        return explicit({"symmetric": matrix + matrix.T, "negative": matrix - 30}.get(kind, matrix))
    axes = 3 if kind in (distances.XRAY1, distances.XRAY2) else 2
    points = rng.integers(0, 5, (n, axes)) * (7.0, 0 if kind == "line" else 3, 1)[:axes]
    return TSP("points", distances.Distances(1 if kind == "line" else kind, points))


@each(WALKERS)
@given(problem=awkward_instances())
def test_the_sum_of_the_deltas_is_the_length_of_the_tour(heuristic, problem):
    run = start(heuristic, problem)
    for evaluations in (1, 7, 60):
        score, walk = run.advance(evaluations).score, run._walk
        assert walk.now["length"] == problem.cost(walk.order)
        assert score == min(walk.now["length"], walk.now["best_length"])


@each(ALL[len(WALKERS) :])
@given(problem=awkward_instances())
def test_built_tours_are_valid(heuristic, problem):
    assert math.isfinite(start(heuristic, problem).advance(25).score)


@each(WALKERS)
@pytest.mark.parametrize("symmetric", [True, False])
def test_a_small_tour_is_as_short_as_by_enumeration(heuristic, symmetric):
    matrix = np.random.default_rng(3).integers(1, 100, (8, 8))
    problem = explicit(matrix + matrix.T * symmetric)
    tours = np.array([(0, *rest) for rest in itertools.permutations(range(1, 8))])
    shortest = problem.matrix[tours, np.roll(tours, -1, axis=1)].sum(axis=1).min()
    assert start(heuristic, problem).advance(5000).score == shortest


@each(WALKERS)
def test_prohibitive_edges_do_not_blur_the_others(heuristic):
    matrix = circle(40).matrix.copy()
    matrix[matrix > 1.2] = 1e18
    problem, tangled = explicit(matrix), np.arange(40)
    run = start(heuristic, problem, [tangled])
    assert run.advance(3000).score < 4 * np.pi
    assert run._walk.now["length"] == pytest.approx(problem.cost(run._walk.order))


@each(ALL)
def test_a_given_tour_is_not_lost(heuristic):
    problem = generate("uniform", 300, 0)
    (good, length), poor = _good_tour(problem), np.arange(300)
    assert start(heuristic, problem, [poor, good]).advance(3).score <= length


def _good_tour(problem):
    run = start(IteratedLocalSearch(), problem)
    run.advance(1000)
    return run.elite()[0]


@each(WALKERS)
def test_a_checkpoint_in_mid_search_changes_nothing(heuristic):
    problem = generate("clustered", 150, 0)
    whole, run = start(heuristic, problem), start(heuristic, problem)
    for evaluations in (1, 2, 500, 3, 2494):
        run.advance(evaluations)
        saved, run = payloads.encode(run.checkpoint()), start(heuristic, problem)
        run.restore(payloads.decode(saved))
    assert run.advance(0) == whole.advance(3000)
    np.testing.assert_equal(run.checkpoint(), whole.checkpoint())


@pytest.mark.parametrize("name", ["kroA100.tsp", "gr120.tsp", "ulysses22.tsp", "ry48p.atsp"])
def test_iterated_local_search_finds_published_optima(data, name):
    problem = tuner.read_problem(data / "tsplib" / name)
    assert start(IteratedLocalSearch(), problem).advance(30_000).score == problem.optimum


def test_neighbour_lists_join_clusters_and_need_no_matrix():
    rng = np.random.default_rng(0)
    points = rng.random((600, 2)) + np.repeat([[0, 0], [50, 0], [0, 50]], 200, axis=0)
    problem = TSP("three", distances.Distances(distances.EUCLIDEAN, points, False))
    start(IteratedLocalSearch(), problem).advance(5)
    assert "matrix" not in vars(problem)
    near = problem.neighbours
    assert (near.city // 200 != np.arange(600)[:, None] // 200).any()
    np.testing.assert_allclose(near.distance[:, :4], np.sort(problem.matrix)[:, 1:5])


@each(ALL)
def test_hidden_bits_are_found_past_failures(heuristic):
    secret = np.random.default_rng(5).integers(0, 2, 20)
    problem = black_box(Bits(20), lambda x: (x != secret).sum() if x[0] == secret[0] else math.inf)
    assert start(heuristic, problem).advance(1500).score == 0


@each(ALL)
def test_a_hidden_order_is_found(heuristic):
    secret = np.random.default_rng(5).permutation(8)

    def misplacement(x):
        assert sorted(x) == list(range(8))
        return np.abs(np.argsort(x) - secret).sum()

    assert start(heuristic, black_box(Permutation(8), misplacement)).advance(2000).score == 0


@each(ALL)
@pytest.mark.parametrize("domain", [Bits(1), Bits(2), Permutation(1), Permutation(3)], ids=str)
def test_tiny_domains(heuristic, domain):
    problem = black_box(domain, lambda x: -x @ np.arange(1, len(x) + 1))
    best = np.ones(domain.size) if isinstance(domain, Bits) else np.arange(domain.size)
    assert start(heuristic, problem).advance(200).score == problem.cost(best)


def test_the_hyper_heuristic_learns_which_operator_pays():
    """Only a reversal keeps neighbours together, which is all that this cost looks at."""
    problem = circle(60)
    tables = HyperHeuristic().tables(problem)
    learner = type("Open", (HyperHeuristic,), {"tables": lambda *_: tables})
    start(learner(), black_box(Permutation(60), problem.cost)).advance(2000)
    assert tables[0].sum(axis=0).argmax() == 2


def test_items_are_placed_in_proportion_to_their_weights():
    built = Places(2).build(np.array([[3.0, 1.0], [1.0, 3.0]]), 4000, np.random.default_rng(0))
    assert np.mean([x[0] == 0 for x in built]) == pytest.approx(0.75, abs=0.03)


def test_a_quadratic_table_is_refused_before_any_evaluation():
    with pytest.raises(tuner.InputError, match="at most 2,000 items"):
        tuner.solve(pytest.fail, permutation=5000, heuristic="paco", evaluations=5)


def test_a_second_process_compiles_nothing():
    start(Annealing(), generate("uniform", 20, 0)).advance(0)
    program = """
import numba.core.event, tuner
with numba.core.event.install_recorder("numba:compile") as compiled:
    tuner.launch("run", ["problem=tsp", "heuristic=annealing", "repeats=1", "storage.url=memory"])
assert not compiled.buffer, compiled.buffer[0][1].data
"""
    subprocess.run([sys.executable, "-c", program], check=True)
