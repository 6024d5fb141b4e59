"""Telling the user's files from installed ones, and finding the modules that theirs import."""

import ast
import os
import sys
import sysconfig
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

OUR_PACKAGES = ("tuner", "simho_metaheuristics", "simho_storage")
SYSTEM = ("/dev", "/etc", "/proc", "/run", "/sys")
PREFIXES = ("/", "/usr", "/usr/local", sys.prefix, sys.base_prefix)
BELOW_A_PREFIX = ("bin", "sbin", "lib", "lib64", "libexec", "share")
BELOW_HOME = (
    ".aws",
    ".cache",
    ".config",
    ".ipython",
    ".local/lib",
    ".local/share",
    ".netrc",
    ".ssh",
)
DISKS = ("/dev/shm/", "/run/media/", "/run/user/")


def is_installed(path: str | Path) -> bool:
    """Whether it belongs to a library or to the system, and so may differ between machines."""
    text = f"{path}{os.sep}"
    if "site-packages" in text or "dist-packages" in text or text.startswith(_libraries()):
        return True
    system = _system(os.getcwd())  # noqa: PTH109 (as text, since each opened file comes here)
    return text.startswith(system) and not text.startswith(DISKS)


def file_of(module: ModuleType | None) -> Path | None:
    name = module and vars(module).get("__file__")
    return Path(name).resolve() if isinstance(name, str) and Path(name).is_file() else None


def imported_by(files: Iterable[Path]) -> set[Path]:
    """Those that are the user's own, and their own modules that they import, however indirectly."""
    found, waiting = set(), list(files)
    while waiting:
        if (path := waiting.pop()) not in found and not is_installed(path):
            found.add(path)
            waiting += _imports(path) if path.suffix == ".py" else []
    return found


def module_files(name: str, first: Sequence[Path] = ()) -> Iterator[Path]:
    """Of a module and of the packages round it. Nothing is imported."""
    folders: Sequence[str] = [*map(str, first), *sys.path]
    parts = name.split(".")
    for depth, part in enumerate(parts, 1):
        loaded = sys.modules.get(".".join(parts[:depth]))
        # An editable install is on no path.
        spec = PathFinder.find_spec(part, folders) or (loaded and vars(loaded).get("__spec__"))
        if not spec:
            return
        if spec.has_location and spec.origin:
            yield Path(spec.origin).resolve()
        folders = list(spec.submodule_search_locations or ())


def _imports(path: Path) -> Iterator[Path]:
    try:
        tree = ast.parse(path.read_bytes())
    except (OSError, SyntaxError, ValueError):  # importing it fails too, so it imports nothing
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            for alias in node.names:
                yield from module_files(alias.name, [path.parent])
        elif isinstance(node, ast.ImportFrom) and node.level < len(path.parents):
            for alias in node.names:
                name = ".".join(filter(None, [node.module, alias.name]))
                yield from module_files(name, [path.parents[max(node.level - 1, 0)]])


@cache
def _libraries() -> tuple[str, ...]:
    ours = [spec.submodule_search_locations for n in OUR_PACKAGES if (spec := find_spec(n))]
    return _prefixes([sysconfig.get_path("stdlib"), *(f for found in ours for f in found or ())])


@cache
def _system(working_folder: str) -> tuple[str, ...]:
    """Except where the user works."""
    folders = [
        *map(Path, SYSTEM),
        *(Path(prefix, name) for prefix in PREFIXES for name in BELOW_A_PREFIX),
        *(Path("~", name).expanduser() for name in BELOW_HOME),
    ]
    return _prefixes(
        folder for folder in folders if not Path(working_folder).is_relative_to(folder)
    )


def _prefixes(folders: Iterable[str | Path]) -> tuple[str, ...]:
    return tuple({f"{each}{os.sep}" for f in folders for each in (f, Path(f).resolve())})
