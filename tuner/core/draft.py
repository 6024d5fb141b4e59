"""An alternative being filled in: heuristic, parameters, start and stop."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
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
    notes: Mapping[str, Any] = field(default_factory=dict)
    """JSON values that selectors leave for later decisions. `why` is shown to the user."""

    def fill(
        self,
        counted: bool = True,
        pausable: bool = False,
        notes: Mapping[str, Any] | None = None,
        **fields: Any,
    ) -> "Draft":
        """Set those of the fields that are still open: the first to set one wins.

        Reasons add up, as each selector explains its own part.
        """
        merged = {**notes, **self.notes} if notes else self.notes
        if notes and "why" in notes and self.notes.get("why", notes["why"]) != notes["why"]:
            merged = {**merged, "why": f"{self.notes['why']}; {notes['why']}"}
        return replace(
            self,
            counted=self.counted and counted,
            pausable=self.pausable or pausable,
            notes=merged,
            **{name: value for name, value in fields.items() if getattr(self, name) is None},
        )


def configuration_key(heuristic: str, params: Params) -> str:
    """The same text for the same configuration on every worker."""
    text = json.dumps([heuristic, params], sort_keys=True)
    return hashlib.blake2b(text.encode(), digest_size=12).hexdigest()
