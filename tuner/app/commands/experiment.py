"""`simho experiment`."""

import os
from pathlib import Path

from joblib import cpu_count

from simho_metaheuristics.core.errors import InputError, require
from tuner.analysis.report.page import Code
from tuner.app.api.launch import Job
from tuner.app.build.databases import MEMORY, storage_url
from tuner.app.build.studies import read_seed, read_workers
from tuner.app.config.catalog import merged
from tuner.app.config.command_lines import command_line
from tuner.app.config.instantiate import call, resolve
from tuner.app.config.keys import Config
from tuner.app.experiments.bench import Bench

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
    command = command_line(f"experiment {name}", given, {"seed": read_seed(config)})
    bench = _bench(config, config.get("folder", Path | None) or Path(name), command)
    try:
        return call(resolve(tree.get("_target_"), "experiment"), "", bench=bench, **settings)
    except InputError as error:  # its keys are at the top level, where no name precedes the dot
        raise InputError(str(error).removeprefix(".")) from None


def _bench(config: Config, folder: Path, command: str) -> Bench:
    """Its thousands of studies would crowd the user's usual database."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    require(nearest.is_dir(), "folder", str(folder), "a folder")
    named = config.get("storage.url") or os.environ.get("SIMHO_STORAGE")
    url = storage_url(config) if named else f"sqlite:///{folder / 'simho.db'}"
    require(url != MEMORY, "storage.url", url, "a database, from which the results are read")
    workers = cpu_count() if config.get("workers") is None else read_workers(config)
    return Bench(
        folder, url, workers, config.catalog, read_seed(config), [Code("The command", command)]
    )
