"""The heuristics for boxes, on objectives whose optimum is known."""

import math
from types import SimpleNamespace

import numpy as np
import pytest

from simho_metaheuristics.core.costs import Constrained
from simho_metaheuristics.core.domains import Box
from simho_metaheuristics.heuristics.continuous.cmaes import CMAES
from simho_metaheuristics.heuristics.continuous.coordinate_search import CoordinateSearch
from simho_metaheuristics.heuristics.continuous.gaussian import Gaussian
from simho_metaheuristics.heuristics.continuous.lq_cmaes import LQCMAES
from simho_metaheuristics.heuristics.continuous.nelder_mead import NelderMead
from simho_metaheuristics.heuristics.continuous.quasi_newton import BFGS, SLSQP
from simho_metaheuristics.heuristics.continuous.trust_region import TrustRegion
from simho_metaheuristics.problems.bbob import BBOB

pytestmark = pytest.mark.filterwarnings("error")
every_heuristic = pytest.mark.parametrize(
    "kind", [CMAES, LQCMAES, NelderMead, SLSQP, BFGS, TrustRegion, CoordinateSearch]
)


def start(heuristic, cost, bounds, initial=(), seed=1):
    low, high = np.array(bounds, dtype=float).T

    def checked(x):
        assert np.all((low <= x) & (x <= high))
        return value if isinstance(value := cost(x), Constrained) else float(value)

    problem = SimpleNamespace(domain=Box(low, high), cost=checked)
    return heuristic.start(problem, initial, np.random.default_rng(seed))


def sphere(x):
    return np.sum((x - 0.3) ** 2)


CASES = {
    "one dimension": (sphere, [(-1, 2)], 1e-12),
    "a fixed axis": (sphere, [(-1, 2), (0.3, 0.3), (0, 1)], 1e-12),
    "only fixed axes": (sphere, [(0.3, 0.3)], 0),
    "tiny costs": (lambda x: 1e-18 * sphere(x), [(-1, 2)] * 2, 1e-30),
    "huge costs": (lambda x: 1e100 * sphere(x), [(-1, 2)] * 2, 1e88),
    "uneven axes": (lambda x: sphere(x * [1e9, 1e-9]), [(0, 1e-9), (0, 1e9)], 1e-12),
    "a corner": (lambda x: x[0] + x[1] - 2, [(1, 2)] * 2, 1e-7),
    "half fails": (lambda x: sphere(x) if x[0] < 0.5 else math.inf, [(0, 1)] * 2, 1e-10),
    "constant": (lambda x: 0.0, [(0, 1)] * 2, 0),
}


@every_heuristic
@pytest.mark.parametrize("case", CASES)
def test_it_converges_to_the_optimum(kind, case):
    cost, bounds, tolerance = CASES[case]
    progress = start(kind(), cost, bounds).advance(5000)
    assert progress.converged and progress.score <= tolerance


@every_heuristic
def test_it_sets_out_from_the_best_initial_point(kind):
    def two_wells(x):
        return min(sphere(x - 4) + 1, 100 * sphere(x + 4))

    initial = [np.array([3.0, 3.0]), np.array([-3.69, -3.71])]
    assert start(kind(step=0.002), two_wells, [(-5, 5)] * 2, initial).advance(150).score < 1e-3


@every_heuristic
def test_paused_runs_disturb_neither_each_other_nor_the_global_generator(kind):
    state = np.random.get_state()[1:3]
    alone, first, second = (start(kind(), sphere, [(-1, 2)] * 2) for _ in range(3))
    for _ in range(4):
        first.advance(9)
        second.advance(7)
    assert first.advance(0) == alone.advance(36)
    np.testing.assert_equal(np.random.get_state()[1:3], state)


@pytest.mark.parametrize(
    ("heuristic", "function", "evaluations"),
    [(CoordinateSearch(), 3, 1500), (SLSQP(), 8, 800), (LQCMAES(), 10, 800), (CMAES(), 10, 2500)],
)
def test_each_solves_the_kind_of_function_that_it_is_for(heuristic, function, evaluations):
    problem = BBOB(function, dimension=5)
    run = heuristic.start(problem, [np.zeros(5)], np.random.default_rng(1))
    assert run.advance(evaluations).score - problem.optimum < 1e-8


@pytest.mark.parametrize("kind", [SLSQP, TrustRegion])
@pytest.mark.parametrize("point", [(0.0, 0.0), (1.9, -1.5)])
def test_models_of_the_constraints_find_the_best_point_of_a_disc(kind, point):
    def cost(x):
        return Constrained(x[0] + x[1], [x @ x - 1])

    run = start(kind(), cost, [(-2, 2)] * 2, [np.array(point)])
    assert run.advance(150).score == pytest.approx(-math.sqrt(2), abs=1e-6)


def test_a_gradient_is_found_through_single_precision():
    run = start(SLSQP(), lambda x: float(sphere(x.astype(np.float32))), [(-1, 2)] * 3)
    assert run.advance(100).score < 1e-6


@pytest.mark.parametrize(("function", "separable"), [(2, True), (3, True), (8, False), (15, False)])
def test_four_evaluations_tell_whether_the_cost_is_separable(function, separable):
    run = CoordinateSearch(separable=True).start(BBOB(function), (), np.random.default_rng(1))
    assert run.advance(60).evaluations == (60 if separable else 4)


def test_the_lean_distribution_learns_an_ellipsoid_as_fast_as_cma():
    import cma

    def ellipsoid(points):
        return np.square(np.cumsum(points, axis=1)) @ np.logspace(0, 4, 6)

    def own(seed):
        gaussian, rng = Gaussian(np.full(6, 0.3), 0.1, 9), np.random.default_rng(seed)
        while (costs := ellipsoid(points := gaussian.sample(rng))).min() > 1e-10:
            gaussian.update(points[costs.argsort()])
        return gaussian.generation

    def theirs(seed):
        strategy = cma.CMAEvolutionStrategy([0.3] * 6, 0.1, {"seed": seed, "verbose": -9})
        while (costs := ellipsoid(points := strategy.ask())).min() > 1e-10:
            strategy.tell(points, costs.tolist())
        return strategy.countiter

    seeds = range(1, 5)
    assert sum(map(own, seeds)) == pytest.approx(sum(map(theirs, seeds)), rel=0.2)
