"""A program as a source of costs: its command, its limits, and how its answer is read."""

import hashlib
import json
import math
import os
import re
import shutil
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from simho_metaheuristics.adapters.process import Completed, Limits, execute
from simho_metaheuristics.adapters.templates import Template
from simho_metaheuristics.core.errors import SettingError, require

NUMBER = re.compile(
    r"(?<![\w.])[-+]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:[ed][-+]?\d+)?|(?:inf(?:inity)?|nan)\b)", re.I
)
SCRIPTS = (".py", ".sh", ".bash", ".r", ".jl", ".rb", ".pl", ".js", ".jar", ".m", ".lua", ".awk")
COSTS = "last, time, json:KEY, or a regular expression with one group round the number"


class ProgramError(RuntimeError):
    """A run gave no cost. The message shows the command and its output."""

    def __init__(self, cause: str, execution: Completed | None = None) -> None:
        super().__init__(f"{cause}\n{execution.transcript()}" if execution else cause)
        self.execution = execution


@dataclass(frozen=True)
class Program:
    command: str | Sequence[Any]
    cost: str = "last"
    """`last` number of stdout, CPU `time`, `json:KEY` (dots go deeper), or a pattern."""
    exit_codes: Sequence[int] = (0,)
    timeout: float | None = None
    """Seconds of wall time."""
    memory: float | None = None
    """Megabytes."""
    directory: str | None = None

    def __post_init__(self) -> None:
        for key in ("timeout", "memory"):
            value = getattr(self, key)
            positive = value is None or (type(value) in (int, float) and 0 < value < math.inf)
            require(positive, key, value, "a number above 0, or null")
        codes = self.exit_codes
        listed = isinstance(codes, list | tuple) and codes and all(type(c) is int for c in codes)
        require(listed, "exit_codes", codes, "a list of whole numbers, such as [0] or [10,20]")
        require(isinstance(self.cost, str), "cost", self.cost, COSTS)
        if self.cost not in ("last", "time") and not self.cost.startswith("json:"):
            try:
                require(re.compile(self.cost).groups == 1, "cost", self.cost, COSTS)
            except (re.error, RecursionError, OverflowError) as error:
                raise SettingError("cost", self.cost, f"{COSTS} ({error})") from None
        folder = self.directory
        require(folder is None or Path(str(folder)).is_dir(), "directory", folder, "a folder")
        wanted = "a program on the PATH, or the path of an executable file (such as ./solver)"
        require(self._executable, "command", self.template.words[0], wanted)

    @cached_property
    def template(self) -> Template:
        return Template(self.command)

    def digest(self) -> str:
        """Of the program and the scripts that it is given. Other files may be its own output."""
        assert self._executable
        named = [Path(self.directory or ".", word) for word in self.template.words[1:]]
        scripts = [p for p in named if p.suffix.lower() in SCRIPTS or os.access(p, os.X_OK)]
        digest = hashlib.sha256()
        for path in (Path(self._executable), *scripts):
            with suppress(OSError):
                if path.is_file():
                    with path.open("rb") as file:
                        digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()

    def __call__(self, values: Mapping[str, Any]) -> float:
        return self.read(self.run(self.template.fill(values)))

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

    def read(self, execution: Completed) -> float:
        """The finite cost of a run, or `ProgramError`."""
        self.verify(execution)
        if self.cost == "time":
            return execution.cpu_seconds
        if self.cost == "last":
            found = NUMBER.findall(execution.stdout)
        elif self.cost.startswith("json:"):
            found = _json_values(execution.stdout, self.cost.removeprefix("json:"))
        else:
            pattern = re.compile(self.cost, re.MULTILINE)
            found = pattern.findall(execution.stdout) or pattern.findall(execution.stderr)
        with suppress(IndexError, ValueError):
            if math.isfinite(cost := float(str(found[-1]).lower().replace("d", "e"))):
                return cost
        raise ProgramError(f"the output has no finite cost (cost={self.cost})", execution)

    @cached_property
    def _executable(self) -> str | None:
        name = self.template.words[0].replace("{{", "{").replace("}}", "}")
        return shutil.which(Path(self.directory or ".", name).absolute() if "/" in name else name)


def _json_values(text: str, key: str) -> list[Any]:
    """The key's value in each JSON object that opens as the first brace of a line."""
    values, decoder, end = [], json.JSONDecoder(), 0
    for opening in list(re.finditer(r'^[^{\n]*(?=\{\s*")', text, re.MULTILINE))[-200:]:
        if opening.end() >= end:
            with suppress(ValueError, LookupError, TypeError, RecursionError):
                value, end = decoder.raw_decode(text, opening.end())
                for part in [key] if key in value else key.split("."):
                    value = value[int(part) if isinstance(value, list) else part]
                values.append(value)
    return values
