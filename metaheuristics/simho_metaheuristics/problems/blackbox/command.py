"""`problem=command`: a program that is handed a candidate and prints its cost."""

import json
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from simho_metaheuristics.adapters.programs import NUMBER, Program, ProgramError
from simho_metaheuristics.adapters.templates import as_word
from simho_metaheuristics.core.costs import Failure
from simho_metaheuristics.core.errors import require
from simho_metaheuristics.core.objectives import Objectives
from simho_metaheuristics.core.protocols import Solution
from simho_metaheuristics.core.space import Space
from simho_metaheuristics.problems.blackbox.problem import Blackbox
from simho_metaheuristics.problems.blackbox.variables import Variables, read_domain, read_start


def command_problem(
    command: Any,
    bounds: Any = None,
    permutation: Any = None,
    bits: Any = None,
    space: Any = None,
    forbidden: Any = None,
    maximize: bool = False,
    start: Any = None,
    constraints: int = 0,
    cost: str = "last",
    exit_codes: Any = (0,),
    timeout: float | None = None,
    memory: float | None = None,
    directory: str | None = None,
) -> Blackbox:
    program = Program(command, cost, exit_codes, timeout, memory, directory)
    domain = read_domain(bounds, permutation, bits, space, forbidden)
    require(constraints >= 0, "constraints", constraints, "how many values follow the cost")
    require(cost == "last" or not constraints, "cost", cost, "last, as there are constraints")
    words = program.template.words
    if not program.template.names:
        whole = "{params}" if isinstance(domain, Space) else "{x}"
        program = replace(program, command=[*words, whole])
    program.template.check(_placeholders(domain))
    script = next((word for word in words[1:3] if Path(directory or ".", word).is_file()), words[0])
    return Blackbox(
        name=Path(script).stem,
        domain=domain,
        objective=Simulator(program, constraints),
        objectives=Objectives.parse(maximize=maximize),
        start=read_start(start, domain),
        reported=constraints,
        sources={"command": shlex.join(words), "program": f"content {program.digest()[:16]}"},
    )


@dataclass(frozen=True)
class Simulator:
    program: Program
    constraints: int

    def __call__(self, x: Solution) -> Any:
        plain = x if isinstance(x, Mapping) else x.tolist()
        if isinstance(plain, Mapping):
            values = {"params": [f"--{name}={as_word(v)}" for name, v in plain.items()], **plain}
        else:
            values = {"x": plain} | {f"x{axis}": value for axis, value in enumerate(plain)}
        if "file" not in self.program.template.names or "file" in values:
            return self._run(values)
        with TemporaryDirectory(prefix="simho-") as folder:
            path = Path(folder, "candidate.json")
            path.write_text(json.dumps(plain), "utf-8")
            return self._run(values | {"file": str(path)})

    def _run(self, values: Mapping[str, Any]) -> Any:
        program, count = self.program, 1 + self.constraints
        try:
            if not self.constraints:
                return program(values)
            execution = program.run(program.template.fill(values))
            program.verify(execution)
            if len(found := NUMBER.findall(execution.stdout)[-count:]) < count:
                raise ProgramError(f"the output has fewer than {count} numbers", execution)
        except ProgramError as error:
            return Failure(str(error))
        return [float(number.lower().replace("d", "e")) for number in found]


def _placeholders(domain: Variables) -> list[str]:
    if isinstance(domain, Space):
        return ["params", "file", *domain.parameters]
    return ["x", "file", *(f"x{axis}" for axis in range(domain.size))]
