"""Telling what the runs read from what they write, and storing it ahead of their results."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from simho_metaheuristics.adapters.dependencies.collector import Dependencies
from simho_metaheuristics.adapters.dependencies.digests import forgive_changes
from simho_metaheuristics.adapters.dependencies.watching import unwatched, watching
from simho_metaheuristics.core.errors import InputError
from simho_storage.study import Study
from tuner.runtime.inputs import CHANGED, MAX_OUTPUTS, MISSING, Inputs, Places, digest_of
from tuner.runtime.sightings import Sightings, state_of

OUTPUT, MADE = "output", "made"
"""Verdicts, beside digests. Only the first overrules a file that is stored as an input."""
FIRST_LOOKS, LOOK_SECONDS = 8, 1.0
OFTEN = 3
"""So many changes make a file an output for good."""

_read_before: dict[tuple[str, ...], set[str]] = {}
"""By the same code in this process, which may have kept the data and not open the files again."""


@dataclass
class Track:
    state: str
    verdict: str | None = None
    looks: int = 0
    changes: int = 0

    def look(self, path: str) -> str:
        """A program's writes cannot be seen, but they go with its runs, as an edit does not."""
        was, self.state = self.state, state_of(path)
        self.looks += 1
        if self.state != was and digest_of(path) != self.verdict:
            # The first run removed it, or added to a listing.
            by_first_run = self.looks == 1 and not Path(path).is_file()
            self.changes += OFTEN if was == MISSING or by_first_run else 1
        if self.changes >= min(OFTEN, self.looks / 2):
            return OUTPUT
        return CHANGED if self.changes else self.verdict or digest_of(path)


class InputRecorder:
    def __init__(self, sightings: Sightings, places: Places) -> None:
        self._sightings, self._places = sightings, places
        self.tracks: dict[str, Track] = {}
        self._looks, self._next_look = 0, 0.0

    def __call__(self, study: Study) -> None:
        """After some runs, and before they are saved."""
        with unwatched():
            verdicts, complete = self._verdicts()
        if verdicts or not complete:
            study.amend(
                "inputs", lambda was: self._merged(Inputs.read(was), verdicts, complete).stored()
            )

    def _verdicts(self) -> tuple[dict[str, str], bool]:
        verdicts: dict[str, str] = {}
        complete, due = True, set()
        for path, kind, state in self._sightings.news():
            if kind == "found" and verdicts.get(path) != OUTPUT:
                self.tracks.setdefault(path, Track(state))
                due.add(path)
            elif kind == "written":
                self.tracks.pop(path, None)
                verdicts[path] = OUTPUT
            elif kind == "made" and path not in self.tracks and state_of(path) != MISSING:
                verdicts[path] = MADE
            complete &= kind != "too many"
        self._looks += 1
        if self._looks <= FIRST_LOOKS or time.monotonic() > self._next_look:
            due, self._next_look = set(self.tracks), time.monotonic() + LOOK_SECONDS
        for path in due & self.tracks.keys():
            track = self.tracks[path]
            if (verdict := track.look(path)) != track.verdict:
                verdicts[path] = track.verdict = verdict
            if track.changes >= OFTEN:
                del self.tracks[path]
        return verdicts, complete

    def _merged(self, inputs: Inputs, verdicts: Mapping[str, str], complete: bool) -> Inputs:
        files, outputs = dict(inputs.files), dict.fromkeys(inputs.outputs)
        for path, verdict in verdicts.items():
            key = self._places.key(path)
            if verdict == OUTPUT or (verdict == MADE and key not in files):
                files.pop(key, None)
                outputs[key] = None
            elif verdict == CHANGED:
                outputs.pop(key, None)
                files[key] = self._places.entry(path, CHANGED)
            elif verdict != MADE and key not in outputs:
                known = files.setdefault(key, self._places.entry(path, verdict))
                if known.digest not in (verdict, CHANGED):
                    raise InputError(
                        f"{key} is not the file that the other workers of this study read. "
                        "Nothing of it was saved; the same command now starts a study of its own."
                    )
        kept = list(outputs)[:MAX_OUTPUTS]
        return replace(inputs, files=files, outputs=kept, complete=inputs.complete and complete)


@contextmanager
def recording(dependencies: Dependencies) -> Iterator[InputRecorder]:
    """Watches the user's code, here and in the processes that are started meanwhile."""
    earlier = _read_before.setdefault((*dependencies.sources, *dependencies.digests), set())
    with TemporaryDirectory() as folder:
        sightings = Sightings(Path(folder, "sightings"), dependencies)
        for path in sorted({*dependencies.files, *map(Path, earlier)}):
            sightings.reads(str(path))
        for path in sorted(dependencies.arguments):
            sightings.names(path, dependencies.directory)
        recorder = InputRecorder(sightings, Places.of(dependencies))
        try:
            with watching(sightings):
                yield recorder
        finally:
            if dependencies.sources or dependencies.digests:
                earlier.update(recorder.tracks)
            forgive_changes(dependencies)
