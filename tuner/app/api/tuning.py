"""`tuner.tune`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, cast

from tuner.app.api.keywords import Choice, config_of
from tuner.app.build.tuning import tune_or_check
from tuner.app.words.terminal import Terminal
from tuner.core.results import TuneResult
from tuner.core.spec import MEMORY
from tuner.goals.tune.spec import TuneSpec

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
    objectives: Mapping[str, str] | None = None,
    deterministic: bool = False,
    cutoff: float | None = None,
    timeout: float | None = None,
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
    force: bool = False,
    depends_on: str | Path | Sequence[str | Path] | None = None,
    settings: Mapping[str, Any] | None = None,
    config_dir: str | Path | None = None,
) -> TuneResult:
    """Find the configuration in `space` with the least mean of `target(params, instance, seed)`.

    It may leave out `instance` or `seed`, and may return a mapping with `cost` and any metrics.
    `target` may also be a program's command. Without one, `heuristic` is tuned on `problem`.
    `space` is a mapping, or a PCS, YAML or irace file. `instances` may be any objects, a folder
    or a pattern. `runs` counts all calls of the target, validation included. With `cutoff`, the
    cost is a run time in seconds. `settings` takes any other key of `simho tune`.

    With `timeout`, a function runs in another process, and a run fails after so many seconds.
    Without `storage`, nothing is kept; with it, the same call resumes the study.
    """
    spec = TuneSpec(
        target=target,
        space=space,
        instances=instances,
        test_instances=test_instances,
        forbidden=forbidden,
        initial=initial,
        maximize=maximize,
        objectives=objectives,
        deterministic=deterministic,
        cutoff=cutoff,
        timeout=timeout,
        repeats=repeats,
        runs=runs,
        seconds=seconds,
        attempts=attempts,
        validation_runs=validation_runs,
        ablation_runs=ablation_runs or 0,
        seed=seed,
        workers=workers,
        study=study,
        storage=storage or MEMORY,
        force=force,
        depends_on=depends_on,
    )
    config = config_of(
        "tune",
        settings,
        config_dir,
        problem=problem,
        heuristic=heuristic,
        strategy=strategy,
        sampler=sampler,
        pruner=pruner,
    )
    # With the setting `check`, the fields are that check's.
    return cast(TuneResult, tune_or_check(config.spec(spec), config)(Terminal(quiet=True)))
