"""Parts of the answers that `solve`, `tune` and `run` print."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from tuner.app.config.keys import Config
from tuner.app.config.overrides import write_override
from tuner.app.words.terminal import number

MAX_SHOWN = 30


def rpd(cost: float | None, optimum: float | None) -> float | None:
    """The relative deviation from the optimum."""
    return cost / optimum - 1 if cost is not None and optimum and optimum > 0 else None


def with_gap(cost: float, optimum: float | None) -> str:
    gap = rpd(cost, optimum)
    return number(cost) + ("" if gap is None else f" ({gap:.2%} above the optimum)")


def negated(figures: Mapping[str, Any], *keys: str) -> dict[str, Any]:
    """From minimized costs to a maximizing user's values; `low` and `high` change places."""
    sources = {**{key: key for key in keys}, "low": "high", "high": "low"}
    flipped = {key: figures[source] for key, source in sources.items() if source in figures}
    return {**figures, **{k: None if v is None else 0 - v for k, v in flipped.items()}}


def interval_lines(figures: Mapping[str, Any]) -> list[str]:
    if figures.get("low") is None:
        return []
    return [f"  95% interval: {number(figures['low'])} to {number(figures['high'])}"]


def caveat_lines(result: Mapping[str, Any]) -> list[str]:
    """What is wrong with the solution, or went wrong on the way to it."""
    lines = []
    if (constraints := result.get("constraints")) is not None:
        verdict = "Feasible" if result["feasible"] else "NO FEASIBLE SOLUTION was found"
        lines.append(f"{verdict}. Constraints, to be at most 0: {solution_text(constraints)}")
    if result["first_failure"]:
        lines.append("The first evaluation that failed:")
        lines += [f"  {line}" for line in result["first_failure"].splitlines()[-12:]]
    return lines


def parameter_lines(params: Mapping[str, Any]) -> list[str]:
    return [f"  {name} = {number(value)}" for name, value in params.items()]


def solution_text(solution: Any) -> str:
    if isinstance(solution, Mapping):
        items = [f"{name}={number(value)}" for name, value in solution.items()]
    else:
        items = [number(value) for value in np.ravel(solution).tolist()]
    more = f" ... ({len(items):,} in all; output=FILE has them)" if len(items) > MAX_SHOWN else ""
    return " ".join(items[:MAX_SHOWN]) + more


def run_command(config: Config, kind: str, heuristic: str, params: Mapping[str, Any]) -> str:
    """The `simho run` that uses a configuration on the same problem."""
    given = config.given
    own = (given.get("heuristic", {}).get(heuristic) or {}).get("params") or {}
    settings = [
        ("problem", kind),
        *_dotted(given.get("problem", {}), "problem"),
        *_dotted(given.get("attempt", {}), "attempt"),
        ("heuristic", heuristic),
        *_dotted({**own, **params}, f"heuristic.{heuristic}.params"),
    ]
    folders = [write_override("--config-dir", str(folder)) for folder in config.catalog.folders]
    return " ".join(["simho run", *folders, *(write_override(*pair) for pair in settings)])


def _dotted(tree: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    return ((f"{prefix}.{key}", value) for key, value in tree.items())
