"""The YAML files that commands and groups are made of: ours, and those of `--config-dir`."""

import sys
from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path

from simho_metaheuristics.core.errors import InputError, unknown
from tuner.core.trees import CONF, MAX_DEPTH, Tree, merged, read_packaged, read_yaml


def take_defaults(tree: Tree, path: Path) -> list[object]:
    """Removes Hydra's `defaults` list from a file's tree."""
    entries = tree.pop("defaults", None) or []
    if not isinstance(entries, list):
        raise InputError(f"{path}: defaults is {entries!r:.60}; expected a list")
    return entries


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

    def usual_params(self, heuristic: str) -> Tree:
        """Those of its file, if it has one."""
        tree = self.load("heuristic", heuristic) if heuristic in self.names("heuristic") else {}
        return dict(tree.get(heuristic, tree).get("params") or {})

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
        own = deepcopy(read_packaged(path)) if path.is_relative_to(CONF) else read_yaml(path)
        if not own:
            raise InputError(f"{path}: it sets nothing; expected lines of the form 'key: value'")
        tree: Tree = {}
        for base in take_defaults(own, path):
            if base != "_self_":
                inherited = self.load(group, str(base), depth + 1)
                tree = merged(
                    tree, {name if key == base else key: v for key, v in inherited.items()}
                )
        return merged(tree, own)
