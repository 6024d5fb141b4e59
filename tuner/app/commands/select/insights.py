"""`simho select vectors`, `portfolio`, `benchmark` and `explain`."""

import numpy as np

from simho_metaheuristics.core.errors import InputError
from tuner.algorithm_selection import evaluation, explanation
from tuner.algorithm_selection.insights import judged_portfolio, representative
from tuner.algorithm_selection.portfolio import (
    performance2vec,
    similarities,
)
from tuner.app.build.selection import keys
from tuner.app.commands.select.actions import Selecting
from tuner.app.words.terminal import table
from tuner.core.results import Fields, Result

PORTFOLIO, BENCHMARK, TOP_FEATURES = 3, 10, 5


def vectors(request: Selecting) -> Result:
    scenario = request.data().scenario
    names, ranks = scenario.algorithms, performance2vec(scenario)
    alike = similarities(ranks)
    nearest = (alike - 2 * np.eye(len(names))).argmax(axis=1)
    rows = [
        (names[a], ranks[a].mean(), names[nearest[a]], alike[a, nearest[a]])
        for a in np.argsort(ranks.mean(axis=1), kind="stable")
    ]
    request.terminal.say(
        *table(["algorithm", "mean rank, 0 to 1", "most like", "similarity"], rows)
    )
    return Fields(
        instances=scenario.instances,
        vectors=dict(zip(names, ranks, strict=True)),
        similarity={
            a: dict(zip(names, row, strict=True)) for a, row in zip(names, alike, strict=True)
        },
    )


def portfolio(request: Selecting) -> Result:
    data = request.data()
    scenario, size = data.scenario, request.config.positive("size") or PORTFOLIO
    aim = request.settings_for(data).aim
    members, reached, unseen, oracle = judged_portfolio(scenario, size, aim, request.settings.seed)
    names = [scenario.algorithms[member] for member in members]
    rows = [
        *zip([names[0], *(f"with {name}" for name in names[1:])], reached, strict=True),
        (f"{len(names)} chosen without the instance", unseen),
        (f"all {len(scenario.algorithms)}", oracle),
    ]
    request.terminal.say(*table(["portfolio", "mean of its best on each instance"], rows))
    return Fields(portfolio=names, cost=reached[-1], unseen_cost=unseen, oracle=oracle)


def benchmark(request: Selecting) -> Result:
    scenario = request.data().scenario
    chosen, distances = representative(scenario, request.config.positive("size") or BENCHMARK)
    rows = [
        (scenario.instances[row], scenario.algorithms[scenario.winners[row].argmax()])
        for row in chosen
    ]
    request.terminal.say(
        *table(["instance", "a best algorithm"], rows),
        f"No instance is farther than {distances.max():.3f} from one of these (at most 1).",
    )
    return Fields(instances=scenario.instances[chosen], radius=distances.max())


def explain(request: Selecting) -> Result:
    explanation.require_shap()
    scenario = request.data().scenario
    if len(scenario.algorithms) < 2 or len(scenario) < evaluation.MIN_INSTANCES:
        raise InputError(f"explain needs 2 algorithms and {evaluation.MIN_INSTANCES} instances")
    names = keys.listed(request.config, "algorithm") or scenario.algorithms
    names = scenario.with_algorithms(names).algorithms
    result = Fields(explanation.explain(scenario, names, request.settings.seed))
    for name, found in result.algorithms.items():
        rows = [(feature, f.better, f.importance) for feature, f in found["features"].items()]
        request.terminal.say(
            f"{name} (R² on unseen instances: {found.unseen_r2:.2f})",
            *(
                f"  {line}"
                for line in table(["does well where", "is", "mean |SHAP|"], rows[:TOP_FEATURES])
            ),
        )
    return result
