"""`simho export`."""

import json
import sys
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any, TextIO

from simho_metaheuristics.core.errors import InputError, require
from tuner.app.api.launch import Job, output_path
from tuner.app.build.databases import open_database
from tuner.app.config.keys import Config
from tuner.app.words.terminal import Terminal, counted
from tuner.core.attempt import Attempt
from tuner.core.result import Result, as_json
from tuner.runtime.stored import StoredStudy
from tuner.tables.writing import write_rows

FORMATS = ("csv", "json")
NESTED = ("params", "curve", "elite")
"""Fields that are no column of their own in CSV."""


def prepare(config: Config) -> Job:
    path, name = output_path(config), config.get("study", str | None)
    ending = path.suffix.lower().lstrip(".") if path else "csv"
    kind = config.get("format", str | None)
    require(kind in (None, *FORMATS), "format", kind, "csv or json")
    require(kind or ending in FORMATS, "output", str(path), "a .csv or .json file, or format=")
    write = _write_csv if (kind or ending) == "csv" else _write_json
    with_solutions = config.get("solutions", bool)

    def export(terminal: Terminal) -> Result:
        with open_database(config, create=False) as database:
            result = _contents(StoredStudy.choose(database, name), with_solutions)
        if path:
            try:
                with path.open("w", encoding="utf-8", newline="") as file:
                    write(file, result)
            except OSError as error:
                raise InputError(f"output={path}: {error.strerror}") from None
            terminal.say(f"Wrote {counted(len(result.attempts), 'attempt')} to {path}")
        elif not terminal.quiet:
            write(sys.stdout, result)
        return result

    return export


def _contents(stored: StoredStudy, with_solutions: bool) -> Result:
    attempts = stored.history().attempts
    elites = stored.elites() if with_solutions else {}
    rows = [_row(attempt, stored.sign, elites.get(attempt.number, ())) for attempt in attempts]
    about = ("command", "problem", "maximize", "unit", "budget", "settings", "versions", "result")
    described = {key: stored.description.get(key) for key in about}
    return Result(study=stored.name, **described, attempts=rows)


def _row(attempt: Attempt, sign: int, elite: Sequence[Any]) -> dict[str, Any]:
    """Scores and costs have the user's sign."""
    row = {
        "attempt": attempt.number,
        **{name: getattr(attempt, name) for name in ("trial", "state", "stage", "heuristic")},
        "score": sign * attempt.score,
        "cost": sign * attempt.cost,
        **{name: getattr(attempt, name) for name in ("spent", "init", "parent", "retries")},
        "started": datetime.fromtimestamp(attempt.started, UTC).isoformat(timespec="milliseconds"),
        "seconds": attempt.ended and round(max(attempt.ended - attempt.started, 0), 6),
        "failures": attempt.details.get("failures", 0),
        "why": attempt.notes.get("why"),
        "error": attempt.error or attempt.details.get("error"),
        "params": attempt.params,
        "curve": [(step, sign * score) for step, score in attempt.curve],
    }
    if "values" in attempt.details:  # in tuning, one for each task
        values = [value and sign * value for value in attempt.details["values"]]
        row |= {"first_task": attempt.first_task, "held_out": attempt.held_out, "values": values}
    if elite:
        row["solution"] = elite[0][0]
        row["elite"] = [{"solution": solution, "cost": sign * cost} for solution, cost in elite]
    return row


def _write_json(file: TextIO, result: Result) -> None:
    """One attempt to a line."""
    about = {key: value for key, value in result.items() if key != "attempts"}
    file.write(_json(about).removesuffix("}") + ', "attempts": [')
    for index, row in enumerate(result.attempts):
        file.write(f"{',' if index else ''}\n{_json(row)}")
    file.write("\n]}\n")


def _write_csv(file: TextIO, result: Result) -> None:
    rows = result.attempts
    fields = [name for name in {name: 0 for row in rows for name in row} if name not in NESTED]
    params = list({name: 0 for row in rows for name in row["params"]})
    header = [*(fields or ["attempt"]), *(f"params.{name}" for name in params)]
    cells = ([*map(row.get, fields), *map(row["params"].get, params)] for row in rows)
    write_rows(file, header, (map(_flat, row) for row in cells))


def _flat(value: Any) -> Any:
    return value if isinstance(value, str | int | float | None) else _json(value)


def _json(value: Any) -> str:
    return json.dumps(as_json(value), ensure_ascii=False)
