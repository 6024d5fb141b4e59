"""Data for `select` from finished studies of `solve` and `run`."""

import json
from collections import Counter
from fnmatch import fnmatchcase
from pathlib import Path

from simho_metaheuristics.adapters.dependencies.digests import file_digest
from simho_metaheuristics.core.errors import InputError, require
from tuner.algorithm_selection.describing import Data
from tuner.algorithm_selection.records import RunRecord, scenario_of
from tuner.algorithm_selection.results import remembered
from tuner.algorithm_selection.saved import Saved
from tuner.algorithm_selection.tables import read_features
from tuner.app.build.databases import read_database
from tuner.app.build.problems import NOT_ARGUMENTS, LoadedProblem, load_problem
from tuner.app.build.selection import keys
from tuner.app.build.selection.instances import REPLICATES, instance_files
from tuner.app.build.selection.measuring import describer_of
from tuner.app.config.keys import Config, Option
from tuner.core.changed_files import changed_files
from tuner.core.description import Description
from tuner.runtime.stored import StoredStudy

REBUILT = ("tsp", "dtsp", "bpp", "bbob")
"""Problems that plain settings describe. No user's code is ever run on a database's word."""


def read_studies(config: Config, saved: Saved | None) -> Data:
    patterns = keys.listed(config, "studies") or ["*"]
    problems: dict[str, Description] = {}
    records: list[RunRecord] = []
    with read_database(config) as database:
        matching = (
            StoredStudy.open(database, name)
            for name in database.names()
            if any(name == pattern or fnmatchcase(name, pattern) for pattern in patterns)
        )
        studies = [study for study in matching if study.description.command in ("solve", "run")]
        for study, key in zip(studies, _problem_keys(studies), strict=True):
            usual = config.catalog.usual_params
            if found := list(remembered(key, study.description, study.history(), usual)):
                records += found
                problems[key] = study.description
    require(records, "studies", patterns, "names of solve or run studies with results: simho show")
    kinds = {(each.problem["kind"], each.objectives.maximize) for each in problems.values()}
    require(len(kinds) == 1, "studies", patterns, f"studies of one kind of problem, not {kinds}")
    names = _instance_names(problems)
    records = [record._replace(instance=names[record.instance]) for record in records]

    describer = describer_of(config, saved)
    if path := config.get("features", Path | None):
        described = read_features(path, keys.read_decimal(config), keys.listed(config, "ignore"))
        # `simho features instances=` names a row after its file, and a study after the stem.
        wanted = set(names.values())
        rows = [row if row in wanted else Path(row).stem for row in described.instances]
        described = described._replace(
            instances=rows if len(set(rows)) == len(rows) else described.instances
        )
    else:
        files = _by_digest(keys.listed(config, "instances") or [])
        for description in problems.values():
            loaded = _rebuilt(description, files, config)
            describer.add(loaded.problem, loaded.kind)
        described = describer.described([names[key] for key in problems])
    families = {names[key]: _family(description) for key, description in problems.items()}
    return describer.data(scenario_of(records, described, families, maximize=kinds.pop()[1]))


def _problem_keys(studies: list[StoredStudy]) -> list[str]:
    """Equal for studies of the same problem on the same data."""
    descriptions = [study.description for study in studies]
    asked = [json.dumps(each.settings["problem"], sort_keys=True) for each in descriptions]
    pairs = zip(asked, changed_files(descriptions, asked), strict=True)
    return [json.dumps(pair, sort_keys=True) for pair in pairs]


def _instance_names(problems: dict[str, Description]) -> dict[str, str]:
    """Different problems of one name are numbered."""
    seen: Counter[str] = Counter()
    names = {}
    for key, description in problems.items():
        seen[name := str(description.problem["name"])] += 1
        names[key] = name if seen[name] == 1 else f"{name} #{seen[name]}"
    return names


def _family(description: Description) -> str:
    settings = description.settings["problem"].items()
    return " ".join(f"{k}={v}" for k, v in settings if k not in REPLICATES and v is not None)


def _by_digest(patterns: list[str]) -> dict[str, Path]:
    return {file_digest(path): path for path in instance_files(patterns)}


def _rebuilt(description: Description, files: dict[str, Path], config: Config) -> LoadedProblem:
    """A study knows a file by its content alone, so the user says where the files are."""
    kind, name = description.problem["kind"], description.problem["name"]
    if kind not in REBUILT:
        raise InputError(
            f"a study does not hold the code of problem={kind}: give features=FILE with a row "
            f"for '{name}', as simho features csv=FILE writes it"
        )
    values, stored = config.catalog.load("problem", kind), description.settings["problem"]
    for key in values.keys() - {"_target_", *NOT_ARGUMENTS}:
        value = stored.get(key, values[key])
        if key in values.get("files", ()) and value is not None:
            if value not in files:
                raise InputError(f"no file has the content of '{name}': give instances=FOLDER")
            value = str(files[value])
        values[key] = value if isinstance(value, str | int | float) else None
    return load_problem(Option(kind, values))
