"""Hydra's override grammar: reading `key=value`, and writing it."""

import json
import re
import shlex
from collections.abc import Mapping
from itertools import islice
from typing import TYPE_CHECKING, Any

from simho_metaheuristics.core.errors import InputError
from tuner.core.trees import leaves

if TYPE_CHECKING:
    from hydra.core.override_parser.types import Override

WORDS = ("true", "false", "null", "inf", "nan")
VERBATIM = ("storage.url",)
"""Keys whose value is taken as typed, and never repeated in a message: it may hold a password."""


def read_override(text: str) -> tuple[str, Any]:
    key, override = _parse(text)
    if isinstance(override, str):
        return key, override
    if override.is_sweep_override():
        raise InputError(f"{text}: several values need -m, or brackets for a list, or quotes")
    return key, None if override.is_delete() else override.value()


def sweep_of(text: str, most: int) -> list[str]:
    """The first of the overrides that `key=a,b` or `key=range(3)` stands for in a multirun."""
    key, override = _parse(text)
    if isinstance(override, str) or not override.is_sweep_override():
        return [text]
    if not override.is_discrete_sweep() or "glob(" in text:
        raise InputError(f"{text}: expected a list of values, choice(...) or range(...)")
    return [f"{key}={value}" for value in islice(override.sweep_string_iterator(), most)]


def write_override(key: str, value: Any) -> str:
    """Quoted for Hydra and for the shell."""
    return shlex.quote(f"{key}={_written(value)}")


def command_line(command: str, *trees: Mapping[str, Any]) -> str:
    """Settings as the command that a user would type. It is only ever shown."""
    pairs = (pair for tree in trees for pair in leaves(tree))
    return " ".join([f"simho {command}", *(write_override(*pair) for pair in pairs)])


def _parse(text: str) -> tuple[str, "Override | str"]:
    # The Python entry points parse nothing, and should not wait for Hydra's import.
    from hydra.core.override_parser.overrides_parser import OverridesParser
    from hydra.errors import HydraException

    key, _, value = text.partition("=")
    key = key.lstrip("+~")
    if key in VERBATIM:
        return key, value[1:-1] if re.fullmatch(r"'.*'|\".*\"", value) else value
    try:
        return key, OverridesParser.create().parse_override(text)
    except (HydraException, RecursionError):
        if value.startswith(("[", "{")):
            raise InputError(f"{key}={value:.200}: cannot be read; put text in quotes") from None
        return key, value  # such as a path with letters that Hydra's grammar lacks


def _written(value: Any) -> str:
    if isinstance(value, Mapping):
        return "{" + ",".join(f"{key}:{_written(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ",".join(map(_written, value)) + "]"
    if isinstance(value, bool | int | float | None):
        return json.dumps(value)
    text = str(value)
    plain = re.fullmatch(r"(\.*/|[A-Za-z_])[\w./:-]*", text, re.ASCII) and text.lower() not in WORDS
    return text if plain else '"' + text.replace('"', '\\"') + '"'
