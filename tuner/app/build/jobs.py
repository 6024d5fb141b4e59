"""What every command is: a job that is checked first, and then run."""

import json
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from simho_metaheuristics.core.errors import require
from tuner.app.config.keys import Config
from tuner.app.words.terminal import Terminal
from tuner.core.results import Result, as_json

Job = Callable[[Terminal], Result]
"""A command whose input has been checked. It prints its answer, and returns it."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C or SIGTERM ended a study. `result` is the best so far, if there is one."""

    def __init__(self, result: Result | None = None) -> None:
        super().__init__(result)
        self.result = result


def prepare(config: Config) -> Job:
    return import_module(config.declared("target")).prepare(config)


def output_path(config: Config, key: str = "output") -> Path | None:
    return checked_path(config.get(key, Path | None), key)


def checked_path(path: Path | None, key: str) -> Path | None:
    """Before any budget is spent."""
    fits = path is None or (path.parent.is_dir() and not path.is_dir())
    require(fits, key, str(path), "a file in a folder that exists")
    return path


def write_output(path: Path | None, result: Result | list[Result] | None) -> None:
    if path and result is not None:
        path.write_text(json.dumps(as_json(result), indent=2, ensure_ascii=False) + "\n", "utf-8")
