"""Finding numbers in text. A number is always taken whole, however it is written."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple, TypeAlias

from simho_metaheuristics.adapters.output.outcomes import DoubtError

Decimal: TypeAlias = Literal["point", "comma"] | None

GROUPERS = "'_\u2019\xa0\u2009\u202f"
ODD_MARKS = "\xb7\u066b\u066c\uff0c\uff0e\ufffd"
"""They join digits, but are not read. The last stands for a byte that is no UTF-8."""
EXPONENT = r"(?:[eEdD][-+]?\d+)"
NOT_FINITE = r"(?i:inf(?:inity)?|nan)\b|\u221e"
NUMERAL = rf"""
    (?:[-+\u2014\ufffd][$\u20ac\xa3]?|(?<=[:=]\ )-\ )?
    (?:
        0[xX][\da-fA-F.]+(?:p[-+]?\d+)?
      | \d+(?::\d\d)+(?!\d)(?:[.,]\d+)?                             # a time on the clock
      | (?:(?:(?<=[:=])|(?<=[:=]\ )|(?<=[:=]\ -))\d{{1,3}}(?:\ \d{{3}})+(?!\d)|(?:(?<!\.)\.)?\d+)
        (?:{EXPONENT}?[.,{ODD_MARKS}{GROUPERS}]\d+)*
        (?:\.(?![.\w])|\.?{EXPONENT}|(?<=\.\d)[-+]\d{{3}}\b)?
        (?:\ ?[x*\xd7\xb7]\ ?10(?:\^|\*\*|(?=[-\u207b\xb2\xb3\xb9\u2070-\u2079]))\S+  # a scale
         | \^\S+ | \.?\#[A-Z]+ | [kKMG]\b | \ ?[eE]\ ?[-+]\d+ | [\xb2\xb3\xb9\xbc-\xbe])?
      | {NOT_FINITE}
    )"""
ALONE = re.compile(rf"(?<![^\W_])(?<![^\W_]_)(?<!\d\.)(?<![^\W_]\.(?=\d)){NUMERAL}", re.VERBOSE)
"""Digits that go on from a word, as in `berlin52`, belong to a name."""
ANYWHERE = re.compile(rf"(?!(?<=\w)[-+]){NUMERAL}", re.VERBOSE)
PLAIN = re.compile(rf"[-+]?(?:(?:\d+\.?\d*|\.\d+){EXPONENT}?|{NOT_FINITE})")
SIGN = re.compile(r"^([-+]?)[$\u20ac\xa3]?")


def _form(mark: str, grouper: str) -> re.Pattern[str]:
    """Groups are of three digits or, as in India, of two before the last."""
    joint = f"[ {grouper}{GROUPERS}]"
    whole = rf"\d+|[1-9]\d{{0,2}}(?:{joint}\d{{3}})+|[1-9]\d?(?:{joint}\d\d)+{joint}\d{{3}}"
    return re.compile(rf"([-+]?(?:{whole}))(?:[{mark}](\d+))?({EXPONENT})?")


FORMS = {"point": _form(".", ","), "comma": _form(",", ".")}


class Numeral(NamedTuple):
    start: int
    end: int
    text: str
    value: float | None
    """None if it may mean several things, or is no single number."""

    def certain(self) -> float:
        if self.value is None:
            raise DoubtError(f"`{self.text}` is not plainly one number")
        return self.value


def numerals(line: str, decimal: Decimal, in_words: bool = False) -> Iterator[Numeral]:
    for match in (ANYWHERE if in_words else ALONE).finditer(line):
        text, start = match[0], match.start()
        meanings = _meanings(text, decimal)
        if not meanings and "," in text and decimal != "comma":
            yield from listed(Numeral(*match.span(), text, None))
            continue
        # Unless a label or the user says so, `3,120.5` may be a list, and so may `12,75`.
        labelled = line[max(start - 20, 0) : start].rstrip().endswith((":", "="))
        grouped = labelled and 0 < text.find(",") < text.find(".")
        sure = decimal or grouped or not re.search("[, ]", text)
        yield Numeral(*match.span(), text, _only(meanings) if sure else None)


def listed(numeral: Numeral) -> Iterator[Numeral]:
    """Its parts, if commas stand between numbers."""
    for part in re.finditer("[^,]+", numeral.text):
        start, end = (numeral.start + edge for edge in part.span())
        yield Numeral(start, end, part[0], value_of(part[0], None))


def value_of(text: str, decimal: Decimal) -> float | None:
    """Of text that is known to be one number. None for `1,234`, unless `decimal` tells."""
    return _only(_meanings(text.strip(), decimal))


def _meanings(text: str, decimal: Decimal) -> set[float]:
    text = SIGN.sub(r"\1", text)
    if PLAIN.fullmatch(text) and not (decimal == "comma" and re.search(r"\.\d", text)):
        return {_float(text)}
    matches = (form.fullmatch(text) for name, form in FORMS.items() if decimal in (None, name))
    parts = (match.groups("") for match in matches if match)
    return {
        _float(re.sub(r"[^-\d]", "", whole) + f".{rest}{power}") for whole, rest, power in parts
    }


def _only(meanings: set[float]) -> float | None:
    return next(iter(meanings)) if len(meanings) == 1 else None


def _float(text: str) -> float:
    return float(text.lower().replace("d", "e").replace("\u221e", "inf"))
