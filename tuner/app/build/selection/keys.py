"""Keys that `features` and `select` read alike."""

from collections.abc import Collection
from pathlib import Path
from typing import Literal

from simho_metaheuristics.core.errors import InputError, require
from tuner.app.build.jobs import output_path
from tuner.app.config.keys import Config
from tuner.landscape.sample import MAX_POINTS, MIN_POINTS
from tuner.tables.numerals import MARKS


def given_keys(config: Config) -> list[str]:
    return [*config.choices, *(key for key, value in config.given.items() if value is not None)]


def refuse_others(config: Config, used: Collection[str], reason: str) -> None:
    for key in given_keys(config):
        if key not in used and key != "output":
            raise InputError(f"{key} would have no effect {reason}")


def listed(config: Config, key: str) -> list[str] | None:
    """One name, or a list of them."""
    value = config.get(key)
    names = [value] if not isinstance(value, list | tuple) else value
    plain = names and all(isinstance(name, str | int | float | Path) for name in names)
    require(value is None or plain, key, value, "a name or a list of names")
    return None if value is None else list(dict.fromkeys(map(str, names)))


def read_points(config: Config) -> int | None:
    points = config.get("points", int | None)
    fits = points is None or MIN_POINTS <= points <= MAX_POINTS
    require(fits, "points", points, f"from {MIN_POINTS} to {MAX_POINTS:,}")
    return points


def read_decimal(config: Config) -> str | None:
    return MARKS.get(config.get("decimal", Literal["point", "comma"] | None))


def written_path(config: Config, key: str) -> Path | None:
    """Never one of the files that the command reads."""
    path = output_path(config, key)
    for source in ("table", "features", *(["selector"] if key != "selector" else [])):
        other = config.get(source, Path | None)
        clash = path and other and path.resolve() == other.resolve()
        require(not clash, key, str(path), f"another file than {source}=")
    return path
