"""The keywords that choose among a command's options, or set any of its keys."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeAlias

from tuner.app.config.catalog import Catalog
from tuner.app.config.keys import Config

Choice: TypeAlias = str | Mapping[str, Any] | None
"""An option's name, or its keys with that under `name`."""


def config_of(
    command: str,
    settings: Mapping[str, Any] | None = None,
    config_dir: str | Path | None = None,
    **groups: object,
) -> Config:
    assignments = [*groups.items(), *(settings or {}).items()]
    given = [(key, value) for key, value in assignments if value is not None]
    return Config(command, given, Catalog([config_dir] if config_dir else []))
