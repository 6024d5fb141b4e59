"""A user's program as the target."""

import math
import shlex
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from simho_metaheuristics.adapters.programs import Program, ProgramError, ReportedTimeoutError
from simho_metaheuristics.adapters.templates import Template, passed
from simho_metaheuristics.core.errors import InputError, SettingError, require
from simho_metaheuristics.core.objectives import COST, Objectives
from simho_metaheuristics.core.space import Params
from tuner.core.conversion import scalar
from tuner.core.scope import HeuristicSpec
from tuner.goals.tune.instances import Instances
from tuner.goals.tune.spec import TuneSpec
from tuner.goals.tune.targets import Measurement, Request, RunFailedError, Target
from tuner.goals.tune.tunable import OWN, Tunable, read_runtime

PLACEHOLDERS = ("params", "instance", "seed", "cutoff")


@dataclass(frozen=True)
class ProgramTarget(Target):
    program: Program
    switch: Template
    """How `{params}` writes one parameter."""
    instances: Instances
    objectives: Objectives
    cutoff: float | None = None
    """Set where the cost is a run time."""

    is_program = True

    def usage(self, params: Params) -> list[str]:
        """The command for a configuration, with words in capitals for what varies."""
        return self._fill(params, "INSTANCE", "SEED", "CUTOFF")

    def arguments(self, request: Request) -> list[str]:
        cutoff = round(request.cap, 3) if math.isfinite(request.cap) else None
        return self._fill(
            request.params, self.instances.of(request.task), request.task.seed, cutoff
        )

    def measure(self, request: Request) -> Measurement:
        cap, timed = request.cap, self.program.cost == "time"
        # The wall clock is only a backstop: on a busy machine it runs ahead of the program's own.
        wall = (3 * (self.cutoff or cap) if timed else 1.5 * cap) + 1
        limits = [limit if math.isfinite(limit) else None for limit in (cap, wall)]
        try:
            completed = self.program.run(
                self.arguments(request), limits[0] if timed else None, limits[1]
            )
            if completed.breach == "timeout" and self.cutoff is not None:
                hung = timed and completed.cpu_seconds < cap
                if math.isfinite(seconds := self.cutoff if hung else cap):
                    return Measurement(seconds, seconds=completed.cpu_seconds, stopped=True)
            cost, _ = self.program.read(completed)
        except ReportedTimeoutError as error:
            if not math.isfinite(cap):
                cause = f"timeout after {completed.seconds:.3g} s: {error}"
                raise RunFailedError(cause, completed.cpu_seconds) from None
            return Measurement(cap, seconds=completed.cpu_seconds, stopped=True)
        except ProgramError as error:
            seconds = error.execution.cpu_seconds if error.execution else 0.0
            raise RunFailedError(str(error), seconds) from None
        score = self.objectives.score(float(cost))
        return Measurement(score, seconds=completed.cpu_seconds, line=cost.line or None)

    def _fill(self, params: Params, instance: Any, seed: Any, cutoff: Any) -> list[str]:
        """`{params}` stands for the parameters that have no placeholder of their own."""
        values = passed(params)
        rest = [(n, v) for n, v in values.items() if n not in self.program.template.names]
        words = [word for n, v in rest for word in self.switch.fill({"name": n, "value": v})]
        own = {"params": words, "instance": instance, "seed": seed, "cutoff": cutoff}
        return self.program.template.fill(own | values)


def load_program_target(
    spec: TuneSpec,
    heuristics: Mapping[str, HeuristicSpec],
    instances: Instances,
    objectives: Objectives,
) -> Tunable:
    wanted = "the name cost, as program.cost says what is read from a program"
    require(objectives.name == COST, "objectives", spec.objectives, wanted)
    parameters, switch = heuristics[OWN].space.parameters, _switch(spec.switch)
    codes = list(map(scalar, np.array(spec.exit_codes, object, ndmin=1)))
    try:
        template = Template(str(spec.target) if isinstance(spec.target, Path) else spec.target)
        unplaced = "params" not in template.names and parameters.keys() - template.names
        words = [*template.words, *(["{params}"] if unplaced else [])]
        limits = spec.timeout, spec.memory
        program = Program(
            words, spec.cost, codes, *limits, spec.directory, spec.decimal, timed=bool(spec.runtime)
        )
    except SettingError as error:
        if error.key == "command":
            raise SettingError("target", error.value, f"file.py:name, or {error.allowed}") from None
        raise error.under("program") from None
    template.check([*PLACEHOLDERS, *parameters])
    for name in sorted(parameters.keys() & {"instance", "params"} & program.template.names):
        raise SettingError("space", name, f"another name, as {{{name}}} has its own meaning")
    if ("instance" in template.names) != (spec.instances is not None):
        raise SettingError(
            "target", spec.target, "{instance} in it if, and only if, instances is set"
        )
    runtime = None
    if program.cost == "time" or spec.runtime:
        runtime = read_runtime(spec, **{"cutoff": program.timeout} if program.timeout else {})
    require(runtime or "cutoff" not in template.names, "runtime.cutoff", None, "one for {cutoff}")
    target = ProgramTarget(
        program, switch, instances, objectives, runtime.cutoff if runtime else None
    )
    name = Path(template.words[0]).name
    described = {
        "cost": spec.cost,
        "decimal": spec.decimal,
        "exit_codes": spec.exit_codes,
        "timeout": spec.timeout,
        "memory": spec.memory,
        "switch": spec.switch,
        "content": program.digest()[:16],
    }
    return Tunable(
        target=target,
        heuristics=heuristics,
        instances=instances,
        problem={"kind": "command", "name": name},
        settings={"target": [name, *template.words[1:]], "program": described},
        objectives=objectives,
        usage=lambda winner: shlex.join(target.usage(winner.params)),
        runtime=runtime,
    )


def _switch(text: Any) -> Template:
    with suppress(InputError):
        switch = Template(text)
        switch.check(("name", "value"))
        if "value" in switch.names:
            return switch
    wanted = "one with {value} and perhaps {name}, such as '--{name}={value}'"
    raise SettingError("program.switch", text, wanted)
