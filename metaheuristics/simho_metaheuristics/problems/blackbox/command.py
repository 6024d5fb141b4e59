"""`problem=command`: a program that is handed a candidate and prints its cost."""

import json
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from simho_metaheuristics.adapters.output.numerals import Decimal
from simho_metaheuristics.adapters.programs import Program, ProgramError
from simho_metaheuristics.adapters.templates import as_word, passed
from simho_metaheuristics.core.costs import Failure
from simho_metaheuristics.core.domains import Box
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
    cost: str = "auto",
    exit_codes: Sequence[int] = (0,),
    timeout: float | None = None,
    memory: float | None = None,
    directory: str | None = None,
    decimal: Decimal = None,
) -> Blackbox:
    domain = read_domain(bounds, permutation, bits, space, forbidden)
    require(constraints >= 0, "constraints", constraints, "how many values follow the cost")
    program = Program(
        command, cost, exit_codes, timeout, memory, directory, decimal, constraints, group="problem"
    )
    words = program.template.words
    if not program.template.names:
        whole = "{params}" if isinstance(domain, Space) else "{x}"
        program = replace(program, command=[*words, whole])
    program.template.check(_placeholders(domain))
    left_out = ", ".join(f"{{{name}}}" for name in _left_out(domain, program.template.names)[:10])
    require(
        not left_out, "command", command, f"{left_out} in it too, or the program never sees that"
    )
    script = next((word for word in words[1:3] if Path(directory or ".", word).is_file()), words[0])
    return Blackbox(
        name=Path(script).stem,
        domain=domain,
        objective=Simulator(program),
        objectives=Objectives.parse(maximize=maximize),
        start=read_start(start, domain),
        reported=constraints,
        sources={"command": shlex.join(words), "program": f"content {program.digest()[:16]}"},
    )


@dataclass(frozen=True)
class Simulator:
    program: Program

    def __call__(self, x: Solution) -> float | list[float]:
        plain = x if isinstance(x, Mapping) else x.tolist()
        if isinstance(plain, Mapping):
            switches = [f"--{name}={as_word(value)}" for name, value in plain.items()]
            values = {"params": switches} | passed(plain)
        else:
            values = {"x": plain} | {f"x{axis}": value for axis, value in enumerate(plain)}
        if "file" not in self.program.template.names or "file" in values:
            return self._run(values)
        with TemporaryDirectory(prefix="simho-") as folder:
            path = Path(folder, "candidate.json")
            path.write_text(json.dumps(plain), "utf-8")
            return self._run(values | {"file": str(path)})

    def _run(self, values: Mapping[str, object]) -> float | list[float]:
        try:
            return self.program(values)
        except ProgramError as error:
            return Failure(str(error))


def _placeholders(domain: Variables) -> list[str]:
    if isinstance(domain, Space):
        return ["params", "file", *domain.parameters]
    return ["x", "file", *(f"x{axis}" for axis in range(domain.size))]


def _left_out(domain: Variables, placed: set[str]) -> list[str]:
    """What would be searched in vain. One that is fixed, or only governs others, is not."""
    if isinstance(domain, Space):
        parents = {name for each in domain.parameters.values() for name in each.parents}
        varied = [n for n, each in domain.parameters.items() if each.count > 1 and n not in parents]
        whole = {"params", "file"} - domain.parameters.keys()
    else:
        fixed = domain.low == domain.high if isinstance(domain, Box) else [False] * domain.size
        varied, whole = (
            [f"x{axis}" for axis in range(domain.size) if not fixed[axis]],
            {"x", "file"},
        )
    return [] if whole & placed else [name for name in varied if name not in placed]
