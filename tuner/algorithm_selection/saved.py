"""A selector's file: NumPy arrays and one JSON header in a zip archive. Nothing in it executes."""

import zipfile
import zlib
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from simho_metaheuristics.core.errors import InputError
from simho_metaheuristics.core.files import MEGABYTE
from tuner.algorithm_selection.methods import parts_of
from tuner.algorithm_selection.scenario import Scenario
from tuner.algorithm_selection.schedule import Step
from tuner.algorithm_selection.selector import AlgorithmSelector, Settings

FORMAT = 1
MAX_BYTES = 2048 * MEGABYTE
WINDOW = 50
"""Feedback judges the accuracy on this many of the latest instances."""


@dataclass(frozen=True)
class Recipe:
    """How to compute the features of a new problem, where we computed those of the old ones."""

    kind: str
    groups: list[str]
    points: int | None = None
    evaluations: int | None = None
    """Of each run, where that was set. Longer runs would have other winners."""


@dataclass(frozen=True)
class _Header:
    format: int
    settings: Settings
    recipe: Recipe | None
    trained: int
    hits: list[bool]
    fed: int
    algorithms: list[str]
    feature_names: list[str]
    cutoff: float | None
    maximize: bool
    method: str
    schedule: list[Step]
    inner_losses: dict[str, float]


@dataclass(frozen=True)
class Saved:
    selector: AlgorithmSelector
    scenario: Scenario
    """The instances that it was trained on, and after them those that feedback has added."""
    settings: Settings
    recipe: Recipe | None
    trained: int
    hits: list[bool] = field(default_factory=list)
    """Whether it chose a best algorithm, for each instance since it was trained."""
    fed: int = 0
    """How many instances came from feedback."""

    @classmethod
    def train(cls, scenario: Scenario, settings: Settings, recipe: Recipe | None) -> "Saved":
        selector = AlgorithmSelector.train(scenario, settings)
        return cls(selector, scenario, settings, recipe, len(scenario))

    def told(self, new: Scenario) -> "Saved":
        """With newly solved instances stored, and its choices on them judged."""
        choices = self.selector.rank(new.features)[:, 0]
        hits = new.winners[np.arange(len(new)), choices].tolist()
        scenario = self.scenario.joined(new)
        return replace(self, scenario=scenario, hits=self.hits + hits, fed=self.fed + len(new))

    def retrained(self) -> "Saved":
        return replace(self.train(self.scenario, self.settings, self.recipe), fed=self.fed)

    def write(self, path: Path) -> None:
        """The old file stays whole until the new one is."""
        selector, scenario = self.selector, self.scenario
        header = _Header(
            *(FORMAT, self.settings, self.recipe, self.trained, self.hits, self.fed),
            *(scenario.algorithms, scenario.feature_names, scenario.cutoff, scenario.maximize),
            *(selector.method, selector.schedule, selector.inner_losses),
        )
        parts = {"scenario": scenario.arrays(), "scale": selector.scale, **selector.models}
        arrays: dict[str, Any] = {
            f"{part}.{name}": array for part, own in parts.items() for name, array in own.items()
        }
        arrays["header"] = np.frombuffer(msgspec.json.encode(header), np.uint8)
        draft = path.with_name(path.name + ".part")
        try:
            with draft.open("wb") as file:
                np.savez_compressed(file, allow_pickle=False, **arrays)
            draft.replace(path)
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}") from None

    @classmethod
    def read(cls, path: Path) -> "Saved":
        try:
            with zipfile.ZipFile(path) as archive:
                if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                    raise ValueError
            with np.load(path, allow_pickle=False) as archive:
                return cls._of(dict(archive))
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}; simho select train makes one") from None
        except _DAMAGE:
            raise InputError(f"{path}: not a selector from this version's select train") from None

    @classmethod
    def _of(cls, arrays: dict[str, Any]) -> "Saved":
        def part(name: str) -> dict[str, Any]:
            own = (key for key in arrays if key.startswith(f"{name}."))
            return {key.removeprefix(f"{name}."): arrays[key] for key in own}

        header = msgspec.json.decode(arrays["header"].tobytes(), type=_Header)
        names = header.algorithms, header.feature_names
        scenario = Scenario(
            *names, **part("scenario"), cutoff=header.cutoff, maximize=header.maximize
        )
        models = {name: part(name) for name in parts_of(header.method)}
        selector = AlgorithmSelector(
            header.method,
            len(names[0]),
            part("scale"),
            models,
            header.schedule,
            header.inner_losses,
        )
        # Arrays that do not fit together fail here, and not in the middle of a command.
        first = scenario[:1]
        ranking = selector.rank(first.features)
        selector.costs(first, ranking)
        shapes = ranking.shape[1], first.costs.shape[1], first.features.shape[1]
        if header.format != FORMAT or shapes != (len(names[0]), *map(len, names)):
            raise ValueError
        history = header.trained, header.hits, header.fed
        return cls(selector, scenario, header.settings, header.recipe, *history)


_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, MemoryError),
    *(msgspec.DecodeError, LookupError, TypeError, ValueError),
)
