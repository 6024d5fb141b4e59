"""Many problems of one kind: from files, or from settings that vary."""

import glob
import math
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

from simho_metaheuristics.core.errors import InputError, require
from tuner.algorithm_selection.scenario import MAX_INSTANCES
from tuner.app.build.problems import LoadedProblem, load_problem
from tuner.app.build.selection.keys import listed
from tuner.app.config.keys import Config, Option

REPLICATES = ("seed", "instance")
"""Problems that differ in these settings alone are of one family."""


@dataclass(frozen=True)
class Instance:
    option: Option
    name: str | None = None
    family: str = ""

    def load(self) -> LoadedProblem:
        return load_problem(self.option)


def chosen_instances(config: Config) -> list[Instance]:
    """`problem` once for each file of `instances`, and for each combination of `vary`."""
    option, files = config.option("problem"), listed(config, "instances")
    settings = _varied(config)
    if files is None and not settings:
        return [Instance(option)]
    paths: Sequence[Path | None] = [None]
    if files is not None:
        readable = "instance" in option.values.get("files", ())
        require(readable, "instances", files, f"no value: problem={option.name} reads no file")
        clash = "instance" in settings or option.values["instance"] is not None
        require(not clash, "instances", files, "no value, as problem.instance is set")
        paths = instance_files(files, option.values.get("suffixes", ()))
    if len(paths) * math.prod(map(len, settings.values())) > MAX_INSTANCES:
        raise InputError(f"instances and vary give more than {MAX_INSTANCES:,} problems")
    return list(_combinations(option, paths, settings))


def _combinations(
    option: Option, paths: Sequence[Path | None], settings: Mapping[str, Sequence[Any]]
) -> Iterator[Instance]:
    root = os.path.commonpath([path.absolute().parent for path in paths if path] or [Path()])
    for path, *values in product(paths, *settings.values()):
        own = dict(zip(settings, values, strict=True))
        words = [f"{key}={value}" for key, value in own.items()]
        family = [word for word, key in zip(words, own, strict=True) if key not in REPLICATES]
        if path:
            short = path.absolute().relative_to(root)
            own["instance"] = str(path)
            words, family = [short.as_posix(), *words], [short.parent.as_posix(), *family]
        yield Instance(Option(option.name, option.values | own), " ".join(words), " ".join(family))


def _varied(config: Config) -> dict[str, Sequence[Any]]:
    settings: dict[str, Sequence[Any]] = {}
    for key, values in (config.get("vary", dict | None) or {}).items():
        ends = re.fullmatch(r"(?:(\d{1,9})\.\.)?(\d{1,9})", str(values))
        settings[key] = range(int(ends[1] or 1), int(ends[2]) + 1) if ends else values
        usable = isinstance(settings[key], list | range) and settings[key]
        require(usable, f"vary.{key}", values, "a list, a range such as 0..9, or N for 1..N")
        fixed = key in config.given.get("problem", {})
        require(not fixed, f"vary.{key}", values, f"no value, as problem.{key} is set")
    return settings


def instance_files(patterns: Sequence[str], suffixes: Sequence[str] = ()) -> list[Path]:
    """Files, patterns and folders. Of a folder that has files with the suffixes, only those."""
    found: list[Path] = []
    for pattern in patterns:
        path = Path(pattern).expanduser()
        matches = [path] if path.exists() else map(Path, glob.glob(str(path), recursive=True))  # noqa: PTH207
        files = [file for match in sorted(matches) for file in _files_in(match, suffixes)]
        require(files, "instances", pattern, "a file, a folder with files, or a pattern of files")
        found += files
    return list(dict.fromkeys(found))


def _files_in(path: Path, suffixes: Sequence[str]) -> list[Path]:
    if not path.is_dir():
        return [path]
    files = [
        file
        for file in sorted(path.rglob("*"))
        if file.is_file() and not any(p.startswith(".") for p in file.relative_to(path).parts)
    ]
    usual = [f for f in files if f.name.lower().removesuffix(".gz").endswith(tuple(suffixes))]
    return usual or files
