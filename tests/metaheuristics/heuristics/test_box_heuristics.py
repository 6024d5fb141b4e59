"""Differential evolution, the GA, the swarm, Bayesian optimization and TuRBO."""

import numpy as np
import pytest
from scipy import stats

from simho_metaheuristics.heuristics.bo import BayesianOptimization
from simho_metaheuristics.heuristics.de import DifferentialEvolution, _three_others
from simho_metaheuristics.heuristics.ga import GeneticAlgorithm, mutate, simulated_binary
from simho_metaheuristics.heuristics.pso import ParticleSwarm
from simho_metaheuristics.heuristics.turbo import TuRBO
from simho_metaheuristics.problems.blackbox.function import function_problem


def branin(x):
    valley = x[1] - 5.1 / (4 * np.pi**2) * x[0] ** 2 + 5 / np.pi * x[0] - 6
    return valley**2 + 10 * (1 - 1 / (8 * np.pi)) * np.cos(x[0]) + 10


@pytest.mark.parametrize(
    ("heuristic", "evaluations"),
    [
        *(
            (DifferentialEvolution(20, base=base), 1500)
            for base in ("rand", "best", "current_to_best")
        ),
        *((ParticleSwarm(topology=topology), 3000) for topology in ("global", "ring")),
        (GeneticAlgorithm(), 3000),
        (BayesianOptimization(), 60),
        (BayesianOptimization(batch=4, kernel="matern"), 80),
        (TuRBO(), 120),
    ],
    ids=str,
)
def test_it_finds_the_minimum_of_branin(heuristic, evaluations):
    problem = function_problem(branin, [(-5, 10), (0, 15)])
    progress = heuristic.start(problem, (), np.random.default_rng(0)).advance(evaluations)
    assert progress.score == pytest.approx(0.397887, abs=1e-3)


def test_a_mutant_is_made_of_three_other_members():
    for seed in range(20):
        members = np.vstack([np.arange(4), _three_others(4, np.random.default_rng(seed))])
        assert np.all(np.arange(4) == np.sort(members, axis=0).T)


def test_crossover_spreads_children_as_published():
    parents = np.broadcast_to(np.array([0.499, 0.501])[:, None, None], (2, 4000, 1))
    spread = np.ptp(simulated_binary(parents, 2, np.random.default_rng(0)), axis=0).ravel() / 0.002
    assert stats.kstest(spread, lambda b: np.where(b < 1, b**3 / 2, 1 - b**-3 / 2)).pvalue > 0.01


def test_mutation_steps_as_published():
    steps = np.abs(mutate(np.full(4000, 0.5), 1, 20, np.random.default_rng(0)) - 0.5)
    assert stats.kstest(steps, lambda step: 1 - (1 - step) ** 21).pvalue > 0.01
