import csv
import itertools
from collections import Counter

import numpy as np
import pytest
from scipy import stats

import tuner
from simho_metaheuristics.core.jit import kernel, new_stream
from simho_metaheuristics.heuristics.hsppbo import HSPPBO
from simho_metaheuristics.heuristics.hsppbo.construction import (
    bonus_factors,
    construct,
    new_unvisited,
)
from simho_metaheuristics.heuristics.hsppbo.run import _successors
from simho_metaheuristics.heuristics.hsppbo.tables import build_tables
from simho_metaheuristics.problems.tsp.distances import EUCLIDEAN, Distances
from simho_metaheuristics.problems.tsp.loading import load_dynamic_tsp, load_tsp
from simho_metaheuristics.problems.tsp.static import TSP

WEIGHTS = (0.3, 0.1, 0.2)


@kernel
def draw_tours(tables, bonus, guides, unvisited, stream, count):
    tours = np.zeros((count, len(guides[0])), np.uint16)
    for tour in tours:
        construct(tables, bonus, guides, tour, unvisited, stream)
    return tours


def drawn_and_formula(n, alpha, beta, count):
    """Tours of the kernel, and each edge's weight straight from the paper's formula."""
    rng, matrix = np.random.default_rng(1), load_tsp(cities=n).matrix
    stored = [rng.permutation(n), rng.permutation(n)]
    stored.append(stored[0].copy())
    stored[2][:2] = stored[2][1::-1]
    pheromone = np.full((n, n), 1 / (n - 1))
    for weight, tour in zip(WEIGHTS, stored, strict=True):
        pheromone[tour[:-1], tour[1:]] += weight
    formula = pheromone**alpha / (matrix + np.eye(n)) ** beta
    tables, bonus = build_tables(matrix, beta), bonus_factors(WEIGHTS, alpha, n)
    guides = tuple(map(_successors, stored))
    successors = draw_tours(tables, bonus, guides, new_unvisited(n), new_stream(rng), count)
    tours = [successors[:, n]]
    while len(tours) < n:
        tours.append(successors[np.arange(count), tours[-1]])
    return np.array(tours).T, formula


@pytest.mark.parametrize(("alpha", "beta"), [(0, 0), (1, 1), (2, 2)])
def test_whole_tours_have_the_formulas_distribution(alpha, beta):
    tours, formula = drawn_and_formula(5, alpha, beta, 200_000)
    counts, orders = Counter(map(tuple, tours.tolist())), list(itertools.permutations(range(5)))
    chances = [
        np.prod([formula[t[i], t[i + 1]] / formula[t[i], t[i + 1 :]].sum() for i in range(4)]) / 5
        for t in orders
    ]
    observed = [counts[order] for order in orders]
    assert stats.chisquare(observed, np.array(chances) * len(tours)).pvalue > 1e-3


@pytest.mark.parametrize(("alpha", "beta"), [(1, 0), (1, 1), (1, 5), (3, 9)])
@pytest.mark.parametrize("step", [0, 40, 110, 145])
def test_the_next_city_has_the_formulas_distribution_on_a_larger_instance(alpha, beta, step):
    """A draw's randomized place in its own cumulative distribution is uniform."""
    tours, formula = drawn_and_formula(150, alpha, beta, 20_000)
    weights = formula[tours[:, [step]], tours[:, step + 1 :]]
    heavier = (weights * (weights > weights[:, [0]])).sum(axis=1)
    tied = (weights * (weights == weights[:, [0]])).sum(axis=1)
    places = (heavier + np.random.default_rng(2).random(len(tours)) * tied) / weights.sum(axis=1)
    assert stats.kstest(places, "uniform").pvalue > 1e-3


@pytest.mark.parametrize(("alpha", "beta"), list(itertools.product([0, 10], repeat=2)))
def test_cities_at_one_position_give_valid_tours(alpha, beta):
    points = np.array([[0, 0], [0, 0], [0, 0], [3, 0], [3, 4], [0, 4], [3, 4]], float)
    problem = TSP("doubled", Distances(EUCLIDEAN, points))
    run = HSPPBO(alpha=alpha, beta=beta).start(problem, (), np.random.default_rng(0))
    assert run.advance(2000).score == problem.cost(run.elite()[0].solution) == 14


def test_the_score_is_the_mean_before_each_change_and_at_the_end():
    problem = load_dynamic_tsp(cities=30, iterations=100, first_change=40, period=20)
    run = HSPPBO(theta=0.1).start(problem, (), np.random.default_rng(0))
    run.start_trace()
    progress, trace = run.advance(10**6), run.trace()
    assert progress.converged and progress.evaluations == 13 * 100
    assert progress.score == pytest.approx(trace["best_length"][[39, 59, 79, 99]].mean())
    assert (trace["swaps"][trace["reactions"]] > 1.3).all()
    assert np.diff(np.flatnonzero(trace["reactions"])).min() == 5


def test_too_many_cities_are_refused():
    with pytest.raises(tuner.InputError, match="at most 10,000 cities"):
        tuner.launch("run", ["problem.cities=10001"])


def test_executions_agree_with_the_published_ones(data):
    with (data / "published/hsppbo-executions.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["instance"] == "eil51"][::4]
    problem = load_dynamic_tsp(data / "tsplib/eil51.tsp", rounded=False)
    names = ["alpha", "beta", "w_persprev", "w_persbest", "w_parentbest", "theta"]
    ours = [
        HSPPBO(**{name: float(row[name]) for name in names}, reaction=row["reaction"])
        .start(problem, (), np.random.default_rng(seed))
        .advance(33_800)
        .score
        for seed, row in enumerate(rows)
    ]
    published = np.array([float(row["mean_length"]) for row in rows])
    assert abs(np.median(ours / published - 1)) < 0.01
    assert stats.spearmanr(ours, published).statistic > 0.8
