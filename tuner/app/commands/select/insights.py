"""`simho select vectors`, `portfolio`, `benchmark` and `explain`."""

import numpy as np

from simho_metaheuristics.core.errors import InputError
from tuner.algorithm_selection import evaluation, explanation
from tuner.algorithm_selection.portfolio import (
    complementary,
    diverse,
    performance2vec,
    similarities,
)
from tuner.algorithm_selection.training import fit_quantiles, quantiles
from tuner.app.build.selection import keys
from tuner.app.commands.select.actions import Request
from tuner.app.words.terminal import table
from tuner.core.result import Result

PORTFOLIO, BENCHMARK, TOP_FEATURES = 3, 10, 5


def vectors(request: Request) -> Result:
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
    return Result(
        instances=scenario.instances,
        vectors=dict(zip(names, ranks, strict=True)),
        similarity={
            a: dict(zip(names, row, strict=True)) for a, row in zip(names, alike, strict=True)
        },
    )


def portfolio(request: Request) -> Result:
    data = request.data()
    scenario, size = data.scenario, request.config.positive("size") or PORTFOLIO
    costs, losses = scenario.costs, scenario.losses(request.settings_for(data).aim)
    members = complementary(losses, size, swaps=True)
    members = [members[place] for place in complementary(losses[:, members], size)]
    reached = scenario.sign * np.minimum.accumulate(costs[:, members], axis=1).mean(axis=0)
    oracle, unseen = scenario.sign * costs.min(axis=1).mean(), None
    if len(scenario) >= evaluation.MIN_INSTANCES:
        folds, total = evaluation.instance_folds(scenario, None, request.settings.seed), 0.0
        for fold in np.unique(folds):
            chosen = complementary(losses[folds != fold], size, swaps=True)
            total += costs[folds == fold][:, chosen].min(axis=1).sum()
        unseen = scenario.sign * total / len(scenario)
    names = [scenario.algorithms[member] for member in members]
    rows = [
        *zip([names[0], *(f"with {name}" for name in names[1:])], reached, strict=True),
        (f"{len(names)} chosen without the instance", unseen),
        (f"all {len(scenario.algorithms)}", oracle),
    ]
    request.terminal.say(*table(["portfolio", "mean of its best on each instance"], rows))
    return Result(portfolio=names, cost=reached[-1], unseen_cost=unseen, oracle=oracle)


def benchmark(request: Request) -> Result:
    """Features and the algorithms' ranks weigh alike in the distance between two instances."""
    scenario = request.data().scenario
    ranks = performance2vec(scenario).T
    parts = [
        part
        for part in (quantiles(fit_quantiles(scenario.features), scenario.features), ranks)
        if part.size
    ]
    width = sum(part.shape[1] for part in parts)
    x = np.hstack([part * width / (len(parts) * part.shape[1]) for part in parts])
    chosen, distances = diverse(x, request.config.positive("size") or BENCHMARK)
    rows = [
        (scenario.instances[row], scenario.algorithms[scenario.winners[row].argmax()])
        for row in chosen
    ]
    request.terminal.say(
        *table(["instance", "a best algorithm"], rows),
        f"No instance is farther than {distances.max():.3f} from one of these (at most 1).",
    )
    return Result(instances=scenario.instances[chosen], radius=distances.max())


def explain(request: Request) -> Result:
    explanation.require_shap()
    scenario = request.data().scenario
    if len(scenario.algorithms) < 2 or len(scenario) < evaluation.MIN_INSTANCES:
        raise InputError(f"explain needs 2 algorithms and {evaluation.MIN_INSTANCES} instances")
    names = keys.listed(request.config, "algorithm") or scenario.algorithms
    names = scenario.with_algorithms(names).algorithms
    result = Result(explanation.explain(scenario, names, request.settings.seed))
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
