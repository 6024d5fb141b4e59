import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from simho_metaheuristics.core.costs import Constrained, pack, unpack
from simho_metaheuristics.heuristics.de import DifferentialEvolution
from simho_metaheuristics.problems.blackbox.function import function_problem

NUMBERS = st.floats(allow_nan=False, allow_infinity=False)


@given(NUMBERS, NUMBERS, st.floats(min_value=5e-324))
def test_any_feasible_cost_beats_any_infeasible_one(feasible, infeasible, violation):
    costs = [Constrained(feasible, [0.0]), np.inf, Constrained(infeasible, [violation])]
    assert costs[0] < costs[2] < np.inf
    restored = unpack(pack(costs))
    assert restored == costs and restored[2].objective == infeasible


def test_a_replay_that_strays_keeps_the_true_best_and_ends():
    problem = function_problem(lambda x: x @ x, [(-5, 5)] * 3)
    run, other = (
        DifferentialEvolution().start(problem, (), np.random.default_rng(s)) for s in (1, 2)
    )
    run.advance(150)
    other.restore(run.checkpoint())
    assert other.advance(10) == (150, run.elite()[0].cost, True)
    assert problem.cost(other.elite()[0].solution) == other.elite()[0].cost
