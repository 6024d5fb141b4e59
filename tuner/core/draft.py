"""An alternative being filled in: heuristic, parameters, start and stop."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from simho_metaheuristics.core.protocols import Solution
from simho_metaheuristics.core.space import Params

UNLIMITED = 10**15
"""A stop that is never reached: time or convergence ends such an attempt."""


@dataclass(frozen=True)
class Fresh:
    """The heuristic chooses where to start."""


@dataclass(frozen=True)
class Points:
    solutions: Sequence[Solution]


@dataclass(frozen=True)
class Resume:
    """Go on with the run of a finished attempt that was pausable. This fixes h and θ too."""

    attempt: int


@dataclass(frozen=True)
class Tasks:
    """In tuning: run a configuration on the shared tasks from `first` on."""

    first: int = 0
    held_out: bool = False
    """Validation has tasks of its own, which never take part in a choice."""


Init = Fresh | Points | Resume | Tasks


@dataclass(frozen=True)
class Draft:
    heuristic: str | None = None
    params: Params | None = None
    init: Init | None = None
    stop: int | None = None
    """The most units that the attempt may spend: evaluations in solving, runs in tuning."""
    seconds: float | None = None
    slot: str | None = None
    """At most one attempt holds a slot, unless that one is lost. The database enforces it."""
    counted: bool = True
    """Whether it is an Optuna trial, and counts towards `budget.attempts`."""
    pausable: bool = False
    """Whether to keep a checkpoint at the end, for a later `Resume`."""
    why: str = ""
    """For the user."""
    partial: bool = False
    """Whether it is too short to compare with others, so that its trial counts as pruned."""
    leader: str | None = None
    """The key of the configuration that a race takes for the best. It sets the pace for capping."""
    caps: Sequence[float] | None = None
    """The seconds that each of its runs adds to its allowance."""
    rung: int = 0
    """In a bracket, the steps that its run will have had."""
    repetition: int | None = None
    """In `simho run`, the number of its seed."""
    verdict: float | None = None
    """It runs nothing, and shows Optuna the winner with this score."""
    enqueued: int | None = None
    """The key of the waiting Optuna trial that asked for it."""
    notes: Mapping[str, Any] = field(default_factory=dict)
    """JSON values that a selector leaves for its own later decisions. No other layer reads them."""

    def fill(self, other: "Draft") -> "Draft":
        """Take from another what is still open here: the first to set a field wins.

        Reasons add up, as each selector explains its own part.
        """
        theirs, filled = vars(other), object.__new__(Draft)
        vars(filled).update(
            {name: theirs[name] if own is None else own for name, own in vars(self).items()},
            counted=self.counted and other.counted,
            pausable=self.pausable or other.pausable,
            partial=self.partial or other.partial,
            rung=self.rung or other.rung,
            why="; ".join(filter(None, dict.fromkeys((self.why, other.why)))),
            notes={**other.notes, **self.notes},
        )
        return filled


def configuration_key(heuristic: str, params: Params) -> str:
    """The same text for the same configuration on every worker."""
    text = json.dumps([heuristic, params], sort_keys=True)
    return hashlib.blake2b(text.encode(), digest_size=12).hexdigest()
