"""Writing CSV in which a user's text stays text."""

import csv
import math
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import Any, TextIO

FORMULA_STARTS = ("=", "+", "-", "@")


def write_csv(path: Path, header: Iterable[str], rows: Iterable[Iterable[Any]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        write_rows(file, header, rows)


def write_rows(file: TextIO, header: Iterable[str], rows: Iterable[Iterable[Any]]) -> None:
    csv.writer(file).writerows(map(_cell, row) for row in chain([header], rows))


def as_text(text: str) -> str:
    """A spreadsheet reads what follows an apostrophe as text."""
    return "'" + text if text.lstrip().startswith(FORMULA_STARTS) else text


def _cell(value: Any) -> Any:
    if isinstance(value, str | Path):
        return as_text(str(value))
    return None if isinstance(value, float) and not math.isfinite(value) else value
