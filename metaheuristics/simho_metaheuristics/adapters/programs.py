"""A program as a source of costs: its command, its limits, and how its answer is read."""

import hashlib
import math
import os
import shutil
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from simho_metaheuristics.adapters.dependencies.collector import current
from simho_metaheuristics.adapters.dependencies.digests import collect_command
from simho_metaheuristics.adapters.dependencies.mentions import SCRIPTS
from simho_metaheuristics.adapters.output.advice import advice
from simho_metaheuristics.adapters.output.numerals import Decimal
from simho_metaheuristics.adapters.output.outcomes import DoubtError, NoCostError, TimedOutError
from simho_metaheuristics.adapters.output.reader import Reader
from simho_metaheuristics.adapters.process import Completed, Limits, execute
from simho_metaheuristics.adapters.templates import Template
from simho_metaheuristics.adapters.terminal import plain
from simho_metaheuristics.core.costs import Printed
from simho_metaheuristics.core.errors import UnclearOutputError, require

MAX_LINE = 160
CODE = (*SCRIPTS, ".jar")


class ProgramError(RuntimeError):
    """A run gave no cost. The message shows the command and its output."""

    def __init__(self, cause: str, execution: Completed | None = None) -> None:
        super().__init__(f"{cause}\n{execution.transcript()}" if execution else cause)
        self.execution = execution


class ReportedTimeoutError(ProgramError):
    """The program itself says that it ran out of time."""


@dataclass(frozen=True)
class Program:
    command: str | Sequence[Any]
    cost: str = "auto"
    """`auto`, `last` number of stdout, CPU `time`, `json:KEY` (dots go deeper), or a pattern."""
    exit_codes: Sequence[int] = (0,)
    timeout: float | None = None
    """Seconds of wall time."""
    memory: float | None = None
    """Megabytes."""
    directory: str | None = None
    decimal: Decimal = None
    constraints: int = 0
    """How many values it prints after the cost."""
    timed: bool = False
    """Whether the cost is a run time."""
    group: str = "program"
    """Under which key the user finds these settings."""

    def __post_init__(self) -> None:
        for key in ("timeout", "memory"):
            value = getattr(self, key)
            positive = value is None or (type(value) in (int, float) and 0 < value < math.inf)
            require(positive, key, value, "a number above 0, or null")
        codes = self.exit_codes
        listed = isinstance(codes, list | tuple) and codes and all(type(c) is int for c in codes)
        require(listed, "exit_codes", codes, "a list of whole numbers, such as [0] or [10,20]")
        assert self._reader  # which checks its own settings
        folder = self.directory
        require(folder is None or Path(str(folder)).is_dir(), "directory", folder, "a folder")
        wanted = "a program on the PATH, or the path of an executable file (such as ./solver)"
        require(self._executable, "command", self.template.words[0], wanted)

    @cached_property
    def template(self) -> Template:
        return Template(self.command)

    def digest(self) -> str:
        """Of the program and the scripts that it is given. Other files are watched as it runs."""
        assert self._executable
        collect_command(
            [str(self._executable), *self.template.words[1:]], Path(self.directory or ".")
        )
        named = [Path(self.directory or ".", word) for word in self.template.words[1:]]
        scripts = [p for p in named if p.suffix.lower() in CODE or os.access(p, os.X_OK)]
        digest = hashlib.sha256()
        for path in (Path(self._executable), *scripts):
            with suppress(OSError):
                if path.is_file():
                    current().digested.add(path.resolve())
                    with path.open("rb") as file:
                        digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()

    def __call__(self, values: Mapping[str, Any]) -> Printed | list[float]:
        """The cost, in a list with the constraints if there are any."""
        cost, constraints = self.read(self.run(self.template.fill(values)))
        return [cost, *constraints] if constraints else cost

    def run(
        self,
        arguments: Sequence[str],
        cpu_seconds: float | None = None,
        seconds: float | None = None,
    ) -> Completed:
        """The limits given here add to the program's own."""
        try:
            wall = min(filter(None, (self.timeout, seconds)), default=None)
            limits = Limits(wall, cpu_seconds, self.memory)
            return execute(arguments, limits, self.directory)
        except OSError as error:
            raise ProgramError(f"{arguments[0]} could not be started: {error.strerror}") from None

    def verify(self, execution: Completed) -> None:
        """Raise `ProgramError` unless the run ended well."""
        if execution.breach == "timeout":
            raise ProgramError(f"timeout after {execution.seconds:.3g} s", execution)
        if execution.breach == "memory":
            raise ProgramError(f"over the memory limit of {self.memory} MB", execution)
        if execution.code not in self.exit_codes:
            cause = f"exit code {execution.code}, while exit_codes={list(self.exit_codes)}"
            raise ProgramError(cause, execution)

    def read(self, execution: Completed) -> tuple[Printed, list[float]]:
        """The finite cost of a run and its constraints; or `ProgramError`, if the run failed."""
        self.verify(execution)
        try:
            (cost, *constraints), line = self._reader.read(execution)
        except NoCostError as error:
            kind = ReportedTimeoutError if isinstance(error, TimedOutError) else ProgramError
            raise kind(str(error), execution) from None
        except DoubtError as doubt:
            texts = plain(execution.stdout), plain(execution.stderr)
            lines = advice(texts, self._reader.count, self.decimal, self.group)
            cause = f"cannot tell the program's cost under {self.group}.cost={self.cost}: {doubt}"
            raise UnclearOutputError("\n".join([cause, execution.transcript(), *lines])) from None
        return Printed(cost, " ".join(line.split())[:MAX_LINE]), constraints

    @cached_property
    def _reader(self) -> Reader:
        return Reader(self.cost, self.decimal, 1 + self.constraints, self.timed)

    @cached_property
    def _executable(self) -> str | None:
        name = self.template.words[0].replace("{{", "{").replace("}}", "}")
        return shutil.which(Path(self.directory or ".", name).absolute() if "/" in name else name)
