import numpy as np
import pytest
from scipy import optimize, stats

from simho_metaheuristics.core.space import Space
from tuner.core.encoding import Encoding
from tuner.core.scope import HeuristicSpec
from tuner.core.standings import Standings
from tuner.core.tasks import TaskOrder, TuningScope
from tuner.selectors.racing import model
from tuner.selectors.racing.run_table import RunTable
from tuner.stats.elimination import friedman_survivors, t_survivors


@pytest.fixture
def search():
    space = Space.parse({"x": {"low": 0, "high": 1}, "k": ["a", "b", "c"]})
    scope = TuningScope({"t": HeuristicSpec("t", space)}, tasks=TaskOrder(instances=3))
    rng, standings, runs = np.random.default_rng(0), Standings(), []
    for _ in range(9):
        standing = standings.of("t", space.sample(rng))
        for task in rng.choice(7, rng.integers(1, 4), replace=False).tolist():
            standing.values[task] = standing.params["x"] + rng.normal()
            runs.append((standing, task))
    encoding = Encoding(scope.heuristics)
    return RunTable(runs, scope, encoding), encoding


def test_the_model_equals_a_plain_process_over_all_runs(search):
    table, encoding = search
    hyper = model.fit(table, encoding)
    basis = model.Basis(encoding.points(table.standings), encoding)
    prior = basis.covariance(basis, hyper) + hyper.quirk * np.eye(9)
    same_task, same_instance = (np.equal.outer(c, c) for c in (table.task, table.instance))
    effects = hyper.task_effect * same_task + model.INSTANCE_EFFECT * same_instance
    cross = prior[:, table.config]
    whole = cross[table.config] + hyper.noise * (np.eye(len(effects)) + effects)
    expected = cross @ np.linalg.solve(whole, table.scores)
    assert model.Model(table, encoding, hyper).means == pytest.approx(expected, abs=1e-6)


def test_the_gradient_of_the_likelihood(search):
    table, encoding = search
    basis = model.Basis(encoding.points(table.standings), encoding)

    def misfit(logs):
        hyper = model.Hyperparameters.from_logs(logs, 0.3)
        return model.misfit(hyper, basis, model.Estimates(table, 0.3))

    logs = np.random.default_rng(1).normal(size=encoding.size + 4)
    numeric = optimize.approx_fprime(logs, lambda point: misfit(point)[0], 1e-6)
    assert misfit(logs)[1] == pytest.approx(numeric, abs=1e-3)


@pytest.mark.parametrize("seed", range(10))
def test_eliminations_agree_with_scipy(seed):
    costs = np.random.default_rng(seed).integers(6, size=(4, 8)) + np.c_[[0, 1, 1, 2]] * 1.0
    assert friedman_survivors(costs, 0.95).all() == (stats.friedmanchisquare(*costs).pvalue >= 0.05)
    best = costs[costs.mean(axis=1).argmin()]
    kept = [(row == best).all() or stats.ttest_rel(row, best).pvalue >= 0.05 for row in costs]
    assert t_survivors(costs, 0.95).tolist() == kept
