"""Seeing which files Python code opens, lists, or hands to a program."""

import glob
import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any, TypeVar

from simho_metaheuristics.adapters.dependencies.imports import is_installed

T = TypeVar("T")


class Watcher:
    """Is told of accesses that are about to happen, in any thread, and in forks."""

    def reads(self, path: str) -> None:
        """An absolute path that is not an installed one, or the pattern of a listing."""

    def writes(self, path: str) -> None: ...

    def runs(self, words: list[str], directory: Path) -> None: ...


_watchers: list[Watcher] = []
_busy = threading.local()


@contextmanager
def watching(watcher: Watcher) -> Iterator[None]:
    _listen()
    _watchers.append(watcher)
    try:
        yield
    finally:
        _watchers.remove(watcher)


def carried(task: Callable[..., T]) -> Callable[..., T]:
    """For a process that is no fork: it is watched as this one is."""
    present = list(_watchers)

    def watched(*arguments: object) -> T:
        with ExitStack() as stack:
            for watcher in present:
                stack.enter_context(watching(watcher))
            return task(*arguments)

    return watched


@contextmanager
def unwatched() -> Iterator[None]:
    """For this thread."""
    was, _busy.now = vars(_busy).get("now"), True
    try:
        yield
    finally:
        _busy.now = was


@cache
def _listen() -> None:
    sys.addaudithook(_hear)  # which cannot be taken back


def _hear(event: str, arguments: tuple[Any, ...]) -> None:
    if event in HANDLERS and _watchers and not vars(_busy).get("now"):
        # An error here would be raised in the user's call, which will fail on its own if it must.
        with unwatched(), suppress(OSError, ValueError, TypeError):
            HANDLERS[event](*arguments)


def _touch(path: str | bytes | os.PathLike[str], writes: bool = False) -> None:
    absolute = os.path.abspath(os.fsdecode(path))  # noqa: PTH100
    if not is_installed(absolute):
        for watcher in _watchers:
            (watcher.writes if writes else watcher.reads)(absolute)


def _callers() -> Iterator[str]:
    """Their modules, from the one that caused the event outwards."""
    frame = sys._getframe(1)
    while frame := frame.f_back:  # type: ignore[assignment]
        if (module := frame.f_globals.get("__name__", "")) != __name__:
            yield module


def _open(path: Any, mode: str | None, flags: int) -> None:
    if isinstance(path, int) or next(_callers()) == "tokenize":  # which reads for a traceback
        return
    name, writes = os.fsdecode(path), flags & (os.O_WRONLY | os.O_CREAT)
    if "__pycache__" not in name:
        _touch(name, bool(writes))
    elif name.endswith(".pyc") and not writes:
        _touch(source_from_cache(name))


def _list(folder: Any, pattern: str = "*") -> None:
    by_search = any(module.startswith(("importlib", "_frozen", "glob")) for module in _callers())
    if not isinstance(folder, int) and not by_search:
        _touch(Path(glob.escape(str(Path(os.fsdecode(folder or ".")).absolute())), pattern))


def _glob(pattern: Any, recursive: bool, root: Any, descriptor: int | None) -> None:
    _touch(Path(root or ".", os.fsdecode(pattern)))


def _connect(database: Any) -> None:
    if not any(module.startswith("simho_storage") for module in _callers()):
        _touch(os.fsdecode(database).removeprefix("file:").partition("?")[0])


def _run(words: Any, directory: Any = None) -> None:
    listed = [words] if isinstance(words, str | bytes | os.PathLike) else words
    for watcher in _watchers:
        watcher.runs(list(map(os.fsdecode, listed)), Path(directory or ".").absolute())


HANDLERS: dict[str, Callable[..., None]] = {
    "open": _open,
    "os.listdir": _list,
    "os.scandir": _list,
    "pathlib.Path.glob": _list,
    "glob.glob/2": _glob,
    "sqlite3.connect": _connect,
    "ctypes.dlopen": lambda name: _touch(name) if os.sep in str(name) else None,
    "os.system": _run,
    "subprocess.Popen": lambda program, words, directory, environment: _run(words, directory),
}
