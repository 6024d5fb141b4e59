"""Settings that would read an output. Each has been tried on it."""

import re
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from simho_metaheuristics.adapters.output.auto import COST_WORD, NEVER_A_COST, TIME_WORD
from simho_metaheuristics.adapters.output.numerals import Decimal, Numeral, numerals
from simho_metaheuristics.adapters.output.objects import leaves, objects
from simho_metaheuristics.adapters.terminal import line_at

MOST, LINES, WIDTH = 3, 40, 400
"""How many settings are offered, from so many lines at each end, of so many characters."""
DIGITS = r"[-+.\deE]+"
GROUPS = r"(\S+)", f"({DIGITS})", r"([-+.,\deE]+)", r"(.+)"


class Candidate(NamedTuple):
    numeral: Numeral
    before: str
    """The text since the number before it, or since the start of the line."""
    bare: bool

    @property
    def rank(self) -> tuple[bool, bool, bool, bool, int]:
        aside = bool(TIME_WORD.search(self.before) or NEVER_A_COST.search(self.before))
        named = bool(COST_WORD.search(self.before)) and not aside
        labelled = self.before.rstrip().endswith((":", "="))
        return named, self.bare, not aside, labelled, self.numeral.start


def advice(texts: Sequence[str], count: int, decimal: Decimal, group: str) -> list[str]:
    """The likeliest first, as they are typed in a shell. `group` is where the keys belong."""
    offers = dict(_keys(texts[0], count))
    for text in texts:
        offers = offers or dict(_patterns(text, count, decimal))
    shown = list(offers.items())[:MOST]
    lines = [f"  \"{group}.cost='{cost}'\"  reads {read}" for cost, read in shown]
    if not lines:
        return [f"Print the cost alone, or set {group}.cost to a pattern with a group round it."]
    if decimal is None and any(re.search(r"\d,\d", read) for _, read in shown):
        lines.append(
            f"Say what a comma means: {group}.decimal=point if it stands between thousands, "
            f"or {group}.decimal=comma."
        )
    return ["Say where the cost is, for example with:", *lines]


def _keys(text: str, count: int) -> Iterator[tuple[str, str]]:
    for _, end, fields in objects(text)[-1:]:
        if fields and not any(numerals(text[end:], None)):
            found = {key: value for key, value in leaves(fields) if isinstance(value, float)}
            keys = sorted(found, key=lambda key: not COST_WORD.search(key))
            for first in range(len(keys) - count + 1):
                own = keys[first : first + count]
                yield f"json:{','.join(own)}", " and ".join(f"{found[key]:.12g}" for key in own)


def _patterns(text: str, count: int, decimal: Decimal) -> Iterator[tuple[str, str]]:
    ranked = sorted(_candidates(text, decimal), key=lambda each: each.rank, reverse=True)
    for first in range(min(len(ranked) - count + 1, 4 * MOST)):
        chosen = sorted(ranked[first : first + count])
        spans = [(each.numeral.start, each.numeral.end) for each in chosen]
        for anchor, group in product(("^", r"\A"), GROUPS[any(each.bare for each in chosen) :]):
            source = anchor + _pattern(text, chosen, group)
            matches = list(re.finditer(source, text, re.MULTILINE))
            if matches and [matches[-1].span(g + 1) for g in range(count)] == spans:
                yield source, " and ".join(each.numeral.text for each in chosen)
                break


def _candidates(text: str, decimal: Decimal) -> Iterator[Candidate]:
    lines = list(re.finditer(r"^.*\d.*$", text, re.MULTILINE))
    for line in lines[:LINES] + lines[LINES:][-LINES:]:
        done, start = 0, line.start()
        for numeral in numerals(line[0][:WIDTH], decimal):
            if numeral.value is not None or re.fullmatch(r"[^:]*\d[, ]\d[^:]*", numeral.text):
                placed = numeral._replace(start=start + numeral.start, end=start + numeral.end)
                before, bare = line[0][done : numeral.start], numeral.text == line[0].strip()
                yield Candidate(placed, before, bare)
            done = numeral.end


def _pattern(text: str, chosen: Sequence[Candidate], group: str) -> str:
    source, done = "", 0
    for numeral, _, _ in chosen:
        start, end = line_at(text, numeral.start)
        if source and start > done:
            source += r"[\s\S]*?^"
        source += _literal(text[max(start, done) : numeral.start]) + group
        done, rest = numeral.end, text[numeral.end : end]
        if not re.search(r"[^\W\d]", text[start:done]) and numeral is chosen[-1].numeral:
            source += _literal(rest.rstrip()) + r"\s*$"  # no word tells this line from others
    return source


def _literal(text: str) -> str:
    """Other numbers may change. Nothing is left in it that a shell or an override would alter."""

    def escaped(part: str) -> str:
        part = re.sub(r"[][(){}.*+?^|]", r"\\\g<0>", re.sub(r"""['"`$!\\]""", "\0", part))
        return re.sub(r"\s+", lambda _: r"\s+", part).replace("\0", ".")

    return DIGITS.join(map(escaped, re.split(r"[-+]?\.?\d(?:[-+.\d]|[eE][-+\d])*", text)))
