"""What every kind of target provides to the command."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from simho_metaheuristics.core.errors import InputError
from tuner.app.config.catalog import Tree
from tuner.app.config.instantiate import call
from tuner.app.config.keys import Config
from tuner.core.scope import HeuristicSpec
from tuner.core.tasks import Configuration
from tuner.goals.tune.capping import Runtime
from tuner.goals.tune.suite import Target
from tuner.goals.tune.targets import Instances

OWN = "target"
"""The name that a user's own target has among the heuristics."""


@dataclass(frozen=True)
class Tunable:
    target: Target
    heuristics: Mapping[str, HeuristicSpec]
    instances: Instances
    problem: Tree
    """Its `kind` and `name`, at least."""
    settings: Tree
    """Its part of the fingerprint."""
    usage: Callable[[Configuration], str | None] = lambda _: None
    """A configuration as it is written on a command line."""
    usual: Tree = field(default_factory=dict)
    """Values for what the user leaves open: `budget`, `seed`, `workers`, `strategy`."""
    maximize: bool = False
    deterministic: bool = False
    shuffle: bool = True
    runtime: Runtime | None = None
    default: Configuration | None = None
    """Where it is not the first space's own."""
    initial: Sequence[Configuration] = ()
    longest_run: int | None = None
    """In evaluations."""
    notes: Sequence[str] = ()


def refuse(config: Config, keys: Sequence[str], reason: str) -> None:
    for key in keys:
        if config.given.get(key) is not None or key in config.choices:
            raise InputError(f"{key} would have no effect {reason}")


def read_runtime(config: Config, **usual: Any) -> Runtime:
    given = {key: v for key, v in config.get("runtime").items() if v is not None}
    runtime: Runtime = call(Runtime, "runtime", **(usual | given))
    return runtime
