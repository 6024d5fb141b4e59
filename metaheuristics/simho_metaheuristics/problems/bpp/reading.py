"""Reading the bin packing files of BPPLIB and of the OR-Library."""

import math
import re
from dataclasses import dataclass, replace
from decimal import Decimal
from pathlib import Path

import numpy as np

from simho_metaheuristics.core.errors import InputError
from simho_metaheuristics.core.files import MEGABYTE, read_text
from simho_metaheuristics.problems.bpp.problem import MAX_CAPACITY, MAX_ITEMS, BinPacking

NUMBER = re.compile(r"[+-]?(\d{1,40}(\.\d{0,40})?|\.\d{1,40})([eE][+-]?\d{1,2})?", re.ASCII)
MAX_PROBLEMS = 100_000


@dataclass
class Words:
    """A file's words, read in order, each with its line."""

    path: Path
    words: list[tuple[int, str]]
    taken: int = 0

    def error(self, cause: str) -> InputError:
        """About the word taken last."""
        line = self.words[self.taken - 1][0] if self.taken else 1
        return InputError(f"{self.path}, line {line}: {cause}")

    def take(self, what: str) -> str:
        if self.taken == len(self.words):
            raise self.error(f"the file ends before {what}")
        self.taken += 1
        return self.words[self.taken - 1][1]

    def rest_of_line(self) -> list[str]:
        first, line = self.taken, self.words[self.taken - 1][0]
        while self.taken < len(self.words) and self.words[self.taken][0] == line:
            self.taken += 1
        return [word for _, word in self.words[first : self.taken]]

    def number(self, what: str) -> Decimal:
        word = self.take(what)
        if not NUMBER.fullmatch(word) or Decimal(word) <= 0:
            raise self.error(f"{what} is {word!r:.40}; expected a positive number, such as 36.5")
        return Decimal(word)

    def count(self, what: str, most: int) -> int:
        number = self.number(what)
        if number > most or number % 1:
            raise self.error(f"{what} is {number}; expected a whole number from 1 to {most:,}")
        return int(number)

    def finish(self, announced: str) -> None:
        if self.taken < len(self.words):
            word = self.take("its end")
            raise self.error(f"{word!r:.40} follows the {announced} that the file announces")


def read_instances(path: Path) -> list[BinPacking]:
    """The one instance of a BPPLIB file, or all those of an OR-Library file."""
    lines = enumerate(read_text(path, 64 * MEGABYTE).split("\n"), 1)
    rows = [(number, row) for number, line in lines if (row := line.partition("#")[0].split())]
    words = Words(path, [(number, word) for number, row in rows for word in row])
    if not _is_collection([row for _, row in rows[:4]]):
        count = words.count("the number of items", MAX_ITEMS)
        name = Path(path.name.removesuffix(".gz")).stem
        instance = _instance(words, name, words.number("the capacity"), count)
        words.finish(f"{count} weights")
        return [instance]

    instances = [_member(words) for _ in range(words.count("the number of problems", MAX_PROBLEMS))]
    words.finish(f"{len(instances)} problems")
    return instances


def _is_collection(rows: list[list[str]]) -> bool:
    """Its third line is `capacity n best`. The name before it may look like a number."""
    if len(rows) < 4 or len(rows[0]) != 1 or len(rows[2]) not in (2, 3):
        return False
    return not NUMBER.fullmatch(rows[1][0]) or (len(rows[2]) == 3 and len(rows[3]) == 1)


def _member(words: Words) -> BinPacking:
    name = " ".join([words.take("the name of a problem"), *words.rest_of_line()])
    capacity, count = words.number("the capacity"), words.count("the number of items", MAX_ITEMS)
    best = words.rest_of_line()
    instance = _instance(words, name, capacity, count)
    # The file gives the best packing known, which only a bound shows to be optimal.
    proven = best == [str(instance.lower_bound)]
    return replace(instance, optimum=instance.lower_bound) if proven else instance


def _instance(words: Words, name: str, capacity: Decimal, count: int) -> BinPacking:
    ratios = [capacity.as_integer_ratio()]
    for item in range(1, count + 1):
        weight = words.number(f"weight {item} of {count}")
        if weight > capacity:
            raise words.error(f"an item of {weight} is larger than the capacity of {capacity}")
        ratios.append(weight.as_integer_ratio())
    scale = math.lcm(*{denominator for _, denominator in ratios})
    full, *weights = (numerator * (scale // denominator) for numerator, denominator in ratios)
    if full > MAX_CAPACITY:  # rounding up keeps every packing valid
        full, weights = MAX_CAPACITY, [-(-weight * MAX_CAPACITY // full) for weight in weights]
    return BinPacking(name, np.array(weights, np.int64), full)
