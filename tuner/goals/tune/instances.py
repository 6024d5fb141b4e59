"""The instances of a tuning: finding them, naming them, and knowing them by their content."""

import glob
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from numbers import Real
from pathlib import Path
from typing import Any, Self

import numpy as np

from simho_metaheuristics.adapters.dependencies.digests import file_digest, value_digest
from simho_metaheuristics.adapters.lines import content_lines, files_below
from simho_metaheuristics.core.errors import InputError, SettingError, require
from tuner.core.rows import Label
from tuner.core.tasks import Task
from tuner.goals.tune.spec import TuneSpec

INSTANCES = "a folder, a pattern such as 'data/*.cnf', a list, or @FILE with one on each line"
MAX_INSTANCES = 1_000_000
MAX_LABEL = 200


@dataclass(frozen=True)
class InstanceSet(Sequence[Any]):
    """As a sequence, what the target is handed."""

    items: Sequence[Any]
    labels: Sequence[Label] | None = None
    """Where the items do not tell."""
    contents: Sequence[Any] | None = None
    """What each one's digest is of. None in a study that is not kept."""

    @classmethod
    def of(cls, items: Sequence[Any], stored: bool, directory: str = ".") -> Self:
        """Files count by name and content, wherever they lie."""

        def content(part: Any) -> Any:
            if isinstance(part, list):
                return list(map(content, part))
            if isinstance(part, str | Path) and os.path.isfile(path := Path(directory, part)):  # noqa: PTH113
                return path.name, file_digest(path)
            return part

        return cls(items, contents=list(map(content, items)) if stored else None)

    def __getitem__(self, position: Any) -> Any:
        return self.items[position]

    def __len__(self) -> int:
        return len(self.items)

    @property
    def fingerprint(self) -> str | None:
        return f"{len(self)}, content {value_digest(self.contents)}" if self.contents else None

    def identify(self, position: int) -> tuple[Label, str | None]:
        """Its label and its digest."""
        if (item := self.items[position]) is None:
            return None, None
        label = self.labels[position] if self.labels else label_of(item, position)
        return label, value_digest(self.contents[position]) if self.contents else None


class Instances:
    def __init__(self, train: InstanceSet, test: InstanceSet) -> None:
        self.train, self.test = train, test
        self._known: dict[tuple[bool, int], tuple[Label, str | None]] = {}

    def of(self, task: Task) -> Any:
        return (self.test if task.test else self.train)[task.instance]

    def identify(self, task: Task) -> tuple[Label, str | None]:
        """Once, and before its first run, as a target may change what it is handed."""
        if (key := (task.test, task.instance)) not in self._known:
            self._known[key] = (self.test if task.test else self.train).identify(task.instance)
        return self._known[key]


def list_instances(spec: TuneSpec) -> tuple[list[Any], list[Any]]:
    """For training and for testing. Without any, the one instance is None."""
    train = _listed(spec.instances, "instances")
    test = _listed(spec.test_instances, "test_instances")
    require(train or not test, "instances", None, f"{INSTANCES}, as test_instances is set")
    return train or [None], test


def label_of(instance: Any, position: int) -> Label:
    if isinstance(instance, str | Path):
        return str(instance)
    if isinstance(instance, Real) and isinstance(
        number := np.asarray(instance).item(), int | float
    ):
        return number
    # A long or empty description would not tell one instance from another.
    text = "" if type(instance).__repr__ is object.__repr__ else repr(instance)
    return text if 0 < len(text) <= MAX_LABEL and "\n" not in text else f"#{position + 1}"


def _listed(given: Any, key: str) -> list[Any]:
    if given is None:
        return []
    if isinstance(given, str | Path):
        found = _found(str(given))
    elif isinstance(given, Iterable) and not isinstance(given, Mapping):
        found = sorted(given, key=repr) if isinstance(given, set | frozenset) else _first(given)
    else:
        raise SettingError(key, given, INSTANCES)
    require(found, key, given, f"{INSTANCES}; this gives none")
    if len(found) > MAX_INSTANCES:
        raise InputError(f"{key}: more than the limit of {MAX_INSTANCES:,} instances")
    return found


def _first(instances: Iterable[Any]) -> list[Any]:
    """Enough to tell that there are too many, as a generator may never end."""
    return list(islice(instances, MAX_INSTANCES + 1))


def _found(text: str) -> list[Any]:
    if text.startswith("@"):
        return [line for _, line in content_lines(Path(text[1:]).expanduser(), r"^\s*#")]
    path = Path(text).expanduser()
    if path.is_dir():
        return list(map(str, files_below(path)))
    matches = [str(path)] if path.exists() else glob.glob(str(path), recursive=True)  # noqa: PTH207
    return sorted(match for match in matches if Path(match).is_file())
