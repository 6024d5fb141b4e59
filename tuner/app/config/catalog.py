"""The YAML files that commands and groups are made of: ours, and those of `--config-dir`."""

import sys
from collections.abc import Mapping, Sequence
from copy import deepcopy
from functools import cache
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError

from simho_metaheuristics.core.errors import InputError, unknown
from simho_metaheuristics.core.files import MEGABYTE, read_text

_PACKAGE = Path(__file__).parents[2]
CONF = _PACKAGE / "conf" if (_PACKAGE / "conf").is_dir() else _PACKAGE.parent / "conf"
"""Inside the package in a wheel, beside it in a checkout."""

MAX_DEPTH, MAX_VALUES = 30, 1_000_000
Tree = dict[str, Any]


class Catalog:
    """`group/name.yaml` is an option of a group. Names that start with `_` are shared parts."""

    def __init__(self, folders: Sequence[str | Path] = ()) -> None:
        for folder in folders:
            if not Path(folder).is_dir():
                raise InputError(f"--config-dir {folder}: no such folder")
        self.folders = [Path(folder) for folder in folders]
        # For the modules that their `_target_` keys name. Last, so that they shadow nothing.
        sys.path.extend(p for f in self.folders if (p := str(f.resolve())) not in sys.path)

    def names(self, group: str) -> list[str]:
        files = (
            path for folder in [*self.folders, CONF] for path in folder.glob(f"{group}/*.yaml")
        )
        return sorted({path.stem for path in files if not path.stem.startswith("_")})

    def path(self, group: str, name: str) -> Path:
        """A user's file wins over ours of the same name."""
        for folder in [*self.folders, CONF]:
            if (path := folder / group / f"{name}.yaml").is_file():
                return path
        raise unknown(group, name, self.names(group))

    def load(self, group: str, name: str, depth: int = 0) -> Tree:
        """The file, on top of the options of the same group that its `defaults` list names."""
        path = self.path(group, name)
        if depth > MAX_DEPTH:
            raise InputError(f"{path}: its defaults include each other")
        own = deepcopy(_packaged(path)) if path.is_relative_to(CONF) else read_yaml(path)
        tree: Tree = {}
        for base in own.pop("defaults", ()):
            if base != "_self_":
                inherited = self.load(group, str(base), depth + 1)
                tree = merged(
                    tree, {name if key == base else key: v for key, v in inherited.items()}
                )
        return merged(tree, own)


def merged(base: Mapping[str, Any], top: Mapping[str, Any]) -> Tree:
    tree = dict(base)
    for key, value in top.items():
        both = isinstance(value, Mapping) and isinstance(tree.get(key), Mapping)
        tree[key] = merged(tree[key], value) if both else value
    return tree


def read_yaml(path: Path) -> Tree:
    """As YAML 1.2, where `no` is text and `1e-4` is a number."""
    try:
        tree = YAML(typ="safe", pure=True).load(read_text(path, 4 * MEGABYTE))
    except RecursionError:
        raise InputError(f"{path}: nested deeper than {MAX_DEPTH} levels") from None
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{path}, line {mark.line + 1}" if mark else path
        raise InputError(f"{place}: {getattr(error, 'problem', None) or error}") from None
    if not isinstance(tree, dict | None):
        raise InputError(f"{path}: expected lines of the form 'key: value'")
    _check_size(tree, path)
    return tree or {}


_packaged = cache(read_yaml)


def _check_size(tree: Any, path: Path) -> None:
    """Aliases let a small file stand for an enormous or endless tree."""
    level, count = [tree], 0
    for _ in range(MAX_DEPTH):
        parts = [
            p.values() if isinstance(p, dict) else p for p in level if isinstance(p, dict | list)
        ]
        if (count := count + sum(map(len, parts))) > MAX_VALUES:
            raise InputError(f"{path}: more than {MAX_VALUES:,} values")
        if not (level := [item for part in parts for item in part]):
            return
    raise InputError(f"{path}: nested deeper than {MAX_DEPTH} levels")
