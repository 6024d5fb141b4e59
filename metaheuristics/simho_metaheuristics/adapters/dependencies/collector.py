"""Gathers what the user's code depends on, while that code is being loaded."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Dependencies:
    """What the digests among a study's settings leave out."""

    home: Path | None = None
    """The folder of the user's first piece of code. None if all the code is ours."""
    directory: Path = field(default_factory=Path.cwd)
    """Where it runs."""
    files: set[Path] = field(default_factory=set)
    """Which the code imports or names. Some may turn out to be its output."""
    arguments: set[Path] = field(default_factory=set)
    """The files and folders that a program's command names."""
    digested: set[Path] = field(default_factory=set)
    """Files that are among the settings already."""
    values: list[object] = field(default_factory=list)
    """Functions and instances that were digested."""
    digests: list[str] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)
    """Tell apart the functions that were loaded from files, in this process."""
    layouts: list[str] = field(default_factory=list)
    """How the digested values are arranged, which tells [1, 23] from [12, 3]."""
    opaque: list[str] = field(default_factory=list)
    """Values that have no content to compare, such as a connection."""

    def add_code(self, folder: Path) -> None:
        self.home = self.home or folder.resolve()


_current: ContextVar[Dependencies] = ContextVar("dependencies")


def current() -> Dependencies:
    """Outside `collecting`, one that nobody reads."""
    return _current.get(None) or Dependencies()


@contextmanager
def collecting() -> Iterator[Dependencies]:
    token = _current.set(dependencies := Dependencies())
    try:
        yield dependencies
    finally:
        _current.reset(token)
