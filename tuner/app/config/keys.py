"""A command's configuration: its defaults, the option chosen in each group, the user's keys."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from typing import Any, NamedTuple, TypeVar

from simho_metaheuristics.core.errors import InputError, require, unknown
from tuner.app.config.catalog import Catalog
from tuner.app.config.overrides import write_override
from tuner.core.conversion import convert, scalar
from tuner.core.spec import Spec, check_positive, check_seed
from tuner.core.trees import Tree, merged, nested

GROUPS = ("problem", "heuristic", "strategy", "sampler", "pruner")
S = TypeVar("S", bound=Spec)


class Option(NamedTuple):
    name: str
    values: Tree
    """Its file, with the user's keys on top."""


class Config:
    def __init__(
        self, command: str, assignments: Iterable[tuple[str, Any]], catalog: Catalog | None = None
    ) -> None:
        """Later assignments win. Keys are dotted; a value may be any Python object."""
        self.command, self.catalog = command, catalog or Catalog()
        self._defaults = self.catalog.load("command", command)
        self.choices: dict[str, Any] = {}
        """What the user chose in each group."""
        self.given: Tree = {}
        """All other keys that the user set."""
        self.from_shell = False
        """Whether the process is the command's own, so that the user's code need not share it."""
        self._used: set[str] = set()
        for key, value in assignments:
            self._assign(key.split("."), value)
        plain = {key: value for key, value in self.given.items() if key not in GROUPS}
        allowed = {k: v for k, v in self._defaults.items() if k != "about" and k[0] != "_"}
        _check_keys({**plain, **dict.fromkeys(filter(self.mentions, GROUPS))}, allowed)
        self.values = merged(allowed, plain)

    def get(self, key: str, kind: Any = Any) -> Any:
        """The value of a key outside the groups, converted to a type or refused."""
        value: Any = self.values
        for part in key.split("."):
            value = value.get(part) if isinstance(value, Mapping) else None
        return convert(value, kind, key)

    def positive(self, key: str, kind: type = int) -> Any:
        """A number above 0, or None."""
        value = self.get(key, kind | None)
        check_positive(key, value)
        return value

    @property
    def seed(self) -> int:
        return check_seed(self.get("seed", int))

    def spec(self, base: S) -> S:
        """The user's keys on top of a spec's defaults, or of Python's keywords."""
        return base.overridden(self.given)

    def all_given(self, spec: Spec) -> Tree:
        """Outside the choices of options, whether by a key or by a keyword."""
        return reduce(merged, itertools.starmap(nested, spec.given().items()), self.given)

    def refuse(self, keys: Iterable[str], reason: str, spec: Spec | None = None) -> None:
        given = self.given if spec is None else self.all_given(spec)
        for key in keys:
            if given.get(key) is not None or key in self.choices:
                raise InputError(f"{key} would have no effect {reason}")

    def run_command(self, kind: str, heuristic: str, params: Mapping[str, Any]) -> str:
        """The `simho run` that uses a configuration on the same problem."""
        own = (self.given.get("heuristic", {}).get(heuristic) or {}).get("params") or {}
        below = {key: self.given.get(key, {}) for key in ("problem", "attempt")}
        settings = [
            *(("--config-dir", str(folder)) for folder in self.catalog.folders),
            ("problem", kind),
            *((f"{group}.{k}", v) for group, keys in below.items() for k, v in keys.items()),
            ("heuristic", heuristic),
            *((f"heuristic.{heuristic}.params.{k}", v) for k, v in {**own, **params}.items()),
        ]
        return " ".join(["simho run", *(write_override(*pair) for pair in settings)])

    def declared(self, name: str) -> Any:
        """What the command's file says of the command itself, under `_name_`."""
        return self._defaults.get(f"_{name}_")

    def mentions(self, group: str) -> bool:
        return group in self.choices or group in self.given

    def option(self, group: str, default: str | None = None) -> Option:
        """A file in `group/COMMAND/` takes the place of the one in `group/`."""
        self._used.add(group)
        name = self.choices.get(group) or default or self.values[group]
        require(isinstance(name, str), group, name, "one name")
        own = f"{group}/{self.command}"
        tree = self.catalog.load(own if name in self.catalog.names(own) else group, name)
        return Option(name, merged(tree, self.given.get(group, {})))

    def options(self, group: str, default: Sequence[str]) -> list[Option]:
        """Of a group that takes a list, whose files nest their content under their own name."""
        self._used.add(group)
        chosen, given = self.choices.get(group, default), self.given.get(group, {})
        names = list(dict.fromkeys(map(str, chosen if isinstance(chosen, list) else [chosen])))
        require(names, group, chosen, "at least one name")
        trees = {name: self.catalog.load(group, name) for name in names}
        for name in given.keys() - trees.keys():
            raise unknown("key", name, trees, prefix=f"{group}.")
        return [
            Option(n, merged(tree.get(n, tree), given.get(n) or {})) for n, tree in trees.items()
        ]

    def refuse_unused(self, reason: str) -> None:
        for group in GROUPS:
            if self.mentions(group) and group not in self._used:
                raise InputError(f"{group} would have no effect {reason}")

    def _assign(self, path: list[str], value: Any) -> None:
        if path[0] in GROUPS and path[1:] in ([], ["name"]):
            if not isinstance(value, Mapping):
                self.choices[path[0]] = list(value) if isinstance(value, tuple) else value
                if value is None:
                    del self.choices[path[0]]
                return
            for key, item in value.items():
                self._assign([*path, *str(key).split(".")], item)
            return
        self.given = merged(self.given, nested(".".join(path), scalar(value)))


def _check_keys(given: Mapping[str, Any], allowed: Mapping[str, Any], prefix: str = "") -> None:
    """Below a key whose default is not a mapping of keys, anything goes."""
    for key, value in given.items():
        if key not in allowed:
            raise unknown("key", str(key), allowed, prefix)
        if isinstance(allowed[key], Mapping) and allowed[key]:
            if not isinstance(value, Mapping):
                keys = ", ".join(f"{prefix}{key}.{name}" for name in allowed[key])
                raise InputError(f"{prefix}{key} takes no value itself; its keys are {keys}")
            _check_keys(value, allowed[key], f"{prefix}{key}.")
