"""An irace target runner, and its evaluator, as a target."""

import math
from dataclasses import dataclass

from simho_metaheuristics.adapters.irace.command_line import Call
from simho_metaheuristics.adapters.irace.runner import Runner, TimedError
from simho_metaheuristics.adapters.programs import ProgramError
from tuner.goals.tune.instances import Instances
from tuner.goals.tune.targets import Measurement, Request, RunFailedError, Target


@dataclass(frozen=True)
class IraceTarget(Target):
    runner: Runner
    instances: Instances
    """Each is a list of words."""
    bound: float | None
    """Of a run that is not capped."""

    is_program = True

    def arguments(self, request: Request) -> list[str]:
        return self.runner.command.words(self._call(request))

    def measure(self, request: Request) -> Measurement:
        call, rivals = self._call(request), request.rivals() if self.runner.evaluator else {}
        try:
            cost, seconds, stopped, output = self.runner.run(call, list(rivals))
        except TimedError as error:
            raise RunFailedError(str(error), error.seconds) from None
        except ProgramError as error:
            seconds = error.execution.seconds if error.execution else 0
            raise RunFailedError(str(error), max(seconds, self.runner.least_time)) from None
        costs = self.runner.revise(call, list(rivals))
        revised = [(rivals[number], value) for number, value in costs.items()]
        return Measurement(cost, seconds=seconds, stopped=stopped, revised=revised, line=output)

    def _call(self, request: Request) -> Call:
        task = request.task
        name = f"{task.instance + 1}{'t' if task.test else ''}"
        bound = request.cap if math.isfinite(request.cap) else self.bound
        return Call(request.number, name, task.seed, self.instances.of(task), bound, request.params)
