"""What every command is: a job that is checked first, and then run."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryFile

from simho_metaheuristics.core.errors import InputError, require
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
    if path:
        with _refusing(f"{key}={path}"):
            fits = path.parent.is_dir() and not path.is_dir()
            require(fits, key, str(path), "a file in a folder that exists")
            _try_writing(path)
    return path


def _try_writing(path: Path) -> None:
    """Permissions do not tell of a read-only disk, or of a name that it cannot hold."""
    if not path.exists():
        TemporaryFile(dir=path.resolve().parent).close()
    elif not path.is_fifo():  # whose reader would take that for the end
        path.open("a").close()


def write_file(path: Path, text: str) -> None:
    with _refusing(str(path)):
        path.write_text(text, "utf-8")


@contextmanager
def _refusing(what: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{what} cannot be written: {error.strerror}") from None


def write_output(path: Path | None, result: Result | list[Result] | None) -> None:
    if path and result is not None:
        write_file(path, json.dumps(as_json(result), indent=2, ensure_ascii=False) + "\n")
