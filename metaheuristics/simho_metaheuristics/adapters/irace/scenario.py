"""A whole irace set-up: the scenario file, and all that it points to."""

import os
import re
from collections.abc import Mapping
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from simho_metaheuristics.adapters.irace.parameters import (
    DIGITS,
    read_configurations,
    read_parameters,
    split_words,
)
from simho_metaheuristics.adapters.irace.runner import Runner, usual_command
from simho_metaheuristics.adapters.irace.settings import DEFAULTS, REASONS, read_settings
from simho_metaheuristics.adapters.lines import content_lines, files_below, located
from simho_metaheuristics.adapters.programs import Program
from simho_metaheuristics.core.errors import InputError, require

Words = list[str]


class Scenario:
    """Reading it checks all of it. `scenario[key]` is a setting, or irace's default for it."""

    def __init__(self, path: Path, overrides: Mapping[str, Any] | None = None) -> None:
        self.given = read_settings(path, overrides or {})
        self._folder = path.absolute().parent
        self.notes = [
            f"{key} has no effect: {REASONS[key]}" for key in self.given if key in REASONS
        ]
        digits = self["digits"] or (15 if self["aclib"] else DIGITS)
        with located(path):
            require(digits <= 15, "digits", digits, "1 to 15")
            require(self["boundDigits"] <= 15, "boundDigits", self["boundDigits"], "0 to 15")
            both = self["maxExperiments"] and self["maxTime"]
            require(not both, "maxTime", self["maxTime"], "0, as maxExperiments is set")
            self.directory = self.path("execDir") or self._folder
            require(self.directory.is_dir(), "execDir", self["execDir"], "a folder that exists")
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
        text = re.sub("^~(?=/|$)", lambda _: str(Path.home()), self[key])
        return Path(os.path.normpath(self._folder / text)) if text else None

    @property
    def capping(self) -> bool:
        usual = self["elitist"] and self["maxTime"] > 0
        return bool(self["boundMax"] and self.given.get("capping", usual))

    @cached_property
    def train(self) -> list[Words]:
        folder, listing = self.path("trainInstancesDir"), self.path("trainInstancesFile")
        # The default before version 4, which put it in front of a list's lines too.
        usual = self._folder / "Instances"
        if not folder and usual.is_dir() and "trainInstancesDir" not in self.given:
            inside = all(os.access(first, os.F_OK) for first, *_ in _instances(usual, listing))
            folder = usual if inside else None
        if not (folder or listing):
            raise InputError("the scenario needs trainInstancesDir or trainInstancesFile")
        return _instances(folder, listing)

    @cached_property
    def test(self) -> list[Words]:
        folder, listing = self.path("testInstancesDir"), self.path("testInstancesFile")
        return _instances(folder, listing) if folder or listing else []

    def _runner(self, switches: Mapping[str, str]) -> Runner:
        runner, launcher = str(self.path("targetRunner")), split_words(self["targetRunnerLauncher"])
        require(os.access(runner, os.R_OK), "targetRunner", runner, "a file that exists")
        wanted = "an executable file (chmod +x), unless targetRunnerLauncher is set"
        require(launcher or os.access(runner, os.X_OK), "targetRunner", runner, wanted)
        if launcher and "/" in launcher[0]:
            launcher[0] = str(self._folder / launcher[0])
        layout = self["targetCmdline"]
        if older := self["targetRunnerLauncherArgs"]:  # its {targetRunnerArgs} were all of them
            whole = "{configurationID} {instanceID} {seed} {instance} {bound} {targetRunnerArgs}"
            layout = layout or older.replace("{targetRunnerArgs}", whole)
        words = usual_command(launcher, layout, self["aclib"])
        for name in ("{seed}", "{instance}", "{targetRunnerArgs}"):
            require(name in " ".join(words), "targetCmdline", layout, f"one with {name} in it")
        if words[0] == "{targetRunner}":
            words[0] = _literal(runner)
        timeout = self["targetRunnerTimeout"] or None
        program = partial(Program, timeout=timeout, directory=str(self.directory))
        evaluator = self.path("targetEvaluator")
        runs = not evaluator or os.access(evaluator, os.X_OK)
        require(runs, "targetEvaluator", str(evaluator), "an executable file")
        return Runner(
            program(words),
            runner,
            switches,
            program([_literal(str(evaluator))]) if evaluator else None,
            self["boundMax"] or None,
            self["boundDigits"],
            needs_time=self["maxTime"] > 0,
            retries=self["targetRunnerRetries"],
            aclib=self["aclib"],
        )


def _literal(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")


def _instances(folder: Path | None, listing: Path | None) -> list[Words]:
    """A list's line may hold several words. A file found in a folder is always one."""
    if listing:
        lines = filter(None, (split_words(line) for _, line in content_lines(listing)))
        found = [[f"{folder}/{first}" if folder else first, *rest] for first, *rest in lines]
    else:
        assert folder
        found = [[str(path)] for path in files_below(folder)]
    if not found:
        raise InputError(f"{listing or folder}: no instances there")
    return found
