"""What `solve` and `run` are asked, apart from the problem, the heuristics and the strategy."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from tuner.core.spec import Key, SearchSpec, StudySpec


@dataclass(frozen=True, kw_only=True)
class SolveSpec(SearchSpec):
    noisy: bool = False
    selector: Path | None = None
    tour: Path | None = None


@dataclass(frozen=True, kw_only=True)
class RunSpec(StudySpec):
    repeats: Annotated[int, Key("repeats", positive=True)] = 10
