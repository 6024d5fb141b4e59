"""`simho select`."""

from pathlib import Path
from typing import Literal

from simho_metaheuristics.core.errors import InputError, SettingError, require
from tuner.algorithm_selection.methods import Name
from tuner.algorithm_selection.saved import Saved
from tuner.algorithm_selection.scenario import Aim
from tuner.algorithm_selection.selector import Settings
from tuner.app.build.jobs import Job
from tuner.app.build.selection import keys
from tuner.app.build.selection.sources import source_of
from tuner.app.commands.select import actions, insights
from tuner.app.config.keys import Config

USUAL_FILE, MAX_FOLDS = "selector.npz", 1000
OF_DATA = ("algorithms", "csv", "seed")
OF_TRAINING = (*OF_DATA, "method", "aim", "presolve")
ACTIONS = {
    "train": (actions.train, (*OF_TRAINING, "selector")),
    "predict": (actions.predict, ("selector",)),
    "evaluate": (actions.evaluate, (*OF_TRAINING, "folds")),
    "feedback": (actions.feedback, ("selector", "threshold", "csv", "seed")),
    "vectors": (insights.vectors, OF_DATA),
    "portfolio": (insights.portfolio, (*OF_DATA, "size", "aim")),
    "benchmark": (insights.benchmark, (*OF_DATA, "size")),
    "explain": (insights.explain, (*OF_DATA, "algorithm")),
}


def prepare(config: Config) -> Job:
    name = config.get("action", Literal[tuple(ACTIONS)])
    action, used = ACTIONS[name]
    given = config.get("selector", Path | None)
    uses_saved = name in ("predict", "feedback") or (name == "evaluate" and given is not None)
    if uses_saved and name == "evaluate":
        used = ("selector", "csv", "seed")
    source, of_source = source_of(config, with_results=name != "predict")
    of_source = tuple(k for k in of_source if not (uses_saved and k in ("groups", "points")))
    with_what = f"{source}= and a saved selector" if uses_saved else f"{source}="
    keys.refuse_others(config, ("action", *used, *of_source), f"in select {name} with {with_what}")

    threshold, folds = config.get("threshold", float), config.get("folds", int | None)
    require(0 <= threshold <= 1, "threshold", threshold, "a share from 0 to 1")
    require(folds is None or 2 <= folds <= MAX_FOLDS, "folds", folds, f"from 2 to {MAX_FOLDS:,}")
    config.positive("size")
    settings = Settings(
        config.get("method", Name),
        config.get("aim", Aim | None) or "cost",
        config.get("presolve", bool | None),
        config.seed,
    )
    keys.written_path(config, "output")
    csv = keys.written_path(config, "csv")
    path = (keys.written_path(config, "selector") if name == "train" else given) or Path(USUAL_FILE)
    saved = Saved.read(path) if uses_saved else None
    if name == "train" and path.exists() and path.stat().st_size:
        _refuse_losing_feedback(path)
    return lambda terminal: action(actions.Selecting(config, terminal, path, saved, settings, csv))


def _refuse_losing_feedback(path: Path) -> None:
    """Instances from feedback may exist nowhere but in the selector's file."""
    try:
        fed = Saved.read(path).fed
    except InputError:
        raise SettingError("selector", str(path), "a new file, or an earlier selector") from None
    allowed = f"another file, or this one deleted first: it holds {fed:,} instances from feedback"
    require(not fed, "selector", str(path), allowed)
