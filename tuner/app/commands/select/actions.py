"""`simho select train`, `predict`, `evaluate` and `feedback`."""

from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
from filelock import FileLock

from simho_metaheuristics.core.errors import InputError
from tuner.algorithm_selection import evaluation
from tuner.algorithm_selection.describing import Data
from tuner.algorithm_selection.saved import WINDOW, Saved
from tuner.algorithm_selection.scenario import Indices, aligned
from tuner.algorithm_selection.selector import Settings
from tuner.algorithm_selection.tables import write_results
from tuner.algorithm_selection.tree import rules
from tuner.app.build.selection.sources import read_data, read_described
from tuner.app.config.keys import Config
from tuner.app.words.terminal import Terminal, number, table
from tuner.core.results import Fields, Result

MAX_SHOWN = 40


@dataclass(frozen=True)
class Selecting:
    config: Config
    terminal: Terminal
    path: Path
    """Of the selector."""
    saved: Saved | None
    settings: Settings
    csv: Path | None

    def data(self) -> Data:
        data = read_data(self.config, self.saved, self.terminal)
        if self.csv:
            write_results(self.csv, data.scenario)
        return data

    def settings_for(self, data: Data) -> Settings:
        """Lengths of tours and values of functions have no common unit; counts of bins do."""
        settings, unitless = self.settings, data.recipe and data.recipe.kind != "bpp"
        if settings.presolve and not data.scenario.cutoff:
            raise InputError("presolve=true needs run times with a cutoff")
        if unitless and self.config.get("aim") is None:
            return replace(settings, aim="rank")
        return settings


def train(request: Selecting) -> Result:
    data = request.data()
    saved = Saved.train(data.scenario, request.settings_for(data), data.recipe)
    with _locked(request.path):
        saved.write(request.path)
    selector, scenario = saved.selector, saved.scenario
    size, count = scenario.costs.shape
    used = len(selector.scale["columns"])
    lines = [f"Trained on {size:,} instances, {count} algorithms and {used} varying features."]
    if losses := selector.inner_losses:
        lines += table(["method", "mean loss on unseen instances"], losses.items())
    lines.append(f"Method: {selector.method}")
    result = Fields(method=selector.method, instances=size, algorithms=scenario.algorithms)
    if selector.method == "single_best":
        first = scenario.algorithms[selector.rank(scenario.features[:1])[0, 0]]
        lines.append(f"It always chooses {first}.")
    if selector.method == "tree":
        names = scenario.feature_names, scenario.algorithms
        lines += result.setdefault("rules", rules(selector.models["tree"], selector.scale, *names))
    schedule = [
        (scenario.algorithms[which] if fixed else f"choice {which + 1}", seconds)
        for fixed, which, seconds in selector.schedule
    ]
    lines += [f"Before the chosen one: {_steps(schedule)}"] if schedule else []
    request.terminal.say(*lines, f"Selector written to {request.path}")
    return Fields(result, schedule=schedule, inner_losses=losses, file=str(request.path))


def predict(request: Selecting) -> Result:
    saved = request.saved
    assert saved
    instances, names, features = read_described(request.config, saved, request.terminal)
    algorithms, selector = saved.scenario.algorithms, saved.selector
    rankings = selector.rank(aligned(features, names, saved.scenario.feature_names))
    predictions, rows = {}, []
    for instance, ranking in zip(instances, rankings, strict=True):
        order = [algorithms[place] for place in ranking]
        steps = [
            ((algorithms if fixed else order)[which], seconds)
            for fixed, which, seconds in selector.schedule
        ]
        predictions[instance] = {"algorithm": order[0], "ranking": order, "schedule": steps}
        rows.append([instance, order[0], ", ".join(order[1:3]), _steps(steps)])
    header = ["instance", "algorithm", "next best", "run first" if selector.schedule else ""]
    more = [f"... {len(rows):,} in all; output=FILE has them"] if len(rows) > MAX_SHOWN else []
    request.terminal.say(*table(header, rows[:MAX_SHOWN]), *more)
    return Fields(predictions=predictions)


def evaluate(request: Selecting) -> Result:
    data, saved = request.data(), request.saved
    if saved:
        unseen = data.scenario[~data.scenario.among(trained := saved.scenario[: saved.trained])]
        if not len(unseen):
            raise InputError(
                f"{request.path} was trained on all these instances: give others, or leave "
                "selector= out to cross-validate"
            )
        scores = evaluation.Scores(unseen)
        scores.add(saved.selector, trained, slice(None))
        result = Fields(scores.summary(), left_out=len(data.scenario) - len(unseen))
        heading = f"{request.path} on {len(unseen):,} instances that it was not trained on"
    else:
        result = _cross_validated(request, data)
        heading = f"{result.folds}-fold cross-validation on {result.instances:,} instances"
    result["feature_evaluations"] = data.feature_evaluations
    request.terminal.say(f"{heading}:", *_score_lines(result, data))
    return result


def _cross_validated(request: Selecting, data: Data) -> Fields:
    scenario, settings = data.scenario, request.settings_for(data)
    split = scenario, request.config.get("folds", int | None), settings.seed
    by_instance, by_family = evaluation.instance_folds(*split), evaluation.family_folds(*split)
    total, done = sum(len(np.unique(f)) for f in (by_instance, by_family) if f is not None), 0
    with request.terminal.progress() as offer:

        def tick() -> None:
            nonlocal done
            done += 1
            offer(lambda: (done / total, f"{done} of {total} folds"))

        def scores(folds: Indices | None) -> Any:
            return (
                None
                if folds is None
                else evaluation.cross_validate(scenario, settings, folds, tick)
            )

        return Fields(scores(by_instance), by_family=scores(by_family))


def _score_lines(result: Fields, data: Data) -> list[str]:
    def row(label: str, scores: Fields, accuracy: float) -> list[Any]:
        return [label, scores.selector, _percent(scores.gap_closed), _percent(accuracy)]

    rows = [row("selector", result, result.accuracy)]
    if result.without_feature_costs.selector != result.selector:
        rows.append(row("  without feature costs", result.without_feature_costs, result.accuracy))
    if family := result.get("by_family"):
        rows.append(row("  on unseen families", family, family.accuracy))
    single = f"single best: {result.single_best_algorithm}"
    rows += [
        [single, result.single_best, "", _percent(result.single_best_accuracy)],
        ["oracle", result.oracle, "", _percent(1)],
    ]
    measure = "PAR10" if data.scenario.cutoff else "mean"
    methods = ", ".join(f"{name} ({count})" for name, count in result.methods.items())
    spent = data.feature_evaluations
    return [
        *table(["", measure, "gap closed", "picks a best"], rows),
        f"Several algorithms are best on {result.tie_rate:.1%} of instances. Method: {methods}.",
        *(
            [f"The features spend {spent:,.0f} evaluations on each, beside the runs."]
            if spent
            else []
        ),
    ]


def feedback(request: Selecting) -> Result:
    new, threshold = request.data().scenario, request.config.get("threshold", float)
    with _locked(request.path):
        saved = Saved.read(request.path)  # again: another process may have added to it
        new = new.like(saved.scenario)
        fresh = new[~new.among(saved.scenario)]
        result = Fields(added=len(fresh), known=len(new) - len(fresh), retrained=False)
        if not len(fresh):
            request.terminal.say(f"{request.path} has all of these instances already.")
            return Fields(result, accuracy=None, instances=len(saved.scenario))
        saved = saved.told(fresh)
        recent, right = saved.hits[-max(WINDOW, len(fresh)) :], sum(saved.hits[-len(fresh) :])
        result |= {"accuracy": fmean(recent), "instances": len(saved.scenario)}
        if right < len(fresh) and result.accuracy < threshold:
            saved = saved.retrained()
            result["retrained"] = True
        saved.write(request.path)
    request.terminal.say(
        f"Stored {len(fresh):,} new instance(s); it chose a best algorithm on {right:,}.",
        f"Accuracy on the last {len(recent):,}: {result.accuracy:.1%}; threshold {threshold:.1%}.",
        f"Retrained on {result.instances:,} instances." if result.retrained else "Not retrained.",
    )
    return result


def _locked(path: Path) -> FileLock:
    return FileLock(path.with_name(f".{path.name}.lock"))


def _steps(steps: list[tuple[str, float]]) -> str:
    return ", ".join(f"{name} for {number(seconds)} s" for name, seconds in steps)


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"
