"""Which study a command means. Old results never answer a changed question."""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from tuner.core.result import as_json

MAX_PART = 40


def canonical(settings: Mapping[str, Any]) -> dict[str, Any]:
    """As they come back from storage."""
    return dict(json.loads(json.dumps(as_json(settings), default=_described)))


def class_name(target: str) -> str:
    """What a `_target_` is called wherever it lives. Optuna has namesakes of our samplers."""
    package, name = target.partition(".")[0], re.split(r"[.:]", target)[-1]
    return f"{package}:{name}" if package in ("tuner", "optuna") and ":" not in target else name


def without_paths(node: Any) -> Any:
    if not isinstance(node, Mapping):
        return node
    tree = {key: without_paths(item) for key, item in node.items()}
    target = node.get("_target_")
    moved = isinstance(target, str) and not target.startswith(("tuner:", "optuna:"))
    return tree | {"_target_": class_name(str(target))} if moved else tree


def default_name(parts: Sequence[object], settings: Mapping[str, Any]) -> str:
    words = [re.sub(r"[^\w.+-]+", "_", str(part))[:MAX_PART] for part in parts if part != ""]
    text = json.dumps(dict(_flattened(settings)), sort_keys=True)
    return "-".join([*words, hashlib.sha256(text.encode()).hexdigest()[:8]])


def differences(stored: Mapping[str, Any], asked: Mapping[str, Any]) -> list[str]:
    old, new = dict(_flattened(stored)), dict(_flattened(asked))
    return [
        f"  {key}: {_shown(old, key)} -> {_shown(new, key)}"
        for key in old | new
        if _shown(old, key, None) != _shown(new, key, None)
    ]


def _flattened(tree: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Unset keys are left out, so that a release which adds one keeps its studies."""
    for key, value in tree.items():
        if isinstance(value, Mapping):
            yield from _flattened(value, f"{prefix}{key}.")
        elif value is not None:
            yield prefix + key, int(value) if isinstance(value, float) and value % 1 == 0 else value


def _shown(settings: Mapping[str, Any], key: str, width: int | None = 120) -> str:
    return json.dumps(settings[key], ensure_ascii=False)[:width] if key in settings else "(unset)"


def _described(value: Any) -> str:
    return getattr(value, "__qualname__", None) or str(value)
