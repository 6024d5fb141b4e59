"""`cost=auto`: the forms of output that leave no doubt."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from simho_metaheuristics.adapters.output import objects
from simho_metaheuristics.adapters.output.numerals import Decimal, Numeral, listed, numerals
from simho_metaheuristics.adapters.output.outcomes import DoubtError, Found, NoCostError
from simho_metaheuristics.adapters.output.wrappers import ResultLine

COST_WORD = re.compile(
    r"(?<![a-z])(cost|loss|obj|objective|fitness|score|result|best|quality|value|error)(?![a-z])",
    re.IGNORECASE,
)
TIME_WORD = re.compile(r"time|elapsed|seconds|duration|took", re.IGNORECASE)
NEVER_A_COST = re.compile(
    r"(?:\b(?i:seed|version|pid|errno|status|(?:exit|return|error)[ _]?code|warning|progress|line)"
    r"|[a-z](?:Error|Exception)|[<>!])\W*$"
)
COST_LABEL = re.compile(r"(?<![a-z])(cost|loss|objective|fitness|score)\W?\s*[:=]", re.IGNORECASE)
ALARM = re.compile(r"^(?:Traceback|ERROR|FATAL|.*\b(?i:crashed|failed|aborted))\b.*", re.MULTILINE)
STATUS = re.compile(r"\bstatus\s*[:=]\s*(\w+)", re.IGNORECASE)
SUCCEEDED = re.compile(
    r"succe\w+|ok|done|complete\w*|finished|solved|converged|optim\w+|feasible|(un)?sat\w*|0", re.I
)
PUNCTUATION = re.compile(r"[\s,;|()\[\]{}]*")
LABEL = re.compile(
    r"(.*[^\W\d].*(?=[:=])|\s*(?:\w+ )?(?:cost|loss|objective)(?=\s))[:=]?[\s(\[]*", re.IGNORECASE
)
NAMES = re.compile(r"^\[1\] |(?<=[^\W\d_])[-@]\d+(?=[^.\d].*[:=]|[:=])|\bnp\.float\d\d(?=\()")
"""R's index before a value, the digits of a label such as `top-1`, and NumPy's type."""


class Value(NamedTuple):
    label: str
    numeral: Numeral
    line: str


def read_results(lines: list[ResultLine], count: int, decimal: Decimal, timed: bool) -> Found:
    """A wrapper may print its result in several forms, which must then agree."""
    first, *others = (_of_result(line, count, decimal, timed) for line in lines)
    if any(other.values != first.values for other in others):
        raise DoubtError("the output has several result lines")
    return first


def _of_result(result: ResultLine, count: int, decimal: Decimal, timed: bool) -> Found:
    cost = result.runtime if timed and result.runtime is not None else result.cost
    if isinstance(cost, str) and count > 1:
        cost = [*cost.split(";" if decimal == "comma" else ",")]
    elif isinstance(cost, str) and decimal is None and "," in cost and "." not in cost:
        raise DoubtError(f"`{cost}` may be one cost or several")
    return Found([objects.number(v, decimal) for _, v in objects.leaves(cost)], result.line)


def read_plain(stdout: str, stderr: str, count: int, decimal: Decimal) -> Found:
    """One JSON object, or else `count` values that are bare or have a label."""
    printed = objects.objects(stdout)
    if len(printed) == 1 and (fields := printed[0].fields) is not None:
        start, end, _ = printed[0]
        named = any(key.lower() == "cost" for key in fields)
        if not _has_number(stdout[end:] if named else stdout[:start] + stdout[end:]):
            return Found(_of_object(fields, count, decimal), stdout[start:end])
    for status in STATUS.findall(stdout)[-1:]:
        _check_status({"status": status})
    values: list[Value] = []
    for value in _values(stdout, count, decimal):
        if len(values) == count:
            raise DoubtError(f"the output has more than {_amount(count)}")
        values.append(value)
    if not values:
        raise NoCostError("the program printed no number on standard output")
    _check_labels([value.label for value in values], stdout, stderr)
    for line in ALARM.findall(stdout):
        if all(line != value.line for value in values):
            raise DoubtError(f"`{line:.200}` may mean that the run failed")
    return Found([value.numeral.certain() for value in values], values[0].line)


def _of_object(fields: dict[str, objects.Json], count: int, decimal: Decimal) -> list[float]:
    _check_status(fields)
    flat = list(objects.leaves(fields))
    cost = [value for key, value in flat if key.lower() == "cost"]
    rest = [pair for pair in flat if pair[0].lower() != "cost" and type(pair[1]) not in (str, bool)]
    if not cost:
        texts = [pair for pair in flat if isinstance(pair[1], str) and _has_number(pair[1])]
        if len(rest := rest or texts) > count:
            raise DoubtError("the JSON object has no key `cost`, and other numbers")
        if not rest:
            raise NoCostError("the JSON object holds no number")
        _check_labels([key for key, _ in rest], "".join(f"{key}: " for key, _ in flat), "")
    values = cost if cost and count == 1 else [*cost, *(value for _, value in rest)]
    return [objects.number(value, decimal) for value in values]


def _check_status(fields: dict[str, objects.Json]) -> None:
    objects.check_status(fields)
    status, error = fields.get("status"), fields.get("error")
    if str(status).upper() == "TIMEOUT" or any(fields.get(k) is False for k in ("success", "ok")):
        raise NoCostError("the program reported that it did not succeed")
    if isinstance(status, str) and not SUCCEEDED.fullmatch(status):
        raise DoubtError(f"the status `{status:.200}` may mean that the run failed")
    if error is True or (isinstance(error, str) and re.search(r"[^\W\d]{2}", error)):
        raise NoCostError(f"the program reported an error: {error!s:.200}")


def _values(stdout: str, count: int, decimal: Decimal) -> Iterator[Value]:
    for whole in stdout.split("\n"):
        line, done = NAMES.sub("", whole), 0
        found = list(islice(numerals(line, decimal), count + 1))
        if count > 1 and decimal is None and re.fullmatch(r"[^\s;]+", line.strip()):
            parts = [part for each in found for part in listed(each)]
            found = parts if len(parts) == count else found  # so many can only be a list
        for numeral in found:
            before, done = line[done : numeral.start], numeral.end
            label = LABEL.fullmatch(before[-200:])
            last = numeral is found[-1]
            ends = not last or PUNCTUATION.fullmatch(line[done:])
            joined = not before and numeral is not found[0]
            if joined or not (ends and (label or PUNCTUATION.fullmatch(before))):
                raise DoubtError(f"`{whole.strip():.200}` is no bare number or `label: number`")
            yield Value(label[1] if label else "", numeral, whole)


def _check_labels(labels: list[str], stdout: str, stderr: str) -> None:
    """Where the cost is missing, another value may be the only one left."""
    label = labels[0]
    # A log on standard error often names losses, so it only counts against a time.
    others = stdout + stderr if TIME_WORD.search(label) else stdout
    rival = label and not COST_WORD.search(label) and COST_LABEL.search(others)
    if NEVER_A_COST.search(label) or (rival and len(labels) == 1):
        raise DoubtError(f"`{label.strip():.200}` does not look like the cost")
    later = any(re.search(r"\b(cost|objective)\W*$", each, re.I) for each in labels[1:])
    if later and not COST_WORD.search(label):
        raise DoubtError("the cost must come before the constraints")


def _has_number(text: str) -> bool:
    return any(numerals(text, None))


def _amount(count: int) -> str:
    return "one number" if count == 1 else f"{count} numbers"
