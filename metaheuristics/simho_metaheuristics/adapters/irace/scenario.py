"""A whole irace set-up: the scenario file, and all that it points to."""

import os
import re
import shutil
from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from simho_metaheuristics.adapters.irace.command_line import USUAL, CommandLine
from simho_metaheuristics.adapters.irace.parameters import (
    DIGITS,
    read_configurations,
    read_parameters,
    split_words,
)
from simho_metaheuristics.adapters.irace.runner import Runner
from simho_metaheuristics.adapters.irace.settings import (
    BEFORE_VERSION_4,
    CAPPING_KEYS,
    DEFAULTS,
    OLD_NAMES,
    REASONS,
    read_settings,
)
from simho_metaheuristics.adapters.lines import content_lines, files_below, located
from simho_metaheuristics.adapters.programs import Program
from simho_metaheuristics.core.errors import InputError, require

Words = list[str]

PROGRAMS = ("targetRunner", "targetRunnerLauncher", "targetEvaluator")
LEAST_TIME = 0.001
"""Runs that report no time at all would never use a budget up."""


class Scenario:
    """Reading it checks all of it. `scenario[key]` is a setting, or irace's default for it."""

    def __init__(self, path: Path, overrides: Mapping[str, Any] | None = None) -> None:
        self.given = read_settings(path, overrides or {})
        self._overridden = {OLD_NAMES.get(key, key) for key in overrides or ()}
        self._folder = path.absolute().parent
        # Where irace could not start from here, the set-up is one to be started in its folder.
        usual = (
            DEFAULTS[key] for key in ("parameterFile", "targetRunner") if key not in self.given
        )
        self._start = Path.cwd() if all(Path(name).is_file() for name in usual) else self._folder
        self.notes = [
            f"{key} has no effect: {REASONS[key]}" for key in self.given if key in REASONS
        ]
        idle = [key for key in CAPPING_KEYS if key in self.given and not self.capping]
        self.notes += [f"{key} has no effect: there is no capping" for key in idle]
        digits = self["digits"] or (15 if self["aclib"] else DIGITS)
        with located(path):
            require(digits <= 15, "digits", digits, "1 to 15")
            require(self["boundDigits"] <= 15, "boundDigits", self["boundDigits"], "0 to 15")
            for key in ("maxExperiments", "minExperiments"):
                both = self[key] and self["maxTime"]
                require(not both, "maxTime", self["maxTime"], f"0, as {key} is set")
            bounded = self["boundMax"] or not self.given.get("capping")
            require(bounded, "boundMax", self["boundMax"], "seconds above 0, as capping is set")
            self.directory = self.path("execDir") or self._start
            require(self.directory.is_dir(), "execDir", str(self.directory), "a folder that exists")
        parameters = read_parameters(
            self.path("parameterFile") or path, digits, self.path("forbiddenFile")
        )
        self.space = parameters.space
        table = self.path("configurationsFile")
        self.initial = read_configurations(table, self.space, self.notes.append) if table else []
        with located(path):
            self.runner = self._runner(parameters.switches)

    def __getitem__(self, key: str) -> Any:
        return self.given.get(key, DEFAULTS[key])

    def path(self, key: str) -> Path | None:
        return self._resolve(key, self[key]) if self[key] else None

    @property
    def capping(self) -> bool:
        usual = self["elitist"] and self["maxTime"] > 0
        return bool(self["boundMax"] and self.given.get("capping", usual))

    @cached_property
    def train(self) -> list[Words]:
        if self["instances"]:
            return _lines(self["instances"])
        folder, listing = self.path("trainInstancesDir"), self.path("trainInstancesFile")
        # The default before version 4, which put it in front of a list's lines too.
        usual = self._folder / "Instances"
        if not folder and usual.is_dir():
            inside = all(os.access(first, os.F_OK) for first, *_ in _instances(usual, listing))
            if not listing or (inside and self.given.keys() & BEFORE_VERSION_4):
                folder = usual
            elif inside:
                self.notes.append(
                    "the lines of trainInstancesFile are passed as they are, as in irace 4; "
                    'for irace 3\'s way, set trainInstancesDir = "./Instances"'
                )
        if not (folder or listing):
            raise InputError("the scenario needs trainInstancesDir or trainInstancesFile")
        return _instances(folder, listing)

    @cached_property
    def test(self) -> list[Words]:
        if self["testInstances"]:
            return _lines(self["testInstances"])
        folder, listing = self.path("testInstancesDir"), self.path("testInstancesFile")
        return _instances(folder, listing) if folder or listing else []

    def _resolve(self, key: str, text: str) -> Path:
        """Only what the file itself says is seen from the file's folder."""
        if key in PROGRAMS and "/" not in text and (found := shutil.which(text)):
            return Path(found).absolute()
        written = self._folder if key in self.given else self._start
        base = Path.cwd() if key in self._overridden and key in self.given else written
        return Path(os.path.normpath(base / _from_home(text)))

    def _launcher(self) -> Words:
        key = "targetRunnerLauncher"
        if not (whole := self.path(key)):
            return []
        first, *rest = [self[key]] if whole.is_file() else split_words(self[key]) or [self[key]]
        launcher = self._resolve(key, first)
        require(_runs(launcher), key, self[key], "a program on the PATH, or an executable file")
        return [str(launcher), *rest]

    def _runner(self, switches: Mapping[str, str]) -> Runner:
        runner, launcher = self._resolve("targetRunner", self["targetRunner"]), self._launcher()
        require(os.access(runner, os.R_OK), "targetRunner", str(runner), "a file that exists")
        wanted = "an executable file (chmod +x), unless targetRunnerLauncher is set"
        require(launcher or _runs(runner), "targetRunner", str(runner), wanted)
        # The older key's {targetRunnerArgs} were all of them.
        older = self["targetRunnerLauncherArgs"].replace("{targetRunnerArgs}", USUAL)
        layout = self["targetCmdline"] or (older if launcher else "") or USUAL
        command = CommandLine(str(runner), launcher, switches, layout, self["aclib"])
        command.check(self.capping)
        evaluator = self.path("targetEvaluator")
        runs = not evaluator or _runs(evaluator)
        require(runs, "targetEvaluator", str(evaluator), "an executable file")
        timeout = self["targetRunnerTimeout"] or None
        program = partial(Program, timeout=timeout, directory=str(self.directory))
        return Runner(
            program([_literal(word) for word in (*launcher, str(runner))]),
            command,
            program([_literal(str(evaluator))]) if evaluator else None,
            needs_time=self["maxTime"] > 0 or self.capping,
            least_time=max(self["minMeasurableTime"], LEAST_TIME),
            retries=self["targetRunnerRetries"],
        )


def _runs(path: Path) -> bool:
    return os.access(path, os.X_OK) and not path.is_dir()


def _literal(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


def _from_home(text: str) -> str:
    return re.sub("^~(?=/|$)", lambda _: str(Path.home()), text)


def _lines(lines: Sequence[str], folder: Path | None = None) -> list[Words]:
    return [
        [f"{folder}/{first}" if folder else _from_home(first), *map(_from_home, rest)]
        for first, *rest in filter(None, map(split_words, lines))
    ]


def _instances(folder: Path | None, listing: Path | None) -> list[Words]:
    """A list's line may hold several words. A file found in a folder is always one."""
    if listing:
        found = _lines([line for _, line in content_lines(listing)], folder)
    else:
        assert folder
        found = sorted([str(path)] for path in files_below(folder))
    if not found:
        raise InputError(f"{listing or folder}: no instances there")
    return found
