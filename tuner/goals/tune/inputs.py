"""Spaces, instances and starting configurations, as users give them."""

import glob
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from simho_metaheuristics.adapters.digests import callable_digest
from simho_metaheuristics.adapters.irace.parameters import read_parameters
from simho_metaheuristics.adapters.lines import content_lines, files_below, located
from simho_metaheuristics.adapters.pcs import read_pcs
from simho_metaheuristics.core.errors import SettingError, require, unknown
from simho_metaheuristics.core.space import Space
from tuner.app.build.problems import file_digest
from tuner.app.build.studies import MEMORY, storage_url
from tuner.app.config.catalog import read_yaml
from tuner.app.config.keys import Config
from tuner.core.scope import HeuristicSpec
from tuner.core.tasks import Configuration
from tuner.goals.tune.targets import Instances

INSTANCES = "a folder, a pattern such as 'data/*.cnf', a list, or @FILE with one on each line"
MAX_INSTANCES = 1_000_000


def read_space(path: str | Path) -> Space:
    """A search space from a PCS file, a YAML or JSON file, or else irace's parameter file."""
    path = Path(path).expanduser()
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix == ".pcs":
        return read_pcs(path)
    if suffix not in (".yaml", ".yml", ".json"):
        return read_parameters(path).space
    tree = read_yaml(path)
    with located(path):
        return (
            Space.parse(tree["space"], tree.get("forbidden"))
            if "space" in tree
            else Space.parse(tree)
        )


def load_space(config: Config) -> Space:
    space, forbidden = config.get("space"), config.get("forbidden")
    space = read_space(space) if isinstance(space, str | Path) else space
    if isinstance(space, Space):
        described, more = space.describe(), [forbidden] if isinstance(forbidden, str) else forbidden
        require(isinstance(more, list | tuple | None), "forbidden", more, "a list of expressions")
        space, forbidden = described["spec"], [*described["forbidden"], *(more or ())]
    require(
        space, "space", space, "the parameters to tune: a mapping, or a PCS, YAML or irace file"
    )
    return Space.parse(space, forbidden)


def load_instances(config: Config) -> Instances:
    train, test = (_listed(config.get(key), key) for key in ("instances", "test_instances"))
    require(train or not test, "instances", None, f"{INSTANCES}, as test_instances is set")
    return Instances(train or [None], test)


def digest_of(instances: Sequence[Any], config: Config, directory: str = ".") -> str | None:
    """For the fingerprint. Files count by name and content, wherever they lie."""
    if storage_url(config) == MEMORY or not instances:
        return None

    def identity(part: Any) -> Any:
        if isinstance(part, list):
            return list(map(identity, part))
        if isinstance(part, str | Path) and os.path.isfile(path := Path(directory, part)):  # noqa: PTH113
            return path.name, file_digest(path)
        return part

    return f"{len(instances)}, content {callable_digest(list(map(identity, instances)))}"


def load_initial(config: Config, heuristics: Mapping[str, HeuristicSpec]) -> list[Configuration]:
    """Among several heuristics, an entry names its own under `heuristic`."""
    given = config.get("initial")
    entries = [given] if isinstance(given, Mapping) else given or ()
    require(isinstance(entries, list | tuple), "initial", given, "a list of configurations")
    configurations = []
    for index, entry in enumerate(entries):
        name = next(iter(heuristics))
        if isinstance(entry, Mapping) and "heuristic" not in heuristics[name].space.parameters:
            entry = dict(entry)
            name = str(entry.pop("heuristic", name))
        if name not in heuristics:
            raise unknown(f"heuristic of initial.{index}", name, heuristics)
        params = heuristics[name].space.complete(entry, f"initial.{index}")
        configurations.append(Configuration(name, params))
    return configurations


def _listed(given: Any, key: str) -> list[Any]:
    if given is None:
        return []
    if isinstance(given, str | Path):
        found = _found(str(given))
    elif isinstance(given, Iterable) and not isinstance(given, Mapping):
        found = sorted(given, key=repr) if isinstance(given, set | frozenset) else list(given)
    else:
        raise SettingError(key, given, INSTANCES)
    require(found, key, given, f"{INSTANCES}; this gives none")
    require(len(found) <= MAX_INSTANCES, key, len(found), f"at most {MAX_INSTANCES:,} instances")
    return found


def _found(text: str) -> list[Any]:
    if text.startswith("@"):
        return [line for _, line in content_lines(Path(text[1:]).expanduser(), r"^\s*#")]
    path = Path(text).expanduser()
    if path.is_dir():
        return list(map(str, files_below(path)))
    matches = [str(path)] if path.exists() else glob.glob(str(path), recursive=True)  # noqa: PTH207
    return sorted(match for match in matches if Path(match).is_file())
