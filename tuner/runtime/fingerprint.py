"""Which study a command means. Old results never answer a changed question."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from simho_metaheuristics.adapters.dependencies.digests import file_digest
from simho_metaheuristics.adapters.dependencies.hashing import text_digest
from simho_metaheuristics.adapters.lines import files_below
from simho_metaheuristics.core.errors import require
from tuner.core.results import as_json
from tuner.core.trees import leaves

MAX_PART, DIGITS = 40, 8
CODE = "_code_"
"""Beside a `_target_` of the user's own: the digest of its source."""


def canonical(settings: Mapping[str, Any]) -> dict[str, Any]:
    """As they come back from storage."""
    return dict(json.loads(json.dumps(as_json(settings), default=_described)))


def declared_digests(given: object) -> list[str] | None:
    """Of `depends_on`. Files count by name and content, wherever they lie."""
    listed = given if isinstance(given, list | tuple) else [] if given is None else [given]
    digests = []
    for each in listed:
        wanted = "files or folders that exist"
        require(isinstance(each, str | Path), "depends_on", each, wanted)
        path = Path(str(each)).expanduser().absolute()
        require(path.exists(), "depends_on", str(each), wanted)
        if path.is_dir():
            files = (file for file in files_below(path) if not _is_ours(file))
            contents = [(file.relative_to(path).as_posix(), file_digest(file)) for file in files]
            digest = "content " + text_digest(json.dumps(contents))
        else:
            digest = file_digest(path)
        digests.append(f"{path.name}, {digest}")
    return sorted(digests) or None


def _is_ours(file: Path) -> bool:
    return "__pycache__" in file.parts or file.name.startswith("simho.db")


def class_name(target: object) -> str:
    """What a `_target_` is called wherever it lives. Optuna has namesakes of our samplers."""
    parts = re.split(r"[.:]", target if isinstance(target, str) else _described(target))
    return f"{parts[0]}:{parts[-1]}" if parts[0] in ("tuner", "optuna") else parts[-1]


def default_name(parts: Sequence[object], settings: Mapping[str, Any]) -> str:
    words = [re.sub(r"[^\w.+-]+", "_", str(part))[:MAX_PART] for part in parts if part != ""]
    text = json.dumps(dict(_flattened(settings)), sort_keys=True)
    return "-".join([*words, text_digest(text)[:DIGITS]])


def variant_of(name: str, number: int) -> str:
    """For one more study with the same settings, whose files differ. Number 0 is the first."""
    digest = text_digest(f"{name} {number}")[:DIGITS]
    return name[:-DIGITS] + digest if number else name


def are_akin(name: str, other: str) -> bool:
    """Whether two default names differ in their digests alone."""
    return name[:-DIGITS] == other[:-DIGITS]


def differences(stored: Mapping[str, Any], asked: Mapping[str, Any]) -> list[str]:
    old, new = dict(_flattened(stored)), dict(_flattened(asked))
    return [
        f"  {key}: {_shown(old, key)} -> {_shown(new, key)}"
        for key in old | new
        if _shown(old, key, None) != _shown(new, key, None)
        # Format 1 did not record the source of a user's selector.
        and not (key.endswith(CODE) and key not in old)
    ]


def _flattened(tree: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """Unset keys are left out, so that a release which adds one keeps its studies."""
    for key, value in leaves(tree):
        if value is not None:
            yield key, int(value) if isinstance(value, float) and value % 1 == 0 else value


def _shown(settings: Mapping[str, Any], key: str, width: int | None = 120) -> str:
    return json.dumps(settings[key], ensure_ascii=False)[:width] if key in settings else "(unset)"


def _described(value: Any) -> str:
    return getattr(value, "__qualname__", None) or str(value)
