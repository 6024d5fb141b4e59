"""`tuner.read_problem`."""

from pathlib import Path
from typing import Any

from simho_metaheuristics.core.protocols import Problem
from tuner.app.build.problems import kind_of, load_problem
from tuner.app.config.keys import Config


def read_problem(path: str | Path, kind: str | None = None, **settings: Any) -> Problem:
    """Read an instance file. `kind` is a name of `simho list problems`; by default the one that
    the file's suffix stands for. The settings are that problem's keys."""
    config = Config("solve", [("problem", {"instance": str(path), **settings})])
    kind = kind or kind_of(path, config.catalog) or "tsp"
    return load_problem(config.option("problem", kind)).problem
