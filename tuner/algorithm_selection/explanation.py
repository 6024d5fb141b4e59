"""Where an algorithm does well: SHAP values of a forest that predicts its standing."""

from importlib.util import find_spec
from typing import Any

import numpy as np

from simho_metaheuristics.core.errors import InputError
from tuner.algorithm_selection.portfolio import performance2vec
from tuner.algorithm_selection.scenario import Scenario
from tuner.algorithm_selection.training import fit_quantiles, quantiles

TREES, DEPTH, MAX_EXPLAINED = 60, 8, 500


def require_shap() -> None:
    if find_spec("shap") is None:
        raise InputError('simho select explain needs shap: pip install ".[features]"')


def explain(scenario: Scenario, algorithms: list[str], seed: int) -> dict[str, Any]:
    """The standing is 1 where an algorithm has the least cost, and 0 where it has the most. For
    each instance, `base` and its `shap` values add up to the forest's prediction."""
    import shap
    from sklearn.ensemble import RandomForestRegressor

    scale = fit_quantiles(scenario.features)
    if not len(scale["columns"]):
        raise InputError("no feature differs between the instances, so none explains anything")
    x, standings = quantiles(scale, scenario.features), 1 - performance2vec(scenario)
    names = [scenario.feature_names[column] for column in scale["columns"]]
    rows = np.sort(np.random.default_rng(seed).permutation(len(x))[:MAX_EXPLAINED])
    centred = x[rows] - x[rows].mean(axis=0)
    found = {}
    for name in algorithms:
        forest = RandomForestRegressor(
            TREES, max_depth=DEPTH, max_features=1 / 3, oob_score=True, random_state=seed % 2**32
        )
        forest.fit(x, standings[scenario.algorithms.index(name)])
        explainer = shap.TreeExplainer(forest)
        values = explainer.shap_values(x[rows])
        importance, trend = np.abs(values).mean(axis=0), (values * centred).sum(axis=0)
        found[name] = {
            "unseen_r2": forest.oob_score_,
            "base": float(np.ravel(explainer.expected_value)[0]),
            "features": {
                names[f]: {"importance": importance[f], "better": "high" if trend[f] > 0 else "low"}
                for f in np.argsort(-importance, kind="stable")
            },
            "shap": values,
        }
    return {"algorithms": found, "instances": scenario.instances[rows], "features": names}
