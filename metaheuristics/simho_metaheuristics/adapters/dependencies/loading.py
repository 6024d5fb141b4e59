"""Importing the user's modules as they are now, and remembering which files that read."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TypeAlias

from simho_metaheuristics.adapters.dependencies.collector import Dependencies
from simho_metaheuristics.adapters.dependencies.imports import file_of, is_installed
from simho_metaheuristics.adapters.dependencies.mentions import named_in_command
from simho_metaheuristics.adapters.dependencies.watching import Watcher, watching

Stamp: TypeAlias = tuple[int, int, int] | None

_modules: dict[str, dict[Path, Stamp]] = {}
"""Those that were imported for the user, each with all that was read on that occasion."""


def stamp_of(path: str | Path) -> Stamp:
    """It changes when the file is written. None if there is none."""
    try:
        status = os.stat(path)  # noqa: PTH116
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


class Reads(Watcher):
    def __init__(self) -> None:
        self.paths: set[Path] = set()
        self.written: set[Path] = set()

    def reads(self, path: str) -> None:
        self.paths.add(Path(path))

    def writes(self, path: str) -> None:
        self.written.add(Path(path))

    def runs(self, words: list[str], directory: Path) -> None:
        self.paths |= named_in_command(words, directory)


@contextmanager
def noting_reads(dependencies: Dependencies) -> Iterator[None]:
    """For the user's code that runs before the work does, such as a problem's constructor."""
    reads = Reads()
    with nullcontext() if dependencies.home is None else watching(reads):
        yield
    dependencies.files |= reads.paths - reads.written


@contextmanager
def loading() -> Iterator[set[Path]]:
    """Gives the set that holds, afterwards, the files and patterns that the imports read."""
    for name, stamps in list(_modules.items()):
        if any(stamp_of(path) != stamp for path, stamp in stamps.items()):
            del _modules[name]
            sys.modules.pop(name, None)
    before, reads = dict(sys.modules), Reads()
    with watching(reads):
        yield reads.paths
    reads.paths -= reads.written
    stamps = {path: stamp_of(path) for path in reads.paths}
    for name, module in list(sys.modules.items()):
        if before.get(name) is not module and (file := file_of(module)) and not is_installed(file):
            _modules[name] = stamps | {file: stamp_of(file)}


def read_on_import(files: set[Path]) -> set[Path]:
    """By the modules among these files, in case that they were imported earlier."""
    loaded = (
        stamps for name, stamps in _modules.items() if file_of(sys.modules.get(name)) in files
    )
    return {path for stamps in loaded for path in stamps}


def was_loaded_here(name: str) -> bool:
    return name in _modules
