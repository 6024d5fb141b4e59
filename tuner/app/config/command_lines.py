"""Settings as the command that a user would type. It is only ever shown."""

from collections.abc import Iterator, Mapping
from typing import Any

from tuner.app.config.overrides import write_override


def command_line(command: str, *trees: Mapping[str, Any]) -> str:
    pairs = (pair for tree in trees for pair in _dotted(tree))
    return " ".join([f"simho {command}", *(write_override(*pair) for pair in pairs)])


def _dotted(tree: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in tree.items():
        if isinstance(value, Mapping):
            yield from _dotted(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value
