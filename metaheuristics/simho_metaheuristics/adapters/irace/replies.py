"""What a target runner or a target evaluator has printed."""

import re

from simho_metaheuristics.adapters.process import Completed
from simho_metaheuristics.adapters.programs import ProgramError
from simho_metaheuristics.core.errors import UnclearOutputError

DECIMAL = re.compile(r"[-+]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?|inf(?:inity)?|nan)", re.A)
HEXADECIMAL = re.compile(r"[-+]?0x[0-9a-f]{1,99}(?:\.[0-9a-f]*)?(?:p[-+]?\d{1,2})?", re.A)
ACLIB_REPLY = re.compile(r"Result of this algorithm run:\s*\{")


def printed_numbers(execution: Completed) -> list[float]:
    """None, one or two. As in irace, they may be on several lines, and on either stream.

    irace takes no other output. We let log lines pass where they leave no doubt.
    """
    if is_split(execution):
        cause = "cannot tell the cost from the time, as stdout and stderr each end in a number"
        raise UnclearOutputError(f"{cause}; print both on one\n{execution.transcript()}")
    numbers = _numbers(f"{execution.stdout} {execution.stderr}")
    if numbers is None:
        stream = execution.stdout.strip() or execution.stderr.strip()
        numbers = _numbers(stream) or _after_a_log(stream.splitlines(), execution)
    if len(numbers) > 2:
        raise ProgramError(f"{len(numbers)} numbers were printed, and two are the most", execution)
    return numbers


def is_split(execution: Completed) -> bool:
    """Whether each stream ends in a lone number. Two pipes do not show which was written first."""
    ends = (text.strip().rpartition("\n")[2] for text in (execution.stdout, execution.stderr))
    return all(len(_numbers(end) or ()) == 1 for end in ends)


def aclib_result(execution: Completed) -> tuple[list[float], bool]:
    """The cost and perhaps the time, and whether the run timed out."""
    _, *replies = ACLIB_REPLY.split(f"{execution.stdout}\n{execution.stderr}", maxsplit=1)
    if not replies:
        raise ProgramError("no line starts with `Result of this algorithm run: {`", execution)
    # Not read as JSON: wrappers print Inf, and messages with stray quotes.
    status, cost, runtime = (
        match[1] if (match := re.search(rf'"{key}"\s*:\s*"?([^\s,}}"]+)', replies[0])) else ""
        for key in ("status", "cost", "runtime")
    )
    if status not in ("SUCCESS", "TIMEOUT"):
        cause = f"the wrapper's status is {status!r:.40}; only SUCCESS and TIMEOUT have a cost"
        raise ProgramError(cause, execution)
    if not cost or not (numbers := _numbers(f"{cost} {runtime}")):
        raise ProgramError("the wrapper's cost or runtime is no number", execution)
    return numbers, status == "TIMEOUT"


def _after_a_log(lines: list[str], execution: Completed) -> list[float]:
    *earlier, last = (_numbers(line) or [] for line in lines)
    if len(last) == 1 and any(len(numbers) == 1 for numbers in earlier):
        cause = "several lines hold a lone number; among log lines, print `cost time` on the last"
        raise ProgramError(cause, execution)
    return last


def _numbers(text: str) -> list[float] | None:
    """None unless R reads each word as a number."""
    numbers = []
    for word in text.lower().split():
        if DECIMAL.fullmatch(word):
            numbers.append(float(word))
        elif HEXADECIMAL.fullmatch(word):
            numbers.append(float.fromhex(word))
        else:
            return None
    return numbers
