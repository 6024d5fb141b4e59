"""The files that a command, a script or a piece of text names."""

import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import pairwise, product, starmap
from pathlib import Path

from simho_metaheuristics.adapters.dependencies.imports import (
    imported_by,
    is_installed,
    module_files,
)

SCRIPTS = (".py", ".sh", ".bash", ".r", ".jl", ".rb", ".pl", ".js", ".m", ".lua", ".awk")
MAX_SCRIPT_BYTES = 2**20
QUOTED = re.compile(r"""(?=["']([^"'\n]+)["'])""")
WORD = re.compile(r"""[^\s"'`=,;:<>|&@(){}\[\]]+""")
COMMENT = re.compile(r"^\s*#.*", re.MULTILINE)


def holds_data(path: Path) -> bool:
    """An empty file is a flag or a lock, which steers a run and is no part of the question."""
    with suppress(OSError):  # another worker may have just removed it
        return path.is_file() and path.stat().st_size > 0
    return False


def files_named(texts: Iterable[str], folders: Sequence[Path]) -> set[Path]:
    """Those that exist in one of these folders, or in a folder that another text names."""
    names = set(texts)
    inner = {path for path in _existing(folders, names) if path.is_dir()}
    return {path for path in _existing({*folders, *inner}, names) if holds_data(path)}


def named_in_command(words: Sequence[str], directory: Path) -> set[Path]:
    """The files and folders among its arguments, such as a.txt in `--input=a.txt`."""
    modules = [f"{module}.__main__" for flag, module in pairwise(words) if flag == "-m"]
    files = (str(file) for module in modules for file in module_files(module, [directory]))
    return _existing([directory], {*words, *_names(" ".join(words)), *files})


def reached_from(path: Path, directory: Path) -> set[Path]:
    """A file and, if it is a script, those that it names or imports, however indirectly."""
    found, waiting = set(), [path]
    while waiting:
        if (path := waiting.pop()) not in found:
            found.add(path)
            names = _names(os.path.expandvars(COMMENT.sub("", _script(path))))
            # $HERE/a.txt, or "$(dirname "$0")/a.txt"
            names |= {name.partition("/")[2] for name in names if name.startswith(("$", "/"))}
            waiting += files_named(names, [directory, path.parent]) | imported_by([path])
    return found


def _script(path: Path) -> str:
    """Its text, which is empty for a file of another kind."""
    with suppress(OSError):  # it cannot be read, or a run has just removed it
        if path.is_file():
            with path.open(errors="replace") as file:
                if (start := file.read(2)) == "#!" or path.suffix.lower() in SCRIPTS:
                    return start + file.read(MAX_SCRIPT_BYTES)
    return ""


def _names(text: str) -> set[str]:
    return {*WORD.findall(text), *QUOTED.findall(text)}


def _existing(folders: Iterable[Path], names: Iterable[str]) -> set[Path]:
    """Of the user's own. Links are not followed, as they may point elsewhere next time."""
    # By os.path, which is several times as fast, and takes any text for a name that may be missing.
    pairs = product(folders, map(os.path.expanduser, filter(None, names)))
    found = map(os.path.normpath, filter(os.path.exists, starmap(os.path.join, pairs)))
    return {Path(path) for path in found if not is_installed(path)}
