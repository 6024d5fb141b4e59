"""ARFF tables, as ASlib uses them. SciPy's reader has no string attributes."""

import csv
import math
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from simho_metaheuristics.core.arrays import Array
from simho_metaheuristics.core.errors import InputError
from simho_metaheuristics.core.files import read_text

ATTRIBUTE = re.compile(r"""@attribute\s+(?:'([^']*)'|"([^"]*)"|([^\s{]+))""", re.IGNORECASE)
MISSING = ("?", "", "NA")


@dataclass(frozen=True)
class Arff:
    path: Path
    names: list[str]
    rows: list[list[str]]
    lines: list[int]

    @classmethod
    def read(cls, path: Path) -> "Arff":
        table, in_data = cls(path, [], [], []), False
        for number, line in enumerate(map(str.strip, read_text(path).split("\n")), 1):
            if not line or line.startswith("%"):
                continue
            if in_data:
                table._add(line, number)
            elif attribute := ATTRIBUTE.match(line):
                table.names.append("".join(attribute.groups("")))
            else:
                in_data = line.lower().startswith("@data")
        if not table.rows:
            raise InputError(f"{path}: expected @ATTRIBUTE lines, then @DATA and rows")
        return table

    def _add(self, line: str, number: int) -> None:
        quote = "'" if re.search(r"(^|,)\s*'", line) else '"'
        try:
            cells = next(
                csv.reader([line], quotechar=quote, escapechar="\\", skipinitialspace=True)
            )
        except csv.Error as error:
            raise InputError(f"{self.path}, line {number}: {error}") from None
        if len(cells) != len(self.names):
            counts = f"{len(cells)} values, but {len(self.names)} attributes"
            raise InputError(f"{self.path}, line {number}: {counts}")
        self.rows.append([cell.strip() for cell in cells])
        self.lines.append(number)

    def texts(self, name: str) -> list[str]:
        lowered = [own.lower() for own in self.names]
        if name.lower() not in lowered:
            raise InputError(f"{self.path}: the attribute '{name}' is missing")
        column = self.names.index(name) if name in self.names else lowered.index(name.lower())
        return [row[column] for row in self.rows]

    def numbers(self, name: str) -> Array:
        values = np.empty(len(self.rows))
        for row, text in enumerate(self.texts(name)):
            try:
                values[row] = math.nan if text in MISSING else float(text)
            except ValueError:
                place = f"{self.path}, line {self.lines[row]}"
                raise InputError(
                    f"{place}: {name} is '{text:.40}': expected a number or ?"
                ) from None
        return values
