"""A YAML file with the keys of a command."""

from pathlib import Path
from typing import Any

from simho_metaheuristics.core.errors import InputError
from tuner.app.config.catalog import take_defaults
from tuner.app.config.keys import GROUPS
from tuner.core.trees import leaves, read_yaml


def read_study_file(path: Path) -> list[tuple[str, Any]]:
    """Its assignments in order. Hydra's `defaults` list may choose the options of groups."""
    tree = read_yaml(path)
    entries = take_defaults(tree, path)
    assignments: list[tuple[str, Any]] = []
    for entry in entries if "_self_" in entries else [*entries, "_self_"]:
        if entry == "_self_":
            assignments += [(str(key), value) for key, value in tree.items()]
        elif isinstance(entry, dict):
            assignments += [(_group(str(key), path), name) for key, name in entry.items()]
        else:
            base = path.parent / str(entry)
            base = base if base.suffix in (".yaml", ".yml") else Path(f"{base}.yaml")
            remedy = f"give both files, the base first: {base} {path}"
            raise InputError(
                f"{path}: defaults names '{entry}', but it can only choose options of groups; "
                + (remedy if base.is_file() else f"and there is no {base}")
            )
    if all(value is None for _, value in leaves(dict(assignments))):
        raise InputError(f"{path}: it sets nothing; expected lines of the form 'key: value'")
    return assignments


def _group(key: str, path: Path) -> str:
    """Without Hydra's words before it, such as `override`."""
    if (group := key.rpartition(" ")[2].lstrip("/")) not in GROUPS:
        raise InputError(f"{path}: defaults names '{key}'; the groups are {', '.join(GROUPS)}")
    return group
