"""What the user asked for, whether by Python's keywords or by a command's keys."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from functools import cache
from typing import Annotated, Any, NamedTuple, Self, get_args, get_origin, get_type_hints

from simho_metaheuristics.core.errors import InputError, require
from tuner.core.conversion import convert
from tuner.core.trees import Tree, merged

DEFAULT_STORAGE, MEMORY = "sqlite:///simho.db", "memory"
MAX_WORKERS, MAX_NAME = 1024, 400


class Key(NamedTuple):
    """A field's name in a command, where that is not the field's own."""

    name: str
    positive: bool = False


@dataclass(frozen=True, kw_only=True)
class Spec:
    """Its fields are converted to their annotations, or refused under their keys."""

    def __post_init__(self) -> None:
        for name, (kind, key) in self._declared().items():
            vars(self)[name] = value = convert(vars(self)[name], kind, key.name)
            if key.positive:
                check_positive(key.name, value)

    def overridden(self, tree: Tree) -> Self:
        """With the values of those keys of a command that are its own."""
        changes = {}
        for name, (_, key) in self._declared().items():
            value: Any = tree
            for part in key.name.split("."):
                value = value.get(part) if isinstance(value, Mapping) else None
            if value is not None:
                changes[name] = merged(vars(self), {name: value})[name]
        return replace(self, **changes)

    def given(self) -> Tree:
        """What is not at its default, by its dotted key."""
        declared, values = self._declared(), vars(self)
        return {
            declared[each.name][1].name: value
            for each in fields(self)
            if (value := values[each.name]) is not each.default
            and not (isinstance(value, str | int | float) and value == each.default)
        }

    @classmethod
    @cache
    def _declared(cls) -> dict[str, tuple[Any, Key]]:
        hints = get_type_hints(cls, include_extras=True).items()
        return {
            name: get_args(hint) if get_origin(hint) is Annotated else (hint, Key(name))
            for name, hint in hints
        }


@dataclass(frozen=True, kw_only=True)
class StorageSpec(Spec):
    storage: Annotated[Any, Key("storage.url")] = None
    patience: Annotated[float | None, Key("storage.patience", positive=True)] = None

    def __post_init__(self) -> None:
        if not isinstance(self.storage, str | None):  # the usual message would repeat a password
            raise InputError(f"storage.url: expected text, such as {DEFAULT_STORAGE}")
        super().__post_init__()

    @property
    def url(self) -> str:
        return self.storage or os.environ.get("SIMHO_STORAGE") or DEFAULT_STORAGE

    @property
    def stored(self) -> bool:
        return self.url != MEMORY


@dataclass(frozen=True, kw_only=True)
class StudySpec(StorageSpec):
    """An unset seed is 0, and unset workers are 1, unless a file such as irace's has its own."""

    seed: int | None = None
    workers: int | None = None
    study: str | None = None
    force: bool = False
    isolate: bool | None = None
    lease_seconds: float | None = None
    depends_on: Any = None
    attempt_evaluations: Annotated[int | None, Key("attempt.evaluations", positive=True)] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        check_seed(self.seed or 0)
        workers = self.workers
        require(workers is None or 1 <= workers <= MAX_WORKERS, "workers", workers, "1 to 1,024")
        named = self.study is None or is_study_name(self.study)
        require(named, "study", self.study, "1 to 400 printable characters")
        lease = self.lease_seconds
        require(lease is None or 1 <= lease <= 86_400, "lease_seconds", lease, "1 to 86,400")


@dataclass(frozen=True, kw_only=True)
class SearchSpec(StudySpec):
    """What `solve` and `tune` share. Any limit that is given turns the usual budget off."""

    attempts: Annotated[int | None, Key("budget.attempts", positive=True)] = None
    evaluations: Annotated[int | None, Key("budget.evaluations", positive=True)] = None
    seconds: Annotated[float | None, Key("budget.seconds", positive=True)] = None
    maximize: bool = False
    objectives: Any = None


def check_positive(key: str, value: float | None) -> None:
    require(value is None or 0 < value < 1e15, key, value, "a positive number below 10^15")


def check_seed(seed: int) -> int:
    require(0 <= seed < 2**63, "seed", seed, "a whole number from 0 to 2^63 - 1")
    return seed


def is_study_name(name: object) -> bool:
    return isinstance(name, str) and 0 < len(name) <= MAX_NAME and name.isprintable()
