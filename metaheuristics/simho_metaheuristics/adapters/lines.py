"""Finding a tuning set-up's files, and reading their lines with errors that name the place."""

import math
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from simho_metaheuristics.core.errors import InputError
from simho_metaheuristics.core.files import MEGABYTE, read_text

MAX_LINE = 20_000


def content_lines(path: Path, comment: str = "#") -> Iterator[tuple[int, str]]:
    """Numbered and stripped, without blank lines, and cut where the pattern `comment` matches."""
    for number, line in enumerate(read_text(path, 16 * MEGABYTE).split("\n"), 1):
        if text := re.split(comment, line, maxsplit=1)[0].replace("\xa0", " ").strip():
            if len(text) > MAX_LINE:
                raise InputError(f"{path}, line {number}: longer than {MAX_LINE:,} characters")
            yield number, text


@contextmanager
def located(path: Path, line: int | None = None) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}{f', line {line}' if line else ''}: {error}") from None


def as_number(text: str) -> float | None:
    """None unless the text is a finite number."""
    try:
        return number if math.isfinite(number := float(text)) and "_" not in text else None
    except ValueError:
        return None


def files_below(folder: Path) -> list[Path]:
    """Sorted, without hidden ones."""
    found = []
    for place, folders, names in os.walk(folder, followlinks=True):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [Path(place, name) for name in names if not name.startswith(".")]
    return sorted(found)
