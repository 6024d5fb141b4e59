"""A command's arguments."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from simho_metaheuristics.core.errors import InputError
from tuner.app.config.catalog import Catalog
from tuner.app.config.keys import Config
from tuner.app.config.overrides import read_override
from tuner.app.config.study_file import read_study_file


@dataclass
class Invocation:
    command: str
    words: list[str] = field(default_factory=list)
    """The arguments that are no overrides: a YAML file, or what the command takes by position."""
    overrides: list[str] = field(default_factory=list)
    config_dirs: list[str] = field(default_factory=list)
    multirun: bool = False
    from_shell: bool = False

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
                assignments += read_study_file(Path(word))
            elif positions:
                assignments.append((positions.pop(0), word))
            else:
                shown = "a URL" if "://" in word else f"'{word}'"
                raise InputError(f"expected key=value or a YAML file, not {shown}")
        for key, value in map(read_override, self.overrides):
            if key.startswith(("hydra/", "hydra.")):
                raise InputError(f"{key} is for multiruns: add -m")
            assignments.append((key, value))
        config = Config(self.command, assignments, catalog)
        config.from_shell = self.from_shell
        return config
