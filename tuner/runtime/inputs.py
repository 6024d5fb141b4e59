"""The files that a study's runs have read, as the study keeps them and other machines find them."""

import glob
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple, Self

from simho_metaheuristics.adapters.dependencies.collector import Dependencies
from simho_metaheuristics.adapters.dependencies.hashing import bytes_digest, text_digest
from simho_metaheuristics.adapters.dependencies.loading import Stamp, stamp_of
from simho_metaheuristics.adapters.dependencies.mentions import holds_data
from tuner.core.trees import Tree

MAX_FILES, MAX_OUTPUTS = 10_000, 1_000
MISSING, CHANGED = "missing", "changed while the study ran"


class InputFile(NamedTuple):
    """Its key in `Inputs.files` is its path from where the code runs."""

    from_home: str
    absolute: str
    digest: str


@dataclass(frozen=True)
class Places:
    """The two folders from which code finds its files."""

    home: Path
    directory: Path

    @classmethod
    def of(cls, dependencies: Dependencies) -> Self:
        return cls(dependencies.home or dependencies.directory, dependencies.directory)

    def key(self, path: str) -> str:
        return os.path.relpath(path, self.directory)

    def entry(self, path: str, digest: str) -> InputFile:
        return InputFile(os.path.relpath(path, self.home), path, digest)

    def paths(self, key: str, file: InputFile) -> list[str]:
        """Wherever this file may be meant to lie now."""
        near = {os.path.normpath(p) for p in (self.directory / key, self.home / file.from_home)}
        return sorted(path for path in near if digest_of(path) != MISSING) or [file.absolute]

    def are_below(self, folder: Path) -> bool:
        """Such a folder holds much besides the inputs, such as the study's database."""
        return self.home.is_relative_to(folder) or self.directory.is_relative_to(folder)


@dataclass(frozen=True)
class Inputs:
    """The part of a fingerprint that the settings cannot hold."""

    layout: str
    """How the values that the code reads are arranged."""
    files: Mapping[str, InputFile] = field(default_factory=dict)
    outputs: Sequence[str] = ()
    """Files that the runs read or name, but write themselves."""
    complete: bool = True
    """False once there are more than `MAX_FILES`."""

    @classmethod
    def of(cls, dependencies: Dependencies) -> Self:
        return cls(text_digest(" ".join(dependencies.layouts)))

    @classmethod
    def adopted(
        cls, dependencies: Dependencies, began: float, ended: float
    ) -> tuple[Self, list[str]]:
        """For a study that recorded none: the files that are older than it, and the newer ones."""
        places, files, newer = Places.of(dependencies), {}, []
        for path in map(str, sorted(dependencies.files | dependencies.arguments)):
            if Path(path).is_file() and Path(path).resolve() not in dependencies.digested:
                modified = Path(path).stat().st_mtime
                newer += [places.key(path)] if modified > ended else []
                if not began < modified <= ended:  # else its runs wrote it
                    files[places.key(path)] = places.entry(path, digest_of(path))
        return replace(cls.of(dependencies), files=files), newer

    @classmethod
    def read(cls, stored: Tree) -> Self:
        files = {key: InputFile(*file) for key, file in stored["files"].items()}
        return cls(stored["layout"], files, stored["outputs"], stored["complete"])

    def stored(self) -> Tree:
        return vars(self) | {"files": {key: list(file) for key, file in self.files.items()}}

    def changed_files(self, dependencies: Dependencies) -> dict[str, tuple[str, str]]:
        """Each with its digest then and now."""
        places = Places.of(dependencies)
        return {
            places.key(path): (file.digest, digest)
            for key, file in self.files.items()
            for path in places.paths(key, file)
            if (digest := digest_of(path)) != file.digest
        }

    def differences(self, dependencies: Dependencies) -> list[str]:
        files = self.changed_files(dependencies).items()
        changes = [f"  {path}: {then} -> {now}" for path, (then, now) in files]
        same_layout = self.layout == self.of(dependencies).layout
        return changes if same_layout else ["  a value that the code reads", *changes]


def digest_of(path: str) -> str:
    """Of a file's content, or of the names that a pattern matches."""
    with suppress(OSError):  # it cannot be read, or a run has just removed it
        if Path(path).is_file():
            return _content(path, stamp_of(path))
    names = matches(path)
    return "names " + text_digest(repr(names)) if names else MISSING


def matches(pattern: str) -> list[str]:
    if not glob.has_magic(pattern):
        return []
    found = map(Path, islice(glob.iglob(pattern, recursive=True), MAX_FILES))  # noqa: PTH207
    return sorted(p.name for p in found if "__pycache__" not in p.parts and holds_data(p))


@lru_cache(MAX_FILES)
def _content(path: str, _: Stamp) -> str:
    return "content " + bytes_digest(Path(path))
