"""`cost=last`, and a pattern with a group round each value."""

import re
from collections.abc import Iterator

from simho_metaheuristics.adapters.output.numerals import Decimal, Numeral, numerals, value_of
from simho_metaheuristics.adapters.output.outcomes import DoubtError, Found, NoCostError
from simho_metaheuristics.adapters.process import GAP
from simho_metaheuristics.adapters.terminal import line_at

NOT_FINITE = re.compile(r"[-+]?\b(?:inf(?:inity)?|nan)\b", re.IGNORECASE)
SIGNED = re.compile(r"(?<![\w.])[-+](?=\.?\d)")


def read_last(text: str, count: int, decimal: Decimal) -> Found:
    found: list[Numeral] = []
    for line in reversed(text.split("\n")):
        found[:0] = numerals(line, decimal)
        if len(found) >= count:
            return Found([numeral.certain() for numeral in found[-count:]], line)
    raise NoCostError(f"the output has fewer than {count} numbers" if found else "no number")


def read_pattern(pattern: re.Pattern[str], text: str, decimal: Decimal) -> Found | None:
    """From its last match. None if there is none."""
    matches = list(pattern.finditer(text))
    _check_passed_over(pattern, text, matches[-1].end() if matches else 0)
    if not matches:
        return None
    match = matches[-1]
    if len(matches) > 1 and GAP in text[match.end() :]:
        raise DoubtError("the last match may be in the middle of the output, which is too long")
    values = [captured(match, group + 1, decimal).certain() for group in range(pattern.groups)]
    return Found(values, text[slice(*line_at(text, match.start(1)))])


def captured(match: re.Match[str], group: int, decimal: Decimal) -> Numeral:
    """The whole number, even if the group took only a part, as `[\\d.]+` does of `1e-05`."""
    taken = (match[group] or "").strip()
    start = match.start(group) + (match[group] or "").find(taken)
    end = start + len(taken)
    if not (re.search(r"\d", taken) or NOT_FINITE.fullmatch(taken)):
        raise NoCostError(f"the program printed `{taken:.200}` in place of a number")
    touched = [n for n in _around(match, start, end, decimal) if n.start < end and n.end > start]
    if len(touched) == 1 and (touched[0].start < start or touched[0].end > end):
        return touched[0]
    return Numeral(start, end, taken, value_of(taken, decimal))


def _around(match: re.Match[str], start: int, end: int, decimal: Decimal) -> Iterator[Numeral]:
    """The numbers of the line, but for what the pattern itself sets apart from the group."""
    text, source = match.string, match.re.pattern

    def spelt(position: int) -> bool:
        mark = text[position : position + 1]
        if f"[^{mark}" in source:
            return True
        if not match.start() <= position < match.end() or mark.isdigit() or mark == ".":
            return False
        if mark == " " and not text[position - 1 : position].isdigit():
            return False
        written = (mark, re.escape(mark), *([r"\s", r"\s+"] if mark == " " else []))
        return any((f"{w}(" if position < start else f"){w}") in source for w in written)

    first, last = line_at(text, start)
    first, last = start if spelt(start - 1) else first, end if spelt(end) else last
    for numeral in numerals(text[first:last], decimal, in_words=True):
        yield numeral._replace(start=first + numeral.start, end=first + numeral.end)


def _check_passed_over(pattern: re.Pattern[str], text: str, position: int) -> None:
    """A group of digits skips `nan` and `-3`, and an earlier line would then give the cost."""

    def skipped(odd: re.Pattern[str]) -> str | None:
        if not odd.search(text, position):
            return None
        for masked in (_masked(odd, text, "000"), _masked(odd, text, "0.0")):
            if match := pattern.search(masked, position):
                return text[slice(*line_at(text, match.start()))].strip()
        return None

    if line := skipped(NOT_FINITE):
        raise NoCostError(f"`{line:.200}` has no finite cost")
    if "-" not in pattern.pattern.replace("0-9", "") and (line := skipped(SIGNED)):
        raise DoubtError(
            f"the pattern passes over the signed number in `{line:.200}` (if that is "
            "how a run fails, put (?!-) before the group)"
        )


def _masked(odd: re.Pattern[str], text: str, digits: str) -> str:
    """Everything keeps its place."""
    return odd.sub(lambda match: digits[: len(match[0])].ljust(len(match[0]), "0"), text)
