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


def _cell(value: Any) -> Any:
    """A spreadsheet reads what follows an apostrophe as text. Numbers are left as they are."""
    if isinstance(value, str) and value.lstrip().startswith(FORMULA_STARTS):
        return "'" + value
    return None if isinstance(value, float) and not math.isfinite(value) else value
