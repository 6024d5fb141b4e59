"""Calling a target runner and a target evaluator, and holding them to irace's rules."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from simho_metaheuristics.adapters.irace.command_line import Call, CommandLine
from simho_metaheuristics.adapters.irace.replies import aclib_result, is_split, printed_numbers
from simho_metaheuristics.adapters.process import Completed
from simho_metaheuristics.adapters.programs import Program, ProgramError

ONE_PIPE = ("/bin/sh", "-c", 'exec "$@" 2>&1', "sh")
"""Before a command, this joins its streams. The shell does not read the command's words."""


class Reply(NamedTuple):
    cost: float
    seconds: float
    stopped: bool
    """By its own account, it ran until its bound."""
    output: str
    """The end of it."""


class TimedError(ProgramError):
    """A run that gave no cost, but said how long it took."""

    seconds = 0.0


class _Report(NamedTuple):
    execution: Completed
    cost: float | None
    seconds: float | None
    timed_out: bool = False


@dataclass
class Runner:
    program: Program
    command: CommandLine
    evaluator: Program | None
    needs_time: bool
    least_time: float
    """Shorter times count as this, and a run may pass its bound by as much."""
    retries: int
    joins_streams: bool = False
    """From the first run on that prints a number on each: irace goes by the order of writing."""

    def run(self, call: Call, rivals: Sequence[int] = ()) -> Reply:
        """`rivals` are the other configurations that have run this task."""
        report = self._retried(call)
        if self.evaluator:
            judged = self._evaluate(call, _field(call, rivals))
            report = judged._replace(seconds=judged.seconds or report.seconds)
        execution, cost, seconds, timed_out = report
        assert cost is not None
        if not math.isfinite(cost):
            raise _failure(f"the configuration was rejected with {cost}", execution, seconds)
        output = " ".join((execution.stdout.strip() or execution.stderr).splitlines()[-2:])[-200:]
        if seconds is None:
            if self.needs_time:
                raise ProgramError("with maxTime or capping, print `cost time`", execution)
            return Reply(cost, execution.seconds, timed_out, output)
        return Reply(cost, seconds, timed_out or seconds >= (call.bound or math.inf), output)

    def revise(self, call: Call, rivals: Sequence[int]) -> dict[int, float]:
        """The rivals' costs in the field that this run has joined.

        An evaluator that clears a run's files away has no use for the field, and the cost stands.
        """
        costs, field = {}, _field(call, rivals)
        for rival in rivals:
            with suppress(ProgramError):
                cost = self._evaluate(call._replace(configuration=rival, bound=None), field).cost
                if cost is not None and math.isfinite(cost):
                    costs[rival] = cost
        return costs

    def _retried(self, call: Call) -> _Report:
        for _ in range(self.retries):
            with suppress(ProgramError):
                return self._run_once(call)
        return self._run_once(call)

    def _run_once(self, call: Call) -> _Report:
        prefix = ONE_PIPE if self.joins_streams else ()
        execution = self.program.run([*prefix, *self.command.words(call)])
        self.program.verify(execution)
        if self.command.aclib:
            numbers, timed_out = aclib_result(execution)
            return self._report(execution, numbers, call)._replace(timed_out=timed_out)
        if is_split(execution):
            self.joins_streams = True
            return self._run_once(call)
        numbers = printed_numbers(execution)
        if self.evaluator:
            seconds = self._time(execution, numbers[-1], call) if numbers else None
            return _Report(execution, None, seconds)
        return self._report(execution, numbers, call)

    def _evaluate(self, call: Call, field: Sequence[int]) -> _Report:
        assert self.evaluator
        words = call.configuration, call.instance_id, call.seed, *call.instance, len(field), *field
        execution = self.evaluator.run([*self.evaluator.template.fill({}), *map(str, words)])
        self.evaluator.verify(execution)
        return self._report(execution, printed_numbers(execution), call)

    def _report(self, execution: Completed, numbers: Sequence[float], call: Call) -> _Report:
        if not numbers or math.isnan(numbers[0]):
            raise ProgramError("the output must be `cost` or `cost time`", execution)
        seconds = self._time(execution, numbers[1], call) if numbers[1:] else None
        return _Report(execution, numbers[0], seconds)

    def _time(self, execution: Completed, seconds: float, call: Call) -> float:
        if not 0 <= seconds < math.inf:
            raise ProgramError(f"the printed time is {seconds}, not a number from 0 up", execution)
        if call.bound is not None and seconds > call.bound + self.least_time:
            cause = (
                f"the printed time of {seconds:,.10g} s breaks the bound of {call.bound:,.10g} s"
            )
            raise _failure(cause, execution, seconds)
        return max(seconds, self.least_time)


def _field(call: Call, rivals: Sequence[int]) -> list[int]:
    return sorted({call.configuration, *rivals})


def _failure(cause: str, execution: Completed, seconds: float | None) -> TimedError:
    error = TimedError(cause, execution)
    error.seconds = execution.seconds if seconds is None else seconds
    return error
