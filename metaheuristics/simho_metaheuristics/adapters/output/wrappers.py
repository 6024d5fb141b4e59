"""The result lines of wrappers for SMAC3, for SMAC2 and ParamILS, and for ACLib."""

import re
from typing import NamedTuple

from simho_metaheuristics.adapters.output.objects import FAILED, Json, objects
from simho_metaheuristics.adapters.output.outcomes import NoCostError, TimedOutError

CANDIDATE = re.compile(r"^.*(?:Result\s+(?:for|of)|;|status\s*=).*$", re.MULTILINE)
HEADING = re.compile(
    r"Result\s+(?:for|of)\s+(?:SMAC|ParamILS|HAL|GGA|this wrapper|(?:this )?algorithm run)\s*:",
    re.IGNORECASE,
)
PAIR = re.compile(r"\s*(\w+)\s*=(.*)")
SMAC3_KEYS = {"cost", "runtime", "status", "additional_info"}
SUCCEEDED = {"SUCCESS", "SAT", "UNSAT", "SATISFIABLE", "UNSATISFIABLE"}
STATUSES = SUCCEEDED | {"TIMEOUT", "CRASHED", "ABORT", "MEMOUT", "MEMORYOUT", "KILLED", "RUNNING"}


class ResultLine(NamedTuple):
    line: str
    status: str
    cost: Json
    runtime: Json
    """Where it may stand for the cost."""

    def check(self) -> None:
        if self.status not in SUCCEEDED:
            error = TimedOutError if self.status == "TIMEOUT" else NoCostError
            raise error(f"the program reported the status {self.status}")


def result_lines(text: str) -> list[ResultLine]:
    lines = (_headed(line) or _pairs(line) for line in CANDIDATE.findall(text))
    return [line for line in lines if line]


def _headed(line: str) -> ResultLine | None:
    if not (heading := HEADING.search(line)):
        return None
    rest = line[heading.end() :].strip()
    if (found := objects(rest)) and (fields := found[0].fields):
        runtime = fields.get("runtime")
        return ResultLine(line, _status(fields.get("status")), fields.get("cost", runtime), runtime)
    status, *values = map(str.strip, rest.split(","))
    if _status(status) not in STATUSES:
        return None
    # Further fields of digits alone betray decimal commas, which shift all the others.
    if len(values) < 4 or (len(values) > 4 and re.search(r"\d,\d", rest) and "." not in rest):
        return ResultLine(line, _status(status), rest, rest)
    return ResultLine(line, _status(status), cost=values[2], runtime=values[0])


def _pairs(line: str) -> ResultLine | None:
    matches = [PAIR.fullmatch(part) for part in line.split(";") if part.strip()]
    fields = {match[1].lower(): match[2].strip() for match in matches if match}
    status = _status(fields.get("status", "SUCCESS"))
    if "status" in fields:
        # Alone, `status=TIMEOUT` may come from a solver that has a cost all the same.
        failed, own = bool(FAILED.fullmatch(status)), fields.keys() <= SMAC3_KEYS
        whole = "cost" in fields or (own and (failed or len(fields) > 1))
        known = whole and (failed or status in STATUSES)
    else:  # a lone `cost=1` may be a line of a log
        known = len(fields) > 1 and all(matches) and {"cost"} <= fields.keys() <= SMAC3_KEYS
    return ResultLine(line, status, fields.get("cost"), None) if known else None


def _status(status: Json) -> str:
    return str(status).upper().removeprefix("STATUSTYPE.")
