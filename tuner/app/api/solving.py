"""`tuner.solve`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from simho_metaheuristics.adapters.functions import load_function
from tuner.app.api.keywords import Choice, config_of
from tuner.app.build.solving import solve_job
from tuner.app.words.terminal import Terminal
from tuner.core.results import SolveResult
from tuner.core.spec import MEMORY
from tuner.goals.solve.spec import SolveSpec


def solve(
    objective: Callable[[Any], Any] | str,
    bounds: Any = None,
    *,
    permutation: int | None = None,
    bits: int | None = None,
    space: Mapping[str, Any] | None = None,
    forbidden: Sequence[str] | None = None,
    maximize: bool = False,
    objectives: Mapping[str, str] | None = None,
    start: Any = None,
    constraints: Any = None,
    noisy: bool = False,
    timeout: float | None = None,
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
    depends_on: str | Path | Sequence[str | Path] | None = None,
    settings: Mapping[str, Any] | None = None,
    config_dir: str | Path | None = None,
) -> SolveResult:
    """Minimize `objective` over one of `bounds`, `permutation`, `bits` and `space`.

    It is handed an array, or a dict for a `space`, and returns its cost, or a mapping with
    `cost` and any metrics. `constraints` are functions whose values must be at most 0. The first
    of `evaluations`, `seconds` and `attempts` to be reached ends the search. `settings` takes
    any other key of `simho solve`, such as
    `{"heuristic.de.params.population": 30}`.

    With `timeout`, the objective runs in another process, and fails after so many seconds.
    Without `storage`, nothing is kept; with it, the same call resumes the study.
    """
    spec = SolveSpec(
        evaluations=evaluations,
        seconds=seconds,
        attempts=attempts,
        maximize=maximize,
        objectives=objectives,
        noisy=noisy,
        seed=seed,
        workers=workers,
        study=study,
        storage=storage or MEMORY,
        force=force,
        depends_on=depends_on,
    )
    arguments = {
        "objective": objective if storage else _undigested(objective),
        "bounds": bounds,
        "permutation": permutation,
        "bits": bits,
        "space": space,
        "forbidden": forbidden,
        "start": start,
        "constraints": constraints,
        "timeout": timeout,
    }
    config = config_of(
        "solve",
        settings,
        config_dir,
        problem={"name": "function"} | {k: v for k, v in arguments.items() if v is not None},
        heuristic=heuristic,
        strategy=strategy,
        sampler=sampler,
        pruner=pruner,
    )
    return solve_job(config.spec(spec), config)(Terminal(quiet=True))


def _undigested(objective: Any) -> Any:
    """A study that is not kept needs no fingerprint, which may mean reading large arrays."""
    if not callable(objective):
        return objective
    return replace(load_function(objective, "objective"), source="unknown")
