"""What every kind of target provides to the goal."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from simho_metaheuristics.core.errors import SettingError
from simho_metaheuristics.core.objectives import Objectives
from tuner.core.conversion import convert
from tuner.core.scope import Budget, HeuristicSpec
from tuner.core.tasks import Configuration
from tuner.core.trees import Tree
from tuner.goals.tune.capping import Runtime
from tuner.goals.tune.instances import Instances
from tuner.goals.tune.spec import TuneSpec
from tuner.goals.tune.targets import Target

OWN = "target"
"""The name that a user's own target has among the heuristics."""


@dataclass(frozen=True, kw_only=True)
class Tunable:
    target: Target
    heuristics: Mapping[str, HeuristicSpec]
    instances: Instances
    problem: Tree
    """For the study's description: its `kind` and `name`, at least."""
    settings: Tree
    """Its part of the fingerprint."""
    objectives: Objectives = field(default_factory=Objectives)
    in_python: bool = False
    """Whether a run executes Python code of the user's, which may need isolating."""
    timeout: float | None = None
    """Of such a run."""
    optimum: float | None = None
    usage: Callable[[Configuration], str | None] = lambda _: None
    """A configuration as it is written on a command line."""
    deterministic: bool = False
    shuffle: bool = True
    runtime: Runtime | None = None
    default: Configuration | None = None
    """Where it is not the first space's own."""
    initial: Sequence[Configuration] = ()
    longest_run: int | None = None
    """In evaluations."""
    notes: Sequence[str] = ()

    # For what the user leaves open.
    budget: Budget = field(default_factory=Budget)
    target_seconds: float | None = None
    seed: int = 0
    workers: int = 1
    race: Tree = field(default_factory=dict)
    """Keys of the selector of `strategy=irace` and `frace`."""


def read_runtime(spec: TuneSpec, **usual: Any) -> Runtime:
    keys = {key: convert(value, Runtime.__annotations__[key], key) for key, value in usual.items()}
    try:
        return Runtime(**keys | spec.runtime)
    except SettingError as error:
        raise error.under("runtime") from None
