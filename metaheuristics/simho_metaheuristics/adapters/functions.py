"""A user's Python function, given as itself, as `file.py:name` or as `module:name`."""

import importlib
import sys
import traceback
import zlib
from collections.abc import Callable
from contextlib import chdir
from dataclasses import dataclass
from functools import cached_property, partial, update_wrapper
from pathlib import Path
from types import ModuleType
from typing import Any

from simho_metaheuristics.adapters.dependencies.collector import current
from simho_metaheuristics.adapters.dependencies.contents import content_of
from simho_metaheuristics.adapters.dependencies.digests import (
    collect_files,
    source_digest,
    value_digest,
)
from simho_metaheuristics.adapters.dependencies.imports import file_of, imported_by, is_installed
from simho_metaheuristics.adapters.dependencies.loading import (
    loading,
    read_on_import,
    stamp_of,
    was_loaded_here,
)
from simho_metaheuristics.core.errors import InputError, SettingError, require

FORMS = "a function, as file.py:name or module:name"
OURS = (str(Path(__file__).parents[1]), "<frozen importlib", str(Path(importlib.__file__).parent))
LOADED_FILES: dict[str, Path] = {}
"""By the names of their modules."""
_FOLDERS: dict[str, Path] = {}
"""Where modules went as they were loaded. Their functions run there, and all else does not."""


@dataclass(frozen=True)
class UserFunction:
    call: Callable[..., Any]
    name: str
    source: str | None = None
    """The digest of the file that it was loaded from."""

    @cached_property
    def digest(self) -> str:
        """For the fingerprint. It changes with the function's source, not with its path."""
        return f"{self.name}, content {self.source or value_digest(self.call)}"


def load_function(reference: Any, key: str) -> UserFunction:
    """`key` is the setting that errors name."""
    if isinstance(reference, UserFunction):
        return reference
    if callable(reference):
        name = getattr(reference, "__name__", type(reference).__name__)
        return UserFunction(reference, name.strip("<>"))
    require(isinstance(reference, str), key, reference, FORMS)
    place, _, name = reference.rpartition(":")
    require(place and name, key, reference, FORMS)
    is_file = place.lower().endswith(".py")
    if is_file:
        require(Path(place).expanduser().is_file(), key, reference, "a file that exists")
    try:
        with chdir(start := Path.cwd()), loading() as read:
            module = run_file(Path(place).expanduser().resolve()) if is_file else _import(place)
            if Path.cwd() != start:
                _FOLDERS[module.__name__] = Path.cwd()
    except (Exception, SystemExit) as error:
        if isinstance(error, ModuleNotFoundError) and f"{place}.".startswith(f"{error.name}."):
            raise SettingError(key, reference, f"{FORMS}; there is no module {place}") from None
        raise InputError(f"{place} could not be loaded:\n{user_traceback(error)}") from None
    function: Any = module
    for part in name.split("."):
        function = getattr(function, part, None)
    if not callable(function):
        own = [n for n, v in vars(module).items() if getattr(v, "__module__", 0) == module.__name__]
        raise SettingError(key, reference, f"a function of {place}: {', '.join(own) or 'none'}")
    file, source = file_of(module), source_digest(module)
    if file and not is_installed(file):
        _collect(function, file, read)
        # What a module read when the caller imported it is known only by the values that it holds.
        source = source if was_loaded_here(module.__name__) else None
    if folder := _FOLDERS.get(module.__name__):
        function = update_wrapper(partial(_call_in, folder, function), function, updated=())
    return UserFunction(function, name, source)


def _call_in(
    folder: Path, function: Callable[..., object], /, *args: object, **kwargs: object
) -> object:
    with chdir(folder):
        return function(*args, **kwargs)


def user_traceback(error: BaseException) -> str:
    """Without the frames of this package."""
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(OURS)]
    return "".join(report.format()).rstrip()


def make_importable(folder: Path) -> None:
    """Last on the path, so that a user's random.py hides nothing."""
    if (entry := str(folder.resolve())) not in sys.path:
        sys.path.append(entry)


def _collect(function: object, file: Path, read: set[Path]) -> None:
    dependencies, modules = current(), imported_by([file])
    dependencies.add_code(file.parent)
    dependencies.digested.add(file)
    dependencies.sources.append(f"{file} {stamp_of(file)}")
    dependencies.files |= modules | read | read_on_import(modules)
    collect_files(content_of(function, only_code=True))


def _import(name: str) -> ModuleType:
    make_importable(Path.cwd())
    importlib.invalidate_caches()
    return importlib.import_module(name)


def run_file(path: Path) -> ModuleType:
    """From its present text: cached bytecode misses an edit made within the same second."""
    make_importable(path.parent)
    module = ModuleType(f"{path.stem}_{zlib.crc32(bytes(path)):08x}")
    module.__file__ = str(path)
    sys.modules[module.__name__], LOADED_FILES[module.__name__] = module, path
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    return module
