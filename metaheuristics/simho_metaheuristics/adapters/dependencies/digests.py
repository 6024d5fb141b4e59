"""Digests of files and of values, as they go into a study's settings."""

import sys
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType

from simho_metaheuristics.adapters.dependencies.collector import Dependencies, current
from simho_metaheuristics.adapters.dependencies.contents import Content, content_of
from simho_metaheuristics.adapters.dependencies.hashing import bytes_digest
from simho_metaheuristics.adapters.dependencies.imports import file_of, imported_by
from simho_metaheuristics.adapters.dependencies.mentions import files_named, named_in_command
from simho_metaheuristics.core.errors import InputError

_found_as: dict[tuple[str, str], tuple[str, str]] = {}
"""The digests of values as a study left them, and as it had found them."""


def file_digest(path: Path) -> str:
    current().digested.add(path.resolve())
    try:
        return "content " + bytes_digest(path)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def source_digest(module: ModuleType | None) -> str | None:
    return bytes_digest(path) if (path := file_of(module)) else None


def value_digest(value: object) -> str:
    """Of a function: of its code, the user's functions that it calls, and the data that they read.

    The text of the main script is left out, since the budget is written there too.
    """
    content, dependencies = content_of(value), current()
    if callable(value) and (script := file_of(sys.modules["__main__"])):
        dependencies.digested.add(script)
    digest, layout = _found_as.get(key := (content.digest, content.layout), key)
    dependencies.values.append(value)
    dependencies.digests.append(digest)
    dependencies.layouts.append(layout)
    dependencies.opaque += content.opaque
    dependencies.digested |= content.sources
    collect_files(content)
    return digest


def collect_command(words: Sequence[str], directory: Path) -> None:
    """Words that depend on a run are seen when it starts."""
    dependencies, named = current(), named_in_command(words, directory.absolute())
    scripts = (path for word in words[:2] if (path := directory.absolute() / word) in named)
    dependencies.add_code(next((path.parent for path in scripts), directory))
    dependencies.directory = directory.resolve()
    dependencies.arguments |= named


def collect_files(content: Content) -> None:
    dependencies = current()
    if content.has_code:
        dependencies.add_code(content.home)
    dependencies.files |= imported_by(content.modules)
    # For compiled readers, whose opens are not seen. Their formats have suffixes.
    named = files_named(content.texts - content.written, [Path.cwd(), content.home])
    dependencies.files |= {path for path in named if path.suffix}


def forgive_changes(dependencies: Dependencies) -> None:
    """What a study did to its values, such as refit a model, makes no other question of them."""
    found = zip(dependencies.digests, dependencies.layouts, strict=True)
    for value, before in zip(dependencies.values, found, strict=True):
        content = content_of(value)
        _found_as[content.digest, content.layout] = before
