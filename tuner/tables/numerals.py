"""A column of numbers, in whichever way its spreadsheet spelled them."""

import math
import re
from collections.abc import Callable, Sequence

import numpy as np

from simho_metaheuristics.core.arrays import Array

MARKS = {"point": ".", "comma": ","}
MISSING = {"", "na", "n/a", "#n/a", "null", "none", "<na>", "-", "–", "—", "?"}
TRUTHS = {"false": 0.0, "true": 1.0}
SPELLINGS = {
    mark: re.compile(
        rf"[+-]?(\d*|[1-9]\d{{0,2}}([{other}' ]\d{{3}})+)([{mark}]\d*)?(e[+-]?\d+)?%?", re.ASCII
    )
    for mark, other in (".,", ",.")
}
"""By the decimal mark. The other mark, a space or an apostrophe may group thousands."""
LOOKALIKES = str.maketrans("−’\u00a0\u202f\u2009", "-'   ")


def read_numbers(
    cells: Sequence[str],
    decimal: str | None,
    trusting: bool,
    refusal: Callable[[int, str], Exception],
) -> Array:
    """A column that reads in two ways is refused, unless `trusting` and Python can read it."""
    if trusting:
        try:
            return np.array(cells, float)
        except ValueError:
            pass
    texts = [cell.translate(LOOKALIKES).strip().lower().replace(" %", "%") for cell in cells]
    readings, obstacles = [], []
    for mark in decimal or ".,":
        numbers = {text: _number(text, mark) for text in set(texts)}
        bad = next((row for row, text in enumerate(texts) if numbers[text] is None), None)
        if bad is None:
            readings.append(np.array([numbers[text] for text in texts], float))
        else:
            obstacles.append(bad)

    if not readings:
        raise refusal(max(obstacles), "; expected a number, written like the others")
    first, last = (
        readings[0],
        readings[0 if trusting and not any("," in text for text in texts) else -1],
    )
    for row in np.flatnonzero((first != last) & ~np.isnan(first))[:1]:
        raise refusal(row, ", which reads in two ways; add decimal=point or decimal=comma")
    return first


def _number(text: str, mark: str) -> float | None:
    if text in MISSING:
        return math.nan
    if text in TRUTHS:
        return TRUTHS[text]
    if SPELLINGS[mark].fullmatch(text):
        text = re.sub(rf"[^\d{mark}e%+-]", "", text).replace(",", ".")
    elif text.lstrip("+-") not in ("nan", "inf", "infinity"):
        return None
    try:
        return float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        return None
