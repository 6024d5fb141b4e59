"""ConfigSpace's files, read with the libraries that wrote them.

Our own YAML reader would take its unquoted text `1e-5` for a number.
"""

import json
import re
from collections.abc import Mapping
from pathlib import Path

import yaml

from simho_metaheuristics.adapters.configspace import is_configspace, parse_configspace
from simho_metaheuristics.adapters.lines import located
from simho_metaheuristics.core.errors import InputError
from simho_metaheuristics.core.files import MEGABYTE, read_text
from simho_metaheuristics.core.space import Space
from tuner.core.trees import MAX_DEPTH, check_size

ITS_KEY = re.compile(r"""\bhyperparameters["']?\s*:""")
LAST_COMMA = re.compile(r'("(?:[^"\\]|\\.)*+"?)|,(?=\s*+[\]}])')
"""As files that were edited by hand have it. Texts come first, so that theirs stay."""


class _Loader(yaml.SafeLoader):
    """Safe, but for the tuples that `to_yaml` leaves in."""


_Loader.add_constructor("tag:yaml.org,2002:python/tuple", _Loader.construct_yaml_seq)


def refuse_initial(tree: Mapping[str, object]) -> None:
    """Only the space is taken from a space file, and the baseline would be lost unseen."""
    if tree.get("initial"):
        raise InputError("`initial` has no effect in a space file; move it to initial=")


def read_configspace(path: Path, is_json: bool) -> Space | None:
    """None if the file is not one of ConfigSpace's."""
    if not ITS_KEY.search(text := read_text(path, 4 * MEGABYTE)):
        return None
    try:
        tree = json.loads(LAST_COMMA.sub(r"\1", text)) if is_json else yaml.load(text, _Loader)
    except RecursionError:
        raise InputError(f"{path}: nested deeper than {MAX_DEPTH} levels") from None
    except (yaml.YAMLError, ValueError) as error:
        raise InputError(f"{path}: {error}") from None
    if not (isinstance(tree, dict) and is_configspace(tree)):
        return None
    check_size(tree, path)
    with located(path):
        refuse_initial(tree)
        return parse_configspace(tree)
