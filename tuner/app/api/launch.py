"""From a command's arguments to its result."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any

from simho_metaheuristics.core.errors import InputError, require
from tuner.app.config.catalog import Catalog, read_yaml
from tuner.app.config.keys import Config
from tuner.app.config.overrides import read_override
from tuner.app.words.terminal import Terminal
from tuner.core.result import Result, as_json

Job = Callable[[Terminal], Result]
"""A command whose input has been checked. It prints its answer, and returns it."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C or SIGTERM ended a study. `result` is the best so far, if there is one."""

    def __init__(self, result: Result | None = None) -> None:
        super().__init__(result)
        self.result = result


@dataclass
class Invocation:
    command: str
    words: list[str] = field(default_factory=list)
    """The arguments that are no overrides: a YAML file, or what the command takes by position."""
    overrides: list[str] = field(default_factory=list)
    config_dirs: list[str] = field(default_factory=list)
    multirun: bool = False

    @classmethod
    def parse(cls, command: str, arguments: Sequence[str]) -> "Invocation":
        invocation, rest = cls(command), iter(arguments)
        for argument in rest:
            flag, _, value = argument.partition("=")
            if argument in ("-m", "--multirun"):
                invocation.multirun = True
            elif flag in ("-cd", "--config-dir"):
                invocation.config_dirs.append(value or next(rest, "(none)"))
            elif argument.startswith("-"):
                raise InputError(f"unknown flag {flag}: settings are written as key=value")
            elif "=" in argument or (argument.startswith("~") and "/" not in argument):
                invocation.overrides.append(argument)
            else:
                invocation.words.append(argument)
        return invocation

    def config(self) -> Config:
        catalog = Catalog(self.config_dirs)
        positions = list(catalog.load("command", self.command).get("_arguments_", ()))
        assignments: list[tuple[str, Any]] = []
        for word in self.words:
            if word.lower().endswith((".yaml", ".yml")):
                assignments += _assignments(Path(word))
            elif positions:
                assignments.append((positions.pop(0), word))
            else:
                shown = "a URL" if "://" in word else f"'{word}'"
                raise InputError(f"expected key=value or a YAML file, not {shown}")
        for key, value in map(read_override, self.overrides):
            if key.startswith(("hydra/", "hydra.")):
                raise InputError(f"{key} is for multiruns: add -m")
            assignments.append((key, value))
        return Config(self.command, assignments, catalog)


def launch(command: str, overrides: Sequence[str] = ()) -> Any:
    """Run any command in this process, printing nothing. With `-m`, returns a list of results."""
    return execute(Invocation.parse(command, list(map(str, overrides))), Terminal(quiet=True))


def execute(invocation: Invocation, terminal: Terminal) -> Result | list[Result]:
    if invocation.multirun:
        from tuner.app.api.multirun import multirun

        return multirun(invocation, terminal)
    config = invocation.config()
    output = None if config.declared("own_output") else output_path(config)
    try:
        result = prepare(config)(terminal)
    except Interrupted as interruption:
        write_output(output, interruption.result)
        raise
    write_output(output, result)
    return result


def prepare(config: Config) -> Job:
    return import_module(config.declared("target")).prepare(config)


def output_path(config: Config, key: str = "output") -> Path | None:
    """Checked before any budget is spent."""
    path = config.get(key, Path | None)
    fits = path is None or (path.parent.is_dir() and not path.is_dir())
    require(fits, key, str(path), "a file in a folder that exists")
    return path


def write_output(path: Path | None, result: Result | list[Result] | None) -> None:
    if path and result is not None:
        path.write_text(json.dumps(as_json(result), indent=2, ensure_ascii=False) + "\n", "utf-8")


def _assignments(path: Path) -> list[tuple[str, Any]]:
    """A study file has the keys of the command line, or Hydra's `defaults` list for groups."""
    tree = read_yaml(path)
    entries = [entry for entry in tree.pop("defaults", None) or () if isinstance(entry, dict)]
    chosen = [(key.split()[-1].lstrip("/"), name) for e in entries for key, name in e.items()]
    return chosen + [(str(key), value) for key, value in tree.items()]
