"""An irace target runner, and its evaluator, as a target."""

import math
from dataclasses import dataclass

from simho_metaheuristics.adapters.irace.runner import Call, Runner
from simho_metaheuristics.adapters.programs import ProgramError
from tuner.goals.tune.instances import Instances
from tuner.goals.tune.targets import Measurement, Request, RunFailedError, Target


@dataclass(frozen=True)
class IraceTarget(Target):
    runner: Runner
    instances: Instances
    """Each is a list of words."""

    is_program = True

    def arguments(self, request: Request) -> list[str]:
        return self.runner.arguments(self._call(request))

    def measure(self, request: Request) -> Measurement:
        call, revised = self._call(request), []
        try:
            cost, seconds, stopped = self.runner.run(call)
            if self.runner.evaluator:
                rivals = request.rivals()
                cost, costs = self.runner.evaluate(call, list(rivals))
                revised = [(rivals[number], value) for number, value in costs.items()]
        except ProgramError as error:
            raise RunFailedError(str(error)) from None
        return Measurement(cost, seconds=seconds, stopped=stopped, revised=revised)

    def _call(self, request: Request) -> Call:
        task = request.task
        name = f"{task.instance + 1}{'t' if task.test else ''}"
        cap = request.cap if math.isfinite(request.cap) else None
        return Call(request.number, name, task.seed, self.instances.of(task), cap, request.params)
