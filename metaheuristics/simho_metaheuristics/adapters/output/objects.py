"""JSON objects in the output."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

from simho_metaheuristics.adapters.output.numerals import Decimal, value_of
from simho_metaheuristics.adapters.output.outcomes import DoubtError, Found, NoCostError
from simho_metaheuristics.adapters.terminal import line_at

Json: TypeAlias = "dict[str, Json] | list[Json] | str | float | bool | None"

OPENING = re.compile(r'^[^{\n]*(?=\{\s*")', re.MULTILINE)
MAX_BROKEN = 200
"""After so many that are no JSON, only single lines are tried, which keeps the time linear."""
DECODER = json.JSONDecoder(parse_int=float)
FAILED = re.compile(r"crash(ed)?|abort(ed)?|memout|fail(ed|ure)?|error|killed", re.IGNORECASE)


class Printed(NamedTuple):
    start: int
    end: int
    fields: dict[str, Json] | None
    """None if it is no valid JSON. It then ends with its line."""


def objects(text: str) -> list[Printed]:
    """Those that open as the first brace of a line."""
    found: list[Printed] = []
    broken = 0
    for opening in OPENING.finditer(text):
        if (start := opening.end()) >= (found[-1].end if found else 0):
            line = text[start : line_at(text, start)[1]]
            fields, length = _decoded(line)
            if fields is None and broken < MAX_BROKEN:
                fields, length = _decoded(text[start:])
                broken += fields is None
            found.append(Printed(start, start + (length or len(line)), fields))
    return found


def _decoded(text: str) -> tuple[dict[str, Json] | None, int]:
    try:
        return DECODER.raw_decode(text)
    except (ValueError, RecursionError):
        return None, 0


def leaves(value: Json, path: str = "") -> Iterator[tuple[str, Json]]:
    """With their dotted keys."""
    if not isinstance(value, dict | list):
        yield path, value
        return
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        yield from leaves(item, f"{path}.{key}" if path else str(key))


def read_keys(text: str, keys: Sequence[str], decimal: Decimal) -> Found:
    """From the last object that has the first key. A list stands for its items."""
    for start, end, fields in reversed(objects(text)):
        if fields is None:
            # An earlier object would give a cost from the middle of the run.
            if f'"{keys[0].split(".")[0]}"' in text[start:end]:
                raise NoCostError(f"`{text[start:end]:.200}` is no valid JSON")
            continue
        flat = list(leaves(fields))
        parts = [[v for path, v in flat if f"{path}.".startswith(f"{key}.")] for key in keys]
        if parts[0]:
            check_status(fields)
            return Found([number(v, decimal) for part in parts for v in part], text[start:end])
    raise NoCostError(f"no JSON object in the output has the key {keys[0]}")


def check_status(fields: dict[str, Json]) -> None:
    if isinstance(status := fields.get("status"), str) and FAILED.fullmatch(status):
        raise NoCostError(f"the program reported the status {status}")


def number(value: Json, decimal: Decimal) -> float:
    if isinstance(value, float):
        return value
    if isinstance(value, str) and (meant := value_of(value, decimal)) is not None:
        return meant
    if isinstance(value, bool) or re.search(r"\d", str(value)):
        raise DoubtError(f"`{json.dumps(value):.200}` is not plainly one number")
    raise NoCostError(f"the program printed {json.dumps(value):.200} in place of a number")
