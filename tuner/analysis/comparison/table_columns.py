"""Which column of a table of calls has which role."""

import re
from collections.abc import Mapping

from simho_metaheuristics.core.errors import InputError, unknown
from tuner.tables.sheets import Sheet

ROLES = ("instance", "method", "run", "call", "value")
RUNS = ("seed", "repetition", "repeat", "rep")
"""Other names of the column `run`."""
DIVIDING = re.compile(
    r"(instance|problem|dataset|task|function|benchmark|dim|dimension|fold|call|iter|iteration"
    r"|step|epoch|eval|evaluation|generation|budget|trial)s?([ _-]?(id|name))?",
    re.IGNORECASE,
)
REMARKS = re.compile(r"stat(e|us)|duration|\w*time|seconds|host|note|comment|date", re.IGNORECASE)


def places_of(sheet: Sheet, given: Mapping[str, str]) -> dict[str, int]:
    """`given` names the column of each role that is not called by the role's name."""
    found = {role: sheet.find(given.get(role, role)) for role in ROLES}
    places = {role: place for role, place in found.items() if place is not None}
    if "run" not in places.keys() | given.keys():
        for column in map(sheet.find, RUNS):
            if column is not None and column not in places.values():
                places.setdefault("run", column)
    if labels := sheet.labels():
        # A data frame's index: it names the methods, or instances that several rows share.
        role = "instance" if "method" in places else "method"
        if role not in places.keys() | given.keys() and (
            role == "method" or len(set(labels)) < len(labels)
        ):
            places[role] = 0
    optional = {"instance", "call", *([] if "call" in places else ["run"])} - given.keys()
    for role in (role for role in ROLES if role not in places.keys() | optional):
        key = role if role == "value" else f"columns.{role}"
        names = (name[:40] for name in sheet.header if name)
        error = unknown("column", given.get(role, role), names)
        raise InputError(f"{sheet.path}: {error}. Choose one with {key}=NAME")
    if "run" not in places:
        _check_rows_are_runs(sheet, places)
    return places


def unused(sheet: Sheet, places: Mapping[str, int]) -> list[int]:
    columns = range(sheet.indexed, len(sheet.header))
    return [column for column in columns if sheet.header[column] and column not in places.values()]


def _check_rows_are_runs(sheet: Sheet, places: Mapping[str, int]) -> None:
    """Calls or instances, taken for independent runs, would make any difference significant."""
    methods = sheet.texts(places["method"])
    for column in unused(sheet, places):
        name, cells = sheet.header[column], sheet.texts(column)
        distinct = len(set(cells))
        # All methods share the values of a column that divides the rows, but no measurements.
        pairs = len(set(zip(methods, cells, strict=True)))
        shared = distinct < pairs == distinct * len(set(methods))
        if distinct > 1 and (DIVIDING.fullmatch(name) or (shared and not REMARKS.fullmatch(name))):
            raise InputError(
                f"{sheet.path}: no column is called run, and '{name:.40}' may divide the rows. "
                "Say what it is with columns.run=, columns.instance= or columns.call=, or delete it"
            )
