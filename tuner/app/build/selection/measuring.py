"""Data for `select` from running each heuristic on each instance."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from simho_metaheuristics.core.errors import InputError
from simho_metaheuristics.core.space import Params
from tuner.algorithm_selection.configurations import algorithm_name, configuration_of
from tuner.algorithm_selection.describing import Data, Describer
from tuner.algorithm_selection.records import Described, RunRecord, scenario_of
from tuner.algorithm_selection.results import measured
from tuner.algorithm_selection.saved import Saved
from tuner.app.build.heuristics import load_heuristics
from tuner.app.build.problems import LoadedProblem
from tuner.app.build.selection import keys
from tuner.app.build.selection.instances import chosen_instances
from tuner.app.config.keys import Config
from tuner.app.words.terminal import Terminal
from tuner.core.scope import HeuristicSpec


def describer_of(config: Config, saved: Saved | None) -> Describer:
    return Describer(
        saved.recipe if saved else None, keys.listed(config, "groups"), keys.read_points(config)
    )


def describe_problems(config: Config, saved: Saved, terminal: Terminal) -> Described:
    describer = Describer(saved.recipe)
    return describer.described([name for name, _, _ in _problems(config, describer, terminal)])


def measure(config: Config, saved: Saved | None, terminal: Terminal) -> Data:
    describer, seed = describer_of(config, saved), config.seed
    repeats, evaluations = config.positive("repeats") or 1, config.positive("attempt.evaluations")
    if saved and saved.recipe:
        evaluations = evaluations or saved.recipe.evaluations
    if saved and not config.mentions("heuristic"):
        names = (configuration_of(algorithm)[0] for algorithm in saved.scenario.algorithms)
        config.choices["heuristic"] = list(names)
    records, families = list[RunRecord](), {}
    algorithms: Mapping[str, tuple[HeuristicSpec, Params]] = {}
    for name, family, loaded in _problems(config, describer, terminal):
        algorithms = algorithms or _algorithms(config, loaded, saved)
        families[name] = family
        records += measured(name, loaded.problem, algorithms, evaluations, repeats, seed)
    described = describer.described(list(families))
    describer.recipe = describer.recipe and replace(describer.recipe, evaluations=evaluations)
    return describer.data(
        scenario_of(records, described, families, maximize=loaded.info.objectives.maximize)
    )


def _algorithms(
    config: Config, loaded: LoadedProblem, saved: Saved | None
) -> dict[str, tuple[HeuristicSpec, Params]]:
    specs = load_heuristics(config, replace(loaded, heuristics=()))
    if saved and "heuristic" not in config.given:
        known = {name: configuration_of(name) for name in saved.scenario.algorithms}
        return {
            name: (specs[heuristic], specs[heuristic].granted(params))
            for name, (heuristic, params) in known.items()
            if heuristic in specs
        }
    return {
        algorithm_name(
            name, spec.settings | spec.space.default, config.catalog.usual_params(name)
        ): (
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
            loaded = instance.load()
            describer.add(loaded.problem, loaded.kind)
            yield instance.name or loaded.problem.name, instance.family, loaded
