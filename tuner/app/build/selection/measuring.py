"""Data for `select` from running each heuristic on each instance."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from simho_metaheuristics.core.errors import InputError
from simho_metaheuristics.core.protocols import details_of
from simho_metaheuristics.core.space import Params
from tuner.app.config.keys import Config
from tuner.app.build.heuristics import load_heuristics
from tuner.algorithm_selection.configurations import algorithm_name, configuration_of
from tuner.app.build.selection.data import Data, Describer, effort_of
from tuner.app.build.selection.instances import chosen_instances
from tuner.app.build.problems import LoadedProblem
from tuner.app.build.studies import read_seed
from tuner.app.words.terminal import Terminal
from tuner.core.scope import HeuristicSpec
from tuner.goals.solve.goal import usual_length
from tuner.algorithm_selection.records import Described, Record, scenario_of
from tuner.algorithm_selection.saved import Saved

SLICE = 2000
"""Evaluations between two chances to be interrupted."""


def describe_problems(config: Config, saved: Saved, terminal: Terminal) -> Described:
    describer = Describer(config, saved.recipe)
    return describer.described([name for name, _, _ in _problems(config, describer, terminal)])


def measure(config: Config, saved: Saved | None, terminal: Terminal) -> Data:
    describer, seed = Describer(config, saved.recipe if saved else None), read_seed(config)
    repeats, evaluations = config.positive("repeats") or 1, config.positive("attempt.evaluations")
    if saved and not config.mentions("heuristic"):
        names = (configuration_of(algorithm)[0] for algorithm in saved.scenario.algorithms)
        config.choices["heuristic"] = list(names)
    records, families = [], {}
    algorithms: Mapping[str, tuple[HeuristicSpec, Params]] = {}
    for name, family, loaded in _problems(config, describer, terminal):
        algorithms = algorithms or _algorithms(config, loaded, saved)
        problem, families[name] = loaded.problem, family
        for algorithm, (spec, params) in algorithms.items():
            length = evaluations or spec.length(params, problem) or usual_length(problem)
            heuristic = spec.build(params)
            getattr(heuristic, "check", lambda _: None)(problem)
            for repeat in range(repeats):
                run = heuristic.start(problem, (), np.random.default_rng([seed, repeat]))
                progress = run.advance(0)
                while not progress.converged and (left := length - progress.evaluations) > 0:
                    progress = run.advance(min(left, SLICE))
                effort = effort_of(details_of(run), progress.evaluations)
                cost = -progress.score if loaded.maximize else progress.score
                records.append(Record(name, algorithm, cost, effort))
    described = describer.described(list(families))
    return describer.data(scenario_of(records, described, families, maximize=loaded.maximize))


def _algorithms(
    config: Config, loaded: LoadedProblem, saved: Saved | None
) -> dict[str, tuple[HeuristicSpec, Params]]:
    specs = load_heuristics(config, replace(loaded, usual={}))
    if saved and "heuristic" not in config.given:
        known = {name: configuration_of(name) for name in saved.scenario.algorithms}
        return {
            name: (specs[heuristic], specs[heuristic].granted(params))
            for name, (heuristic, params) in known.items()
            if heuristic in specs
        }
    return {
        algorithm_name(name, spec.settings | spec.space.default, config.catalog): (
            spec,
            spec.space.default,
        )
        for name, spec in specs.items()
    }


def _problems(
    config: Config, describer: Describer, terminal: Terminal
) -> Iterator[tuple[str, str, LoadedProblem]]:
    """Each with its name and family, after its features are computed."""
    instances = chosen_instances(config)
    if len({instance.name for instance in instances}) < len(instances):
        raise InputError("vary: a value is listed twice")
    with terminal.progress() as offer:
        for done, instance in enumerate(instances):
            offer(lambda done=done: (done / len(instances), f"{done:,} instances"))  # type: ignore[misc]
            describer.add(loaded := instance.load())
            yield instance.name or loaded.problem.name, instance.family, loaded
