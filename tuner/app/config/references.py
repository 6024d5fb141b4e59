"""Parts of other files in a strategy, and the user's keys on top of them."""

import re
from collections.abc import Mapping
from typing import Any

from simho_metaheuristics.core.errors import InputError, require, unknown
from tuner.app.config.keys import Config
from tuner.core.trees import MAX_DEPTH

REFERENCE = re.compile(r"\$\{(sampler|pruner|strategy)(?::(\w+))?((?:\.\w+)*)\}")
"""`${sampler}` is the chosen one, `${sampler:tpe}` a named one, and
`${strategy:gbnm.selectors.start}` a part of a preset."""
MAX_NODES = 10_000


def resolved(node: Any, config: Config) -> Any:
    """A mapping with `_base_: REFERENCE` is that part, with the mapping's other keys on top."""
    count = 0

    def visit(node: Any, depth: int) -> Any:
        nonlocal count
        if depth > MAX_DEPTH or (count := count + 1) > MAX_NODES:
            raise InputError("strategy: its references lead in a circle, or to over 10,000 values")
        if isinstance(node, list):
            return [visit(item, depth + 1) for item in node]
        if isinstance(node, Mapping):
            tree = {key: visit(item, depth + 1) for key, item in node.items() if key != "about"}
            base = tree.pop("_base_", {})
            wanted = "a reference such as ${strategy:gbnm.selectors.start}"
            require(isinstance(base, Mapping), "_base_", base, wanted)
            return overlaid(base, tree) if "_base_" in node else tree
        if isinstance(node, str) and (match := REFERENCE.fullmatch(node)):
            return visit(_referred(match, config), depth + 1)
        return node

    return visit(node, 0)


def overlaid(base: Any, top: Any) -> Any:
    """Keys merge, but a part with another `_target_` takes none from the one that it replaces."""
    if not (isinstance(base, Mapping) and isinstance(top, Mapping)):
        return top
    if top.get("_target_", base.get("_target_")) != base.get("_target_"):
        return top
    return {**base, **{key: overlaid(base.get(key), value) for key, value in top.items()}}


def is_whole(part: Any) -> bool:
    """Whether it describes an object, rather than changing some keys of one."""
    return isinstance(part, str) or (
        isinstance(part, Mapping) and ("_target_" in part or "_base_" in part)
    )


def _referred(match: re.Match[str], config: Config) -> Any:
    group, name, path = match.groups()
    if not name and group == "strategy":
        raise InputError(f"{match[0]} names no preset, as ${{strategy:gbnm.selectors.start}} does")
    target: Any = config.catalog.load(group, name) if name else config.option(group).values
    if group != "strategy" and target.get("_target_") is None:
        for key in target.keys() - {"about", "_target_"}:
            raise InputError(f"{group}.{key} would have no effect with {group}=none")
        return None
    target = target if name else target | {"_key_": group}
    for part in path.split(".")[1:]:
        if not isinstance(target, Mapping) or part not in target:
            raise unknown(
                f"part of {match[0]}", part, target if isinstance(target, Mapping) else ()
            )
        target = target[part]
    return target
