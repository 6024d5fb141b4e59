"""Settings as nested mappings, and the YAML files that hold them."""

from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError

from simho_metaheuristics.core.errors import InputError
from simho_metaheuristics.core.files import MEGABYTE, read_text

_PACKAGE = Path(__file__).parents[1]
CONF = _PACKAGE / "conf" if (_PACKAGE / "conf").is_dir() else _PACKAGE.parent / "conf"
"""Inside the package in a wheel, beside it in a checkout."""

MAX_DEPTH, MAX_VALUES = 30, 1_000_000
Tree = dict[str, Any]


def leaves(tree: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """With their dotted keys."""
    for key, value in tree.items():
        if isinstance(value, Mapping):
            yield from leaves(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def nested(key: str, value: Any) -> Tree:
    first, _, rest = key.partition(".")
    return {first: nested(rest, value) if rest else value}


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
    check_size(tree, path)
    return tree or {}


read_packaged = cache(read_yaml)
"""Its trees are shared, and must not be changed."""


def check_size(tree: Any, path: Path) -> None:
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
