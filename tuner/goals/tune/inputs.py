"""Spaces and starting configurations, as users give them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from simho_metaheuristics.adapters.configspace import (
    ConfigurationSpace,
    is_configspace,
    parse_configspace,
)
from simho_metaheuristics.adapters.irace.parameters import read_parameters
from simho_metaheuristics.adapters.lines import located
from simho_metaheuristics.adapters.pcs import read_pcs
from simho_metaheuristics.core.errors import require, unknown
from simho_metaheuristics.core.space import Space
from simho_metaheuristics.core.spelling import well_spelled
from tuner.core.scope import HeuristicSpec
from tuner.core.tasks import Configuration
from tuner.core.trees import CONF, read_packaged, read_yaml
from tuner.goals.tune.configspace_file import read_configspace, refuse_initial
from tuner.goals.tune.spec import TuneSpec

STUDY_FILES = ("tune", "_study", "_storage")
"""A study file may serve as a space file, so their keys may stand beside `space`."""


def read_space(path: str | Path) -> Space:
    """From a PCS file, our or ConfigSpace's YAML or JSON, or else irace's parameter file."""
    path = Path(path).expanduser()
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix == ".pcs":
        return read_pcs(path)
    if suffix not in (".yaml", ".yml", ".json"):
        return read_parameters(path).space
    if space := read_configspace(path, is_json=suffix == ".json"):
        return space
    tree = read_yaml(path)
    with located(path):
        if "space" not in tree:
            rules = tree.get("forbidden")
            wanted = "the parameters under the key `space`, beside `forbidden`"
            require(not isinstance(rules, list | str), "forbidden", rules, wanted)
            return well_spelled(Space.parse(tree))
        study_keys = (k for n in STUDY_FILES for k in read_packaged(CONF / f"command/{n}.yaml"))
        for key in sorted(map(str, tree.keys() - {*study_keys, "hydra"})):
            raise unknown("key beside `space`", key, ["space", "forbidden"])
        refuse_initial(tree)
        return well_spelled(Space.parse(tree["space"], tree.get("forbidden")))


def load_space(spec: TuneSpec) -> Space:
    space, forbidden = spec.space, spec.forbidden
    space = read_space(space) if isinstance(space, str | Path) else space
    space = space.to_serialized_dict() if isinstance(space, ConfigurationSpace) else space
    if isinstance(space, Mapping) and is_configspace(space):
        space = parse_configspace(space)
    written_here = not isinstance(space, Space)  # other tools' files keep those tools' rules
    if isinstance(space, Space):
        described, more = space.describe(), [forbidden] if isinstance(forbidden, str) else forbidden
        require(isinstance(more, list | tuple | None), "forbidden", more, "a list of expressions")
        space, forbidden = described["spec"], [*described["forbidden"], *(more or ())]
    require(
        space, "space", space, "the parameters to tune: a mapping, or a PCS, YAML or irace file"
    )
    parsed = Space.parse(space, forbidden)
    return well_spelled(parsed) if written_here else parsed


def load_initial(given: Any, heuristics: Mapping[str, HeuristicSpec]) -> list[Configuration]:
    """Among several heuristics, an entry names its own under `heuristic`."""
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
