"""Noting each file when the user's code first meets it, in whichever process that happens."""

import glob
import json
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Literal, NamedTuple

from simho_metaheuristics.adapters.dependencies.collector import Dependencies
from simho_metaheuristics.adapters.dependencies.loading import stamp_of
from simho_metaheuristics.adapters.dependencies.mentions import named_in_command, reached_from
from simho_metaheuristics.adapters.dependencies.watching import Watcher
from tuner.runtime.inputs import MAX_FILES, MAX_OUTPUTS, Places, digest_of


class Sighting(NamedTuple):
    path: str
    kind: Literal["found", "made", "written", "too many"]
    """Found as it was before the work began, made since, or about to be written."""
    state: str = ""


def state_of(path: str) -> str:
    """It changes when the file is written, or the pattern matches other names."""
    return str(stamp) if (stamp := stamp_of(path)) else digest_of(path)


class Sightings(Watcher):
    """All processes append to one file, and each that saves results reads it."""

    def __init__(self, spool: Path, dependencies: Dependencies) -> None:
        spool.touch()
        self._spool, self._read = spool, 0
        self._began = spool.stat().st_mtime_ns  # by the coarse clock that stamps files
        self._places, self._digested = Places.of(dependencies), dependencies.digested
        self._found: set[str] = set()
        self._own: set[str] = set()
        self._named: set[Path] = set()

    def reads(self, path: str) -> None:
        if (
            path in self._found
            or path in self._own
            or self._is_beside_the_point(file := Path(path))
        ):
            return
        stamped = file.parent if glob.has_magic(file.name) else file
        stamp = None if self._places.are_below(stamped) else stamp_of(stamped)
        if stamp and self._began < stamp[0] < time.time_ns() + 10**9:
            if len(self._own) < MAX_OUTPUTS:
                self._own.add(path)
                self._note(Sighting(path, "made"))
        elif len(self._found) <= MAX_FILES:
            self._found.add(path)
            fits = len(self._found) <= MAX_FILES
            self._note(Sighting(path, "found" if fits else "too many", state_of(path)))

    def writes(self, path: str) -> None:
        if path in self._found and path not in self._own:
            self._own.add(path)
            self._note(Sighting(path, "written"))

    def runs(self, words: list[str], directory: Path) -> None:
        for path in named_in_command(words, directory) - self._named:
            self._named.add(path)
            self.names(path, directory)

    def names(self, path: Path, directory: Path) -> None:
        """A file or a folder that a program is handed."""
        if not path.is_dir():
            for file in sorted(reached_from(path, directory)):
                self.reads(str(file))
        elif not self._places.are_below(path):
            pattern = f"{glob.escape(str(path))}/**"
            self.reads(pattern)
            for name in islice(glob.iglob(pattern, recursive=True), 2 * MAX_FILES):  # noqa: PTH207
                self.reads(name)

    def news(self) -> Iterator[Sighting]:
        if self._spool.stat().st_size > self._read:
            with self._spool.open("rb") as spool:
                spool.seek(self._read)
                whole, _, _ = spool.read().rpartition(b"\n")
            for line in whole.splitlines():
                self._read += len(line) + 1
                yield Sighting(*json.loads(line))

    def _is_beside_the_point(self, file: Path) -> bool:
        if file.name in ("*", "**"):
            return self._places.are_below(file.parent)
        return file.is_dir() or "__pycache__" in file.parts or file.resolve() in self._digested

    def _note(self, sighting: Sighting) -> None:
        with self._spool.open("ab", buffering=0) as spool:
            spool.write(json.dumps(sighting).encode() + b"\n")
