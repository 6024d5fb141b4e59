"""`tuner.solve`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from simho_metaheuristics.adapters.functions import load_function
from tuner.app.build.databases import MEMORY
from tuner.app.commands.solve import prepare
from tuner.app.config.catalog import Catalog
from tuner.app.config.keys import Config
from tuner.app.words.terminal import Terminal
from tuner.core.result import Result, as_json

Choice = str | Mapping[str, Any] | None


def solve(
    objective: Callable[[Any], Any] | str,
    bounds: Any = None,
    *,
    permutation: int | None = None,
    bits: int | None = None,
    space: Mapping[str, Any] | None = None,
    forbidden: Sequence[str] | None = None,
    maximize: bool = False,
    start: Any = None,
    constraints: Any = None,
    noisy: bool = False,
    evaluations: int | None = None,
    seconds: float | None = None,
    attempts: int | None = None,
    heuristic: str | Sequence[str] | None = None,
    strategy: Choice = None,
    sampler: Choice = None,
    pruner: Choice = None,
    seed: int = 0,
    workers: int = 1,
    study: str | None = None,
    storage: str | None = None,
    force: bool = False,
    settings: Mapping[str, Any] | None = None,
    config_dir: str | Path | None = None,
) -> Result:
    """Minimize `objective` over one of `bounds`, `permutation`, `bits` and `space`.

    It is handed an array, or a dict for a `space`. `constraints` are functions whose values
    must be at most 0. The first of `evaluations`, `seconds` and `attempts` to be reached ends
    the search. `settings` takes any other key of `simho solve`, such as
    `{"heuristic.de.params.population": 30}`.

    The result has `cost`, `solution`, `feasible`, `heuristic`, `params`, `study` and `spent`.
    Without `storage`, nothing is kept; with it, the same call resumes the study.
    """
    problem = {
        "objective": objective if storage else _undigested(objective),
        "bounds": bounds,
        "permutation": permutation,
        "bits": bits,
        "space": space,
        "forbidden": forbidden,
        "maximize": maximize,
        "start": start,
        "constraints": constraints,
    }
    keys = {
        "budget.evaluations": evaluations,
        "budget.seconds": seconds,
        "budget.attempts": attempts,
        "noisy": noisy or None,
        "seed": seed,
        "workers": workers,
        "study": study,
        "force": force,
    }
    assignments = {
        "problem": "function",
        **{f"problem.{key}": value for key, value in problem.items()},
        **{key: as_json(value) if hasattr(value, "item") else value for key, value in keys.items()},
        "heuristic": heuristic,
        "strategy": strategy,
        "sampler": sampler,
        "pruner": pruner,
        "storage.url": storage or MEMORY,
    }
    given = [(key, value) for key, value in assignments.items() if value is not None]
    catalog = Catalog([config_dir] if config_dir else [])
    config = Config("solve", [*given, *(settings or {}).items()], catalog)
    job = prepare(config)
    # Only a stored study keeps the text of its answer.
    return (job if storage else replace(job, explain=lambda _: []))(Terminal(quiet=True))


def _undigested(objective: Any) -> Any:
    """A study that is not kept needs no fingerprint, which may mean reading large arrays."""
    if not callable(objective):
        return objective
    return replace(load_function(objective, "objective"), source="unknown")
