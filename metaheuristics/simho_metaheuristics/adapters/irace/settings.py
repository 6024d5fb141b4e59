"""The keys of an irace scenario file. The file is R code, of which literals are read."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from simho_metaheuristics.adapters.lines import as_number, located
from simho_metaheuristics.core.errors import InputError, SettingError, require, unknown
from simho_metaheuristics.core.files import MEGABYTE, read_text

DEFAULTS: dict[str, Any] = {
    "parameterFile": "./parameters.txt",
    "targetRunner": "./target-runner",
    "execDir": "./",
    **dict.fromkeys(("trainInstancesDir", "trainInstancesFile", "configurationsFile"), ""),
    **dict.fromkeys(("testInstancesDir", "testInstancesFile", "forbiddenFile"), ""),
    **dict.fromkeys(("targetRunnerLauncher", "targetRunnerLauncherArgs"), ""),
    **dict.fromkeys(("targetCmdline", "targetEvaluator"), ""),
    **dict.fromkeys(("maxExperiments", "minExperiments", "seed", "parallel", "digits"), 0),
    **dict.fromkeys(("boundDigits", "targetRunnerRetries"), 0),
    **dict.fromkeys(("maxTime", "boundMax", "targetRunnerTimeout"), 0.0),
    **{"boundPar": 1.0, "minMeasurableTime": 0.01, "instances": (), "testInstances": ()},
    **dict.fromkeys(("deterministic", "aclib"), False),
    **dict.fromkeys(("sampleInstances", "capping", "elitist", "boundAsTimeout"), True),
    **{"firstTest": 5, "eachTest": 1, "confidence": 0.95, "testType": ""},
}
OLD_NAMES = {
    "instanceDir": "trainInstancesDir",
    "instanceFile": "trainInstancesFile",
    "testInstanceDir": "testInstancesDir",
    "testInstanceFile": "testInstancesFile",
    "candidatesFile": "configurationsFile",
    "hookRun": "targetRunner",
    "hookEvaluate": "targetEvaluator",
}
RACE_KEYS = ("firstTest", "eachTest", "confidence", "testType", "elitist")
"""These mean something to strategy=irace and strategy=frace alone."""
CAPPING_KEYS = ("boundPar", "boundDigits", "boundAsTimeout")
BEFORE_VERSION_4 = {"digits", "forbiddenFile", "targetRunnerLauncherArgs", "nbCandidates"}
ON_A_CLUSTER = "0, with a runner that waits for its job (srun, qsub -sync y) and prints the cost"
REFUSED = {
    **dict.fromkeys(("batchmode", "sgeCluster"), ON_A_CLUSTER),
    "repairConfiguration": "none, as R code is not run; repair in the runner, or use [forbidden]",
    "targetRunnerParallel": "none, as R code is not run; `parallel` starts several runners",
    "parameters": "none, as R code is not run; use parameterFile",
    "initConfigurations": "none, as R code is not run; use configurationsFile",
    "recoveryFile": "none, as irace's log is not read; put its elites in configurationsFile",
    "timeBudget": "0; use maxTime",
}
"""Passing over these would change the results."""
WITHOUT_MEANING = {
    "the search schedules itself": "nbIterations nbConfigurations nbCandidates minNbSurvival mu "
    "nbExperimentsPerIteration softRestart softRestartThreshold blockSize budgetEstimation "
    "elitistNewInstances elitistLimit postselection timeEstimate",
    "caps follow the leader's own times": "cappingType cappingAfterFirstTest boundType",
    "the winner and the default are tested": "testNbElites testIterationElites",
    "the study is kept in storage.url, and the same command resumes it": "logFile",
    "one worker starts here; to add more anywhere, run the same command there": "mpi",
    "each worker takes a run when it is free": "loadBalancing",
    "check=true shows a run": "debugLevel quiet",
    "it is R's own": "scenarioFile targetRunnerData",
}
REASONS = {key: reason for reason, keys in WITHOUT_MEANING.items() for key in keys.split()}

TEXT = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
ASSIGNMENT = re.compile(rf"([\w.]+)\s*+(?:=|<-)\s*+((?:{TEXT}|[^#;\"'])*+)(?:;\s*|#.*|$)")
ITEM = re.compile(rf"(?:{TEXT}|[^,\"'])++")
MAX_RANGE = 1_000_000
WORDS = {"TRUE": 1, "T": 1, "FALSE": 0, "F": 0, "NA": None, "NULL": None}
OFF = ("", "0", "0L", "F", "FALSE", "NA", "NULL", "NONE")


def read_settings(path: Path, overrides: Mapping[str, Any]) -> dict[str, Any]:
    """Only the keys that are set. `overrides` stand for irace's command-line options."""
    settings: dict[str, Any] = {}
    for number, line in enumerate(read_text(path, 4 * MEGABYTE).split("\n"), 1):
        with located(path, number):
            for key, text in _assignments(line.replace("\xa0", " ").strip()):
                if not key.startswith("."):
                    settings |= _checked(key, text if key in REFUSED else _value(key, text))
    for key, value in overrides.items():
        settings |= _checked(key, value)
    for key in settings.keys() & REFUSED.keys():
        value = str(settings.pop(key)).strip("\"'")
        with located(path):
            require(value.upper() in OFF, key, value, REFUSED[key])
    return {key: value for key, value in settings.items() if value not in (None, "")}


def _assignments(line: str) -> Iterator[tuple[str, str]]:
    position = 0
    while position < len(line) and line[position] != "#":
        if not (match := ASSIGNMENT.match(line, position)):
            raise InputError(f"{line!r:.80}: expected `key = value`; R code is not run")
        position = match.end()
        yield match[1], match[2].strip()


def _value(key: str, text: str) -> object:
    if DEFAULTS.get(key) != ():
        return _literal(key, text)
    if ends := re.fullmatch(r"(\d{1,9})L?\s*:\s*(\d{1,9})L?", text):
        numbers = range(int(ends[1]), int(ends[2]) + 1)
        require(0 < len(numbers) <= MAX_RANGE, key, text, f"1 to {MAX_RANGE:,} ascending numbers")
        return list(numbers)
    if listed := re.fullmatch(r"c\s*\((.*)\)", text):
        return [_literal(key, item.strip()) for item in ITEM.findall(listed[1])]
    return _literal(key, text)


def _literal(key: str, text: str) -> Any:
    if re.fullmatch(TEXT, text):
        return re.sub(r"\\([\\\"'])", r"\1", text[1:-1])
    if text in WORDS:
        return WORDS[text]
    # Budgets are often written as products, such as 48 * 3600.
    product = 1.0
    for factor in text.split("*"):
        if (number := as_number(factor.strip().removesuffix("L"))) is None:
            raise SettingError(key, text, "quoted text, a number, TRUE or FALSE; R code is not run")
        product *= number
    return product


def _checked(key: str, value: Any) -> dict[str, Any]:
    key = OLD_NAMES.get(key, key)
    if key not in (known := DEFAULTS | REASONS | REFUSED):
        raise unknown("scenario key", key, known)
    if key not in DEFAULTS or value in (None, ""):
        return {key: value}
    kind = type(DEFAULTS[key])
    if kind is tuple:
        items = value if isinstance(value, list | tuple) else [value]
        return {key: [f"{item:.15g}" if isinstance(item, float) else str(item) for item in items]}
    if kind is str:
        require(isinstance(value, str), key, value, "text in quotes")
        return {key: value}
    number = as_number(str(WORDS.get(str(value).upper(), value)))
    if kind is bool:
        require(number in (0, 1), key, value, "0 or 1")
    fits = number is not None and 0 <= number < 1e15 and (kind is float or number.is_integer())
    require(fits, key, value, "a number from 0 up" if kind is float else "a whole number from 0 up")
    return {key: kind(number)}
