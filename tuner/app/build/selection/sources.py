"""Which source of data the keys of `select` name, and reading it."""

from pathlib import Path

from simho_metaheuristics.core.errors import InputError, require
from tuner.algorithm_selection.aslib import read_aslib
from tuner.algorithm_selection.describing import Data
from tuner.algorithm_selection.records import Described
from tuner.algorithm_selection.saved import Saved
from tuner.algorithm_selection.tables import Layout, read_features, read_results
from tuner.app.build.selection import keys
from tuner.app.config.keys import Config
from tuner.app.words.terminal import Terminal
from tuner.core.trees import read_yaml

OF_A_TABLE = ("features", "decimal", "ignore")
OF_PROBLEMS = ("problem", "instances", "vary")
KEYS = {
    "aslib": ("aslib",),
    "table": ("table", "value", "cutoff", "maximize", *OF_A_TABLE),
    "studies": ("studies", "storage"),
    "problem": (*OF_PROBLEMS, "heuristic", "attempt", "repeats", "groups", "points"),
}
WITHOUT_RESULTS = {
    "aslib": ("aslib",),
    "table": ("table", "decimal"),
    "features": OF_A_TABLE,
    "problem": OF_PROBLEMS,
}


def source_of(config: Config, with_results: bool) -> tuple[str, tuple[str, ...]]:
    """Its name, and the keys that it reads."""
    sources, given = KEYS if with_results else WITHOUT_RESULTS, keys.given_keys(config)
    given += ["studies"] if "storage" in given else []
    for name, used in sources.items():
        if name == "studies":
            used += OF_A_TABLE if "features" in given else ("instances", "groups", "points")
        if name in given:
            return name, used
    shown = ", ".join(f"{name}=" for name in sources)
    raise InputError(f"no data: give one of {shown} (see simho select --help)")


def read_data(config: Config, saved: Saved | None, terminal: Terminal) -> Data:
    """With a saved selector, the features and algorithms are that one's."""
    algorithms = keys.listed(config, "algorithms")
    match source_of(config, with_results=True)[0]:
        case "aslib":
            data = _aslib(config)
        case "table":
            data = _table(config, saved, algorithms)
        case "studies":
            from tuner.app.build.selection.past_studies import read_studies

            data = read_studies(config, saved)
        case _:
            from tuner.app.build.selection.measuring import measure

            data = measure(config, saved, terminal)
    if saved:
        return data._replace(scenario=data.scenario.like(saved.scenario))
    return data._replace(
        scenario=data.scenario.with_algorithms(algorithms or data.scenario.algorithms)
    )


def read_described(config: Config, saved: Saved, terminal: Terminal) -> Described:
    """Instances with features, of which no result need be known."""
    source, wanted = source_of(config, with_results=False)[0], saved.scenario.feature_names
    if source == "aslib":
        scenario = _aslib(config).scenario
        return Described(scenario.instances.tolist(), scenario.feature_names, scenario.features)
    if source == "problem":
        from tuner.app.build.selection.measuring import describe_problems

        return describe_problems(config, saved, terminal)
    return read_features(config.get(source, Path), keys.read_decimal(config), only=wanted)


def _aslib(config: Config) -> Data:
    folder = config.get("aslib", Path)
    allowed = "the folder of a scenario, with description.txt and algorithm_runs.arff"
    require((folder / "description.txt").is_file(), "aslib", str(folder), allowed)
    return Data(read_aslib(folder, read_yaml(folder / "description.txt")))


def _table(config: Config, saved: Saved | None, algorithms: list[str] | None) -> Data:
    cutoff, maximize = config.positive("cutoff", float), config.get("maximize", bool | None)
    if saved:
        cutoff, algorithms = cutoff or saved.scenario.cutoff, saved.scenario.algorithms
        maximize = saved.scenario.maximize if maximize is None else maximize
    require(not (cutoff and maximize), "maximize", maximize, "false, as cutoff= is for run times")
    decimal, ignored = keys.read_decimal(config), keys.listed(config, "ignore")
    layout = Layout(config.get("value", str | None), algorithms, ignored or [], decimal)
    path = config.get("features", Path | None)
    described = path and read_features(path, decimal, ignored)
    return Data(read_results(config.get("table", Path), layout, described, cutoff, maximize))
