"""Calling a target runner and a target evaluator the way irace does, but without a shell."""

import json
import math
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from simho_metaheuristics.adapters.irace.parameters import split_words
from simho_metaheuristics.adapters.process import Completed
from simho_metaheuristics.adapters.programs import Program, ProgramError
from simho_metaheuristics.adapters.templates import Template
from simho_metaheuristics.core.space import Params

ACLIB_REPLY = re.compile(r"^Result of this algorithm run:\s*(\{.*\})", re.MULTILINE)


class Call(NamedTuple):
    configuration: int
    instance_id: str
    seed: int
    instance: Sequence[str]
    cap: float | None
    params: Params


class Reply(NamedTuple):
    cost: float
    seconds: float
    stopped: bool = False


@dataclass(frozen=True)
class Runner:
    program: Program
    """Its template has irace's placeholders."""
    path: str
    prefixes: Mapping[str, str]
    """Each parameter's switch."""
    evaluator: Program | None = None
    bound: float | None = None
    bound_digits: int = 0
    needs_time: bool = False
    retries: int = 0
    aclib: bool = False

    def switches(self, params: Params) -> list[str]:
        active = [(name, prefix) for name, prefix in self.prefixes.items() if name in params]
        return [w for name, prefix in active for w in split_words(prefix + _text(params[name]))]

    def arguments(self, call: Call) -> list[str]:
        bound = self._bound(call)
        return self.program.template.fill(
            {
                "targetRunner": self.path,
                "configurationID": call.configuration,
                "instanceID": call.instance_id,
                "seed": call.seed,
                "instance": call.instance,
                "bound": None if bound is None else _text(bound),
                "targetRunnerArgs": self.switches(call.params),
            }
        )

    def run(self, call: Call) -> Reply:
        for _ in range(self.retries):
            with suppress(ProgramError):
                return self._run_once(call)
        return self._run_once(call)

    def evaluate(self, call: Call, rivals: Sequence[int]) -> tuple[float, dict[int, float]]:
        """The cost among all that have run this task, and the rivals' costs in the same field.

        A rival keeps its earlier cost if the evaluator has already cleared its files away.
        """
        field = sorted({call.configuration, *rivals})
        cost, costs = self._evaluate_one(call.configuration, call, field), {}
        for rival in rivals:
            with suppress(ProgramError):
                costs[rival] = self._evaluate_one(rival, call, field)
        return cost, costs

    def _evaluate_one(self, configuration: int, call: Call, field: Sequence[int]) -> float:
        assert self.evaluator
        words = configuration, call.instance_id, call.seed, *call.instance, len(field), *field
        execution = self.evaluator.run([*self.evaluator.template.fill({}), *map(str, words)])
        self.evaluator.verify(execution)
        if not (numbers := _numbers(execution)) or not math.isfinite(numbers[0]):
            raise ProgramError("the evaluator must print one finite cost", execution)
        return numbers[0]

    def _run_once(self, call: Call) -> Reply:
        execution = self.program.run(self.arguments(call))
        if execution.breach == "timeout" and call.cap:
            return Reply(call.cap, execution.seconds, stopped=True)
        self.program.verify(execution)
        if self.aclib:
            return _aclib_reply(execution, call.cap)
        numbers = _numbers(execution)
        if self.evaluator:
            return Reply(0, numbers[-1] if numbers else execution.seconds)
        if not numbers:
            raise ProgramError("the runner must print `cost` or `cost time`", execution)
        if not math.isfinite(numbers[0]):
            raise ProgramError(
                f"the runner rejected the configuration with {numbers[0]}", execution
            )
        if self.needs_time and not (len(numbers) == 2 and 0 <= numbers[1] < math.inf):
            raise ProgramError("with maxTime, the runner must print `cost time`", execution)
        seconds = numbers[1] if len(numbers) == 2 and 0 <= numbers[1] < math.inf else 0
        # A reported time of 0 would never use a budget up.
        seconds = max(seconds, 0.001) if len(numbers) == 2 else execution.seconds
        bound = self._bound(call) or math.inf
        return Reply(numbers[0], seconds, stopped=len(numbers) == 2 and seconds >= bound)

    def _bound(self, call: Call) -> float | None:
        if self.bound is None or call.cap is None:
            return self.bound
        scale = 10.0**self.bound_digits
        return min(math.ceil(call.cap * scale) / scale, self.bound)


def usual_command(launcher: Sequence[str], layout: str, aclib: bool) -> list[str]:
    """The words of the runner's command line. `layout` is the scenario's own, if it has one."""
    usual = "{configurationID} {instanceID} {seed} {instance} {bound} {targetRunnerArgs}"
    if aclib:
        usual = "--cutoff {bound} --instance {instance} --seed {seed} --config {targetRunnerArgs}"
    template = Template(split_words(layout or usual))
    known = {*Template(usual).names, "configurationID", "instanceID", "targetRunner"}
    template.check(known)
    placed = "targetRunner" in template.names
    return [*launcher, *([] if placed else ["{targetRunner}"]), *template.words]


def _numbers(execution: Completed) -> list[float]:
    """The one or two numbers on the last line. Unlike irace, we let log lines come before."""
    lines = execution.stdout.strip().splitlines() or execution.stderr.strip().splitlines()
    with suppress(ValueError, IndexError):
        if len(numbers := [float(word) for word in lines[-1].split()]) <= 2:
            return numbers
    return []


def _aclib_reply(execution: Completed, cap: float | None) -> Reply:
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        reply = json.loads(ACLIB_REPLY.findall(execution.stdout + "\n" + execution.stderr)[-1])
        seconds, stopped = (
            float(reply.get("runtime", execution.seconds)),
            reply["status"] == "TIMEOUT",
        )
        if reply["status"] in ("SUCCESS", "SAT", "UNSAT") or (stopped and cap):
            return Reply(float(reply.get("cost", seconds)), seconds, stopped)
    raise ProgramError("the wrapper reported no successful result", execution)


def _text(value: Any) -> str:
    if isinstance(value, float):
        return np.format_float_positional(value, precision=15, fractional=False, trim="-")
    return str(value)
