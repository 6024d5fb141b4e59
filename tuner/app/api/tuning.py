"""`tuner.tune`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from tuner.app.build.studies import MEMORY
from tuner.app.commands.tune import prepare
from tuner.app.config.catalog import Catalog
from tuner.app.config.keys import Config
from tuner.app.words.terminal import Terminal
from tuner.core.result import Result, as_json

Choice = str | Mapping[str, Any] | None
InstanceList = str | Path | Iterable[Any] | None


def tune(
    target: Callable[..., Any] | str | Sequence[str] | None = None,
    space: Any = None,
    runs: int | None = None,
    *,
    seconds: float | None = None,
    attempts: int | None = None,
    instances: InstanceList = None,
    test_instances: InstanceList = None,
    forbidden: Sequence[str] | None = None,
    initial: Sequence[Mapping[str, Any]] | None = None,
    maximize: bool = False,
    deterministic: bool = False,
    cutoff: float | None = None,
    problem: Choice = None,
    heuristic: str | Sequence[str] | None = None,
    strategy: Choice = None,
    sampler: Choice = None,
    pruner: Choice = None,
    repeats: int | None = None,
    validation_runs: int | None = None,
    ablation_runs: int | None = None,
    seed: int | None = None,
    workers: int | None = None,
    study: str | None = None,
    storage: str | None = None,
    settings: Mapping[str, Any] | None = None,
    config_dir: str | Path | None = None,
) -> Result:
    """Find the configuration in `space` with the least mean of `target(params, instance, seed)`.

    `target` may also be a program's command. Without one, `heuristic` is tuned on `problem`.
    `space` is a mapping, or a PCS, YAML or irace file. `instances` may be any objects, a folder
    or a pattern. `runs` counts all calls of the target, validation included. With `cutoff`, the
    cost is a run time in seconds. `settings` takes any other key of `simho tune`.

    The result has `params`, `validation`, `gain`, `ablation`, `study` and `spent`. Without
    `storage`, nothing is kept; with it, the same call resumes the study.
    """
    keys = {
        "target": target,
        "space": space,
        "instances": instances,
        "test_instances": test_instances,
        "forbidden": forbidden,
        "initial": initial,
        "maximize": maximize or None,
        "deterministic": deterministic or None,
        "runtime.cutoff": cutoff,
        "problem": problem,
        "heuristic": heuristic,
        "strategy": strategy,
        "sampler": sampler,
        "pruner": pruner,
        "repeats": repeats,
        "budget.runs": runs,
        "budget.seconds": seconds,
        "budget.attempts": attempts,
        "validation.runs": validation_runs,
        "ablation.runs": ablation_runs,
        "seed": seed,
        "workers": workers,
        "study": study,
        "storage.url": storage or MEMORY,
    }
    return prepare(tune_config({**keys, **(settings or {})}, config_dir))(Terminal(quiet=True))


def tune_config(keys: Mapping[str, Any], config_dir: str | Path | None = None) -> Config:
    """A key whose value is None is left unset."""
    given = [
        (key, as_json(value) if getattr(value, "ndim", None) == 0 else value)
        for key, value in keys.items()
        if value is not None
    ]
    return Config("tune", given, Catalog([config_dir] if config_dir else []))
