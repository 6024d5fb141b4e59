"""A run of a target is a row, and so is an evaluation. Their values are minimized."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from simho_metaheuristics.core.costs import metrics_of, pack, unpack, with_metrics
from simho_metaheuristics.core.protocols import Evaluated, Findings, Metrics, Run, Solution

RunState: TypeAlias = Literal["complete", "failed", "timeout", "capped"]
Label: TypeAlias = str | int | float | None
"""How an instance is shown: as itself if it is text or a number, and otherwise by a name."""


class RunRow(NamedTuple):
    """Its configuration is that of the attempt which holds it."""

    task: int
    seed: int
    position: int = 0
    """Of its instance, among the test instances or among the others."""
    instance: Label = None
    digest: str | None = None
    """Of the instance's content, in a stored study."""
    state: RunState = "complete"
    values: Sequence[float] = ()
    """One for each objective; none if it failed. A timeout has one where run time is the cost."""
    metrics: Metrics = {}
    steps: Sequence[tuple[int, float]] = ()
    """What it reported on the way."""
    seconds: float = 0.0
    """By the target's own account."""
    evaluations: int = 0
    revised: Sequence[tuple[str, float]] = ()
    """New scores of other configurations on this task, where costs are relative to the field."""


def scores_of(runs: Sequence[RunRow]) -> dict[int, float]:
    """By task, of those that did not fail."""
    return {run.task: run.values[0] for run in runs if run.values}


def brief(row: RunRow | Findings) -> dict[str, Any]:
    """For storage, without the fields that are at their defaults."""
    defaults, pairs = row._field_defaults, zip(row._fields, row, strict=True)
    return {name: value for name, value in pairs if name not in defaults or value != defaults[name]}


class TaskRun(Run):
    """A run whose units are runs of a target."""

    rows: list[RunRow]


class Prior(NamedTuple):
    """A row of another study. It may shape proposals, and is never evidence for the answer."""

    study: str
    heuristic: str
    candidate: Solution
    """A solution, or in tuning the parameters."""
    values: Sequence[float]
    metrics: Metrics = {}
    instance: Label = None
    digest: str | None = None


Block: TypeAlias = Mapping[str, Any]
"""Evaluations by column, in which form many are cheap to store."""


def block_of(solutions: Sequence[Solution | None], costs: Sequence[float]) -> Block:
    kept = [solution for solution in solutions if solution is not None]
    block: dict[str, Any] = {"costs": pack(costs), "solutions": kept}
    if kept and not isinstance(kept[0], Mapping):
        table = np.array(kept)
        counts = table.dtype.kind == "i" and table.min() >= 0
        block["solutions"] = table.astype(np.min_scalar_type(table.max())) if counts else table
    if len(kept) < len(solutions):
        block["kept"] = np.array([solution is not None for solution in solutions])
    if any(metrics := list(map(metrics_of, costs))):
        block["metrics"] = metrics
    return block


def evaluations_in(block: Block) -> Iterator[Evaluated]:
    """A solution that was not kept is None."""
    table, costs = block["solutions"], unpack(block["costs"])
    narrowed = isinstance(table, np.ndarray) and table.dtype.kind == "u"
    solutions = iter(table.astype(np.int64) if narrowed else table)
    if "metrics" in block:
        costs = list(map(with_metrics, costs, block["metrics"]))
    for cost, kept in zip(costs, block.get("kept", [True] * len(costs)), strict=True):
        yield Evaluated(next(solutions) if kept else None, cost)
