"""`simho experiment`."""

import os
from pathlib import Path

from joblib import cpu_count

from simho_metaheuristics.core.errors import InputError, require
from tuner.analysis.report.page import Code
from tuner.app.build.jobs import Job
from tuner.app.config.instantiate import call, resolve
from tuner.app.config.keys import Config
from tuner.app.config.overrides import command_line
from tuner.app.experiments.bench import Bench
from tuner.core.spec import MEMORY, StudySpec
from tuner.core.trees import merged

COMMAND_KEYS = ("experiment", "folder", "workers", "seed", "output", "storage")


def prepare(config: Config) -> Job:
    name, names = config.get("experiment", str | None), config.catalog.names("experiment")
    require(name, "experiment", name, f"one of {', '.join(names)}")
    tree = config.catalog.load("experiment", name)
    given = {k: v for k, v in config.given.items() if k not in COMMAND_KEYS and v is not None}
    for key, value in given.items():
        if key not in tree:
            raise InputError(f"{key} would have no effect in the experiment {name}")
        if isinstance(tree[key], list) and not isinstance(value, list):
            given[key] = [value]
    settings = {k: v for k, v in merged(tree, given).items() if k not in ("about", "_target_")}
    command = command_line(f"experiment {name}", given, {"seed": config.seed})
    bench = _bench(config, config.get("folder", Path | None) or Path(name), command)
    try:
        return call(resolve(tree.get("_target_"), "experiment"), "", bench=bench, **settings)
    except InputError as error:  # its keys are at the top level, where no name precedes the dot
        raise InputError(str(error).removeprefix(".")) from None


def _bench(config: Config, folder: Path, command: str) -> Bench:
    """Its thousands of studies would crowd the user's usual database."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    require(nearest.is_dir(), "folder", str(folder), "a folder")
    spec = config.spec(StudySpec())
    named = spec.storage or os.environ.get("SIMHO_STORAGE")
    url = spec.url if named else f"sqlite:///{folder / 'simho.db'}"
    require(url != MEMORY, "storage.url", url, "a database, from which the results are read")
    workers = spec.workers or cpu_count()
    return Bench(folder, url, workers, config.catalog, config.seed, [Code("The command", command)])
