"""What a stored study says of itself, so that it can be read without the user's code."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Literal, Self, TypeAlias

from simho_metaheuristics.core.objectives import Objectives
from simho_metaheuristics.core.space import Space
from tuner.core.scope import Budget, HeuristicSpec, Scope
from tuner.core.trees import Tree

Command: TypeAlias = Literal["solve", "tune", "run"]


def unit_of(command: Command) -> Literal["runs", "evaluations"]:
    """What the units of its budget are."""
    return "runs" if command == "tune" else "evaluations"


@dataclass(frozen=True, kw_only=True)
class Description:
    command: Command
    settings: Tree
    """The fingerprint: all that the results depend on, except the budget."""
    problem: Tree
    """Its `kind`, `name`, `size`, `optimum` and portrait."""
    spaces: Mapping[str, Tree]
    objectives: Objectives
    budget: Budget
    versions: Mapping[str, str]
    keys: Tree = field(default_factory=dict)
    """What the user set: `choices` and `given`. They are only ever displayed."""
    inputs: Tree | None = None
    """The files that its runs read. Format 1 did not record them."""
    result: Tree | None = None
    """Of the last worker that ended."""
    summary: Sequence[str] | None = None
    """What that worker printed."""

    @classmethod
    def read(cls, stored: Mapping[str, Any]) -> Self:
        known = {each.name: stored[each.name] for each in fields(cls) if each.name in stored}
        known.update(objectives=Objectives(known["objectives"]), budget=Budget(**known["budget"]))
        return cls(**known)

    def stored(self) -> Tree:
        """What is not known yet is left out, and so replaces nothing."""
        plain = {"objectives": self.objectives.directions, "budget": self.budget._asdict()}
        return {name: value for name, value in vars(self).items() if value is not None} | plain

    @property
    def file_digests(self) -> dict[str, str]:
        """Of the files that its runs read."""
        files = self.inputs["files"] if self.inputs else {}
        return {path: digest for path, (*_, digest) in files.items()}

    @property
    def unit(self) -> str:
        return unit_of(self.command)

    @property
    def limits(self) -> dict[str, float]:
        """The budget under the user's keys."""
        pairs = zip(("attempts", self.unit, "seconds"), self.budget, strict=True)
        return {key: limit for key, limit in pairs if limit}

    def scope(self) -> Scope:
        heuristics = {n: HeuristicSpec(n, Space.parse(**space)) for n, space in self.spaces.items()}
        return Scope(heuristics, budget=self.budget, objectives=self.objectives)
