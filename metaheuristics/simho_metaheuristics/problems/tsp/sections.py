"""The layout of a TSPLIB file: keywords with values, and sections of numbers."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from simho_metaheuristics.core.errors import InputError
from simho_metaheuristics.core.files import read_text

# A line that starts with a word, or with a comment sign.
KEYWORD = re.compile(
    r"^[^\S\n]*(?:#|(?!(?:nan|inf)\b)([a-z_]+)[^\S\n]*[:=]?)(.*)", re.IGNORECASE | re.MULTILINE
)
FREE_TEXT = ("COMMENT", "")


@dataclass(frozen=True)
class Entry:
    path: Path
    line: int
    key: str
    value: str
    body: str
    """All that follows the keyword, up to the next one."""

    def error(self, cause: str, line: int | None = None) -> InputError:
        return InputError(f"{self.path}, line {line or self.line}: {cause}")

    @property
    def word(self) -> str:
        """The value without the remarks that some files add to it."""
        return "".join(self.value.upper().split()[:1])

    def rows(self) -> list[tuple[int, list[str]]]:
        """Each line's number and words, without blank lines."""
        lines = enumerate(self.body.split("\n"), self.line)
        return [(number, words) for number, line in lines if (words := line.split())]

    def numbers(self) -> NDArray[np.float64]:
        lines = enumerate(self.body.split("\n"), self.line)
        return np.concatenate([self._parse(number, line) for number, line in lines])

    def _parse(self, number: int, line: str) -> list[float] | NDArray[np.float64]:
        try:
            values = np.array(line.split(), dtype=float)
        except ValueError as error:
            raise self.error(f"{self.key} holds only numbers ({error!s:.80})", number) from None
        if not (np.abs(values) < 1e100).all():
            raise self.error(f"{self.key} holds only finite numbers below 1e100", number)
        return values


class Sections(dict[str, Entry]):
    """A file's entries by upper-case keyword. A missing one is an input error."""

    def __init__(self, path: Path) -> None:
        self.path = path
        text = read_text(path)
        matches = list(KEYWORD.finditer(text))
        line, position, section = 1, 0, None
        for match, end in zip(
            matches, [*(m.start() for m in matches[1:]), len(text)], strict=False
        ):
            line += text.count("\n", position, match.start())
            position = match.start()
            key = (match[1] or "").upper()
            if key == "EOF":
                break
            entry = Entry(path, line, key, match[2].strip(), text[match.start(2) : end])
            if key not in FREE_TEXT:
                section = self._add(entry)
            elif section and text[match.end() : end].strip():
                raise entry.error(f"a comment interrupts {section}; move it to the top")

    def _add(self, entry: Entry) -> str | None:
        """Keep an entry, and return its key if it opens a section."""
        if entry.key in self:
            raise entry.error(f"{entry.key} was already given on line {self[entry.key].line}")
        self[entry.key] = entry
        return entry.key if entry.key.endswith("_SECTION") else None

    def __missing__(self, key: str) -> Entry:
        raise InputError(f"{self.path}: not a complete TSPLIB file: it has no {key}")
