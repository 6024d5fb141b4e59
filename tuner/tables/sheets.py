"""Reading a CSV table, as tools and spreadsheets write it."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice, takewhile
from pathlib import Path

from simho_metaheuristics.core.arrays import Array
from simho_metaheuristics.core.errors import InputError
from simho_metaheuristics.core.files import read_text
from tuner.tables.numerals import read_numbers

DELIMITERS = ",;\t|"
MAX_TITLE_ROWS = 50
INVISIBLE = re.compile("[\u200b\ufeff]|\x1b\\[[0-9;]*m")
"""Zero-width spaces, and a terminal's colour codes."""
INDEX = re.compile(r"|Unnamed: \d+(\.\d+)?|index|level_0")
"""What pandas calls the index of a frame that it saves, reads back or resets."""
Row = tuple[int, list[str]]


@dataclass(frozen=True)
class Sheet:
    path: Path
    header: list[str]
    lines: list[int]
    """Where each row is in the file."""
    rows: list[list[str]]
    decimal: str | None
    """The decimal mark, if the user said."""
    delimiter: str

    @classmethod
    def read(
        cls, path: Path, expected: Collection[str] = (), decimal: str | None = None
    ) -> "Sheet":
        """Names that are `expected` help to tell the header from the titles above it."""
        text = read_text(path)
        delimiter, header_line = _find_header(path, text[:1_000_000], set(map(_key, expected)))
        rows = _rows(path, text, delimiter, strict=True)
        first = next(row for line, row in rows if line == header_line)
        header, lines, body = list(map(_name, first[: _width(first)])), [], []
        for line, row in rows:
            # Files that were joined repeat their header.
            if row != first and not (_width(row) == 1 and row[0].startswith("#")):
                lines.append(line)
                body.append(
                    row if len(row) == len(header) else _fitted(path, line, row, len(header))
                )
        if not body:
            raise InputError(f"{path}: no rows below the column names")
        return cls(path, header, lines, body, decimal, delimiter)

    def find(self, name: str) -> int | None:
        """The column of that name, whatever its case and spacing."""
        found = [index for index, own in enumerate(self.header) if own == name]
        found = found or [i for i, own in enumerate(self.header) if _key(own) == _key(name)]
        if len(found) > 1:
            raise InputError(f"{self.path}: two columns are called '{name}'")
        return found[0] if found else None

    @property
    def indexed(self) -> int:
        """How many columns at the left hold a data frame's index."""
        return len(list(takewhile(INDEX.fullmatch, self.header)))

    def labels(self) -> list[str]:
        """A data frame's index, unless that only numbers the rows."""
        texts = self.texts(0) if self.indexed else []
        return texts if any(text and not text.isdecimal() for text in texts) else []

    def texts(self, column: int) -> list[str]:
        return [_name(row[column]) for row in self.rows]

    def names(self, column: int, blanks: bool = False) -> list[str]:
        """Texts that group rows. A second spelling of one would make a group of its own."""
        texts, title = self.texts(column), self.header[column] or "the first column"
        if not blanks and "" in texts:
            raise self.error(texts.index(""), f"{title} is empty")
        spellings: dict[str, str] = {}
        for text in dict.fromkeys(texts):
            plain = re.sub(r"^(\d+)\.0$", r"\1", text.casefold())
            if (other := spellings.setdefault(plain, text)) != text:
                raise self.error(
                    texts.index(text),
                    f"{title} is '{text:.40}', but '{other:.40}' on line "
                    f"{self.lines[texts.index(other)]}; spell them alike, or rename one",
                )
        return texts

    def numbers(self, column: int) -> Array:
        """A missing value is NaN."""
        cells = [row[column] for row in self.rows]
        # Where semicolons separate, 1.234 may well be a thousand.
        trusting = self.decimal == "." or (self.decimal is None and self.delimiter != ";")
        return read_numbers(
            cells,
            self.decimal,
            trusting,
            lambda row, why: self.error(row, f"{self.header[column]} is '{cells[row]:.40}'{why}"),
        )

    def error(self, row: int, problem: str) -> InputError:
        return InputError(f"{self.path}, line {self.lines[row]}: {problem}")


def _find_header(path: Path, start: str, expected: set[str]) -> tuple[str, int]:
    """The row with the most expected names; then the first that is as wide as the table."""
    candidates = []
    for delimiter in DELIMITERS:
        rows = list(islice(_rows(path, start, delimiter, strict=False), 2 * MAX_TITLE_ROWS))
        widths = Counter(_width(row) for _, row in rows)
        usual = max(widths, key=lambda width: (widths[width] * (width > 1), width), default=0)
        for line, row in rows[:MAX_TITLE_ROWS]:
            known, fits = len(expected & set(map(_key, row))), _width(row) >= usual > 1
            candidates.append((known, fits, -line, _width(row), delimiter))
    if not candidates:
        raise InputError(f"{path}: empty; expected a row of column names, and rows below it")
    _, _, line, _, delimiter = max(candidates)
    return delimiter, -line


def _rows(path: Path, text: str, delimiter: str, strict: bool) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        for row in reader:
            if _width(row):
                yield reader.line_num, row
    except csv.Error as error:
        if strict:
            raise InputError(f"{path}, line {reader.line_num}: {error}") from None


def _width(row: list[str]) -> int:
    """Without the empty cells at its end."""
    width = len(row)
    while width and not row[width - 1].strip():
        width -= 1
    return width


def _fitted(path: Path, line: int, row: list[str], width: int) -> list[str]:
    if len(row) < width or _width(row) > width:
        advice = "; put quotes around a cell that holds the delimiter" * (len(row) > width)
        raise InputError(
            f"{path}, line {line}: {len(row)} cells under {width} column names{advice}"
        )
    return row[:width]


@lru_cache(maxsize=4096)
def _name(cell: str) -> str:
    """Names that look the same are the same."""
    return " ".join(unicodedata.normalize("NFC", INVISIBLE.sub("", cell)).split())


def _key(name: str) -> str:
    return re.sub(r"[\s_-]+", "", _name(name).casefold().lstrip("#"))
