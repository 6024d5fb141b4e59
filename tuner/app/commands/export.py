"""`simho export`."""

import json
import sys
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import Any, Literal, TextIO

from simho_metaheuristics.core.errors import InputError, require
from simho_metaheuristics.core.objectives import Objectives
from tuner.app.build.databases import read_database
from tuner.app.build.jobs import Job, output_path
from tuner.app.config.keys import Config
from tuner.app.words.terminal import Terminal
from tuner.core.attempt import Attempt
from tuner.core.results import Fields, Result, Row, as_json
from tuner.core.rows import scores_of
from tuner.core.wording import counted
from tuner.runtime.stored import StoredStudy
from tuner.tables.writing import write_rows

Rows = Literal["attempts", "history"]
FORMATS = ("csv", "json")
NESTED = ("params", "curve", "elite")
"""Fields that of an attempt are no column of their own in CSV."""


def prepare(config: Config) -> Job:
    path, name = output_path(config), config.get("study", str | None)
    ending = path.suffix.lower().lstrip(".") if path else "csv"
    kind = config.get("format", str | None)
    require(kind in (None, *FORMATS), "format", kind, "csv or json")
    require(kind or ending in FORMATS, "output", str(path), "a .csv or .json file, or format=")
    write = _write_csv if (kind or ending) == "csv" else _write_json
    with_solutions, rows = config.get("solutions", bool), config.get("rows", Rows)

    def export(terminal: Terminal) -> Result:
        with read_database(config) as database:
            result = _contents(StoredStudy.choose(database, name), rows, with_solutions)
        if path:
            try:
                with path.open("w", encoding="utf-8", newline="") as file:
                    write(file, result, rows)
            except OSError as error:
                raise InputError(f"output={path}: {error.strerror}") from None
            noun = "attempt" if rows == "attempts" else "row"
            terminal.say(f"Wrote {counted(len(result[rows]), noun)} to {path}")
        elif not terminal.quiet:
            write(sys.stdout, result, rows)
        return result

    return export


def _contents(stored: StoredStudy, rows: Rows, with_solutions: bool) -> Fields:
    about = stored.description
    if rows == "history":
        table = stored.table()()
        if not with_solutions:
            table = [{k: v for k, v in r.items() if k.split(".")[0] != "solution"} for r in table]
    else:
        elites = stored.elites() if with_solutions else {}
        attempts = stored.history().attempts
        table = [_row(each, about.objectives, elites.get(each.number, ())) for each in attempts]
    return Fields(
        study=stored.name,
        command=about.command,
        problem=about.problem,
        maximize=about.objectives.maximize,
        unit=about.unit,
        budget=about.budget._asdict(),
        settings=about.settings,
        versions=about.versions,
        result=about.result,
        **{rows: table},
    )


def _row(attempt: Attempt, objectives: Objectives, elite: Sequence[Any]) -> Row:
    value = objectives.value
    row: Row = {
        "attempt": attempt.number,
        "trial": attempt.trial,
        "state": attempt.state,
        "stage": attempt.stage,
        "heuristic": attempt.heuristic,
        "score": value(attempt.score),
        "cost": value(attempt.cost),
        "spent": attempt.spent,
        "init": attempt.init,
        "parent": attempt.parent,
        "retries": attempt.retries,
        "started": datetime.fromtimestamp(attempt.started, UTC).isoformat(timespec="milliseconds"),
        "seconds": attempt.ended and round(max(attempt.ended - attempt.started, 0), 6),
        "failures": attempt.findings.failures,
        "why": attempt.why or None,
        "error": attempt.error or attempt.findings.error,
        "params": attempt.params,
        "curve": [(step, value(score)) for step, score in attempt.curve],
    }
    if attempt.runs or attempt.init == "tasks":
        values = list(map(value, scores_of(attempt.runs).values()))
        row |= {"first_task": attempt.first_task, "held_out": attempt.held_out, "values": values}
    if elite:
        row["solution"] = elite[0][0]
        row["elite"] = [{"solution": solution, "cost": value(cost)} for solution, cost in elite]
    return row


def _write_json(file: TextIO, result: Result, rows: Rows) -> None:
    """One row to a line."""
    about = {key: value for key, value in result.items() if key != rows}
    file.write(_json(about).removesuffix("}") + f', "{rows}": [')
    for index, row in enumerate(result[rows]):
        file.write(f"{',' if index else ''}\n{_json(row)}")
    file.write("\n]}\n")


def _write_csv(file: TextIO, result: Result, rows: Rows) -> None:
    table = result[rows]
    if rows == "attempts":
        fields = [name for name in _names(table) if name not in NESTED] or ["attempt"]
        params = _names(row["params"] for row in table)
        header = [*fields, *(f"params.{name}" for name in params)]
        cells = ([*map(row.get, fields), *map(row["params"].get, params)] for row in table)
    else:
        header = _names(table) or ["attempt"]
        cells = (list(map(row.get, header)) for row in table)
    write_rows(file, header, (map(_flat, row) for row in cells))


def _names(rows: Iterable[Row]) -> list[str]:
    return list({name: None for row in rows for name in row})


def _flat(value: Any) -> Any:
    return value if isinstance(value, str | int | float | None) else _json(value)


def _json(value: Any) -> str:
    return json.dumps(as_json(value), ensure_ascii=False)
