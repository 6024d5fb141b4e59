"""Runs from a table with a row for each call."""

import math
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from tuner.analysis.comparison.curves import Curve, Runs
from tuner.analysis.comparison.table_columns import ROLES, places_of, unused
from tuner.tables.sheets import Sheet


def read_table(
    path: Path, columns: Mapping[str, str], maximize: bool = False, decimal: str | None = None
) -> Runs:
    """`columns` names the column of each role that is not called by the role's name.

    Without `instance` there is one instance, and without `call` each row is a whole run.
    """
    sheet = Sheet.read(path, [columns.get(role, role) for role in ROLES], decimal)
    places = places_of(sheet, columns)
    values = sheet.numbers(places["value"]) * (-1 if maximize else 1)
    calls = sheet.numbers(places["call"]) if "call" in places else np.ones(len(values))
    for row in np.flatnonzero(~(np.isfinite(calls) & (calls >= 0)))[:1]:
        name, cell = sheet.header[places["call"]], sheet.rows[row][places["call"]]
        raise sheet.error(row, f"{name} is '{cell:.40}'; expected a number from 0")

    runs = Runs(sheet.header[places["value"]], maximize=maximize)
    for (instance, method, run), rows in _rows_by_run(sheet, places).items():
        order = np.array(rows)[np.argsort(calls[rows], kind="stable")]
        for index in np.flatnonzero(np.diff(calls[order]) == 0)[:1]:
            first, again = order[index : index + 2]
            call = f"call {calls[again]:g} of " if "call" in places else ""
            raise sheet.error(
                again,
                f"{call}run {run} of {method} is on line {sheet.lines[first]} already. The columns "
                "instance, method, run and call must tell rows apart; columns.call=NAME names one",
            )
        tried = np.where(np.isfinite(values[order]), values[order], math.inf)
        runs.add(instance, method, Curve.of(calls[order], np.minimum.accumulate(tried)))
    if failed := int((~np.isfinite(values)).sum()):
        runs.notes.append(f"Rows without a finite value count as failed calls: {failed:,}.")
    if spare := ", ".join(sheet.header[column] for column in unused(sheet, places)):
        runs.notes.append(f"Columns that were not used: {spare:.200}.")
    return runs


def _rows_by_run(sheet: Sheet, places: Mapping[str, int]) -> dict[tuple[str, ...], list[int]]:
    absent = {"instance": ("all" for _ in sheet.lines), "run": map(str, sheet.lines)}
    names = [sheet.names(places[role]) if role in places else absent[role] for role in ROLES[:3]]
    runs: dict[tuple[str, ...], list[int]] = {}
    for row, key in enumerate(zip(*names, strict=True)):
        runs.setdefault(key, []).append(row)
    return runs
