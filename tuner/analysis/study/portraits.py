"""What a study keeps of its problem for reports: plain data, as no path is stored."""

from dataclasses import asdict
from typing import Any

MAX_NUMBERS = 100_000
"""Every worker writes the description, so a larger table is left out."""


def portrait(problem: Any) -> dict[str, Any]:
    traits: frozenset[str] = getattr(problem, "traits", frozenset())
    if "bpp" in traits:
        return {"weights": _listed(problem.weights), "capacity": int(problem.capacity)}
    if not traits & {"tsp", "dynamic_tsp"}:
        return {}
    kept = {"coordinates": _listed(problem.coordinates)}
    if "dynamic_tsp" in traits:
        metric, table, rounded = problem.distances
        kept["schedule"] = asdict(problem.schedule)
        kept["distances"] = {"metric": metric, "table": _listed(table), "rounded": rounded}
    return kept


def _listed(table: Any) -> Any:
    return None if table is None or table.size > MAX_NUMBERS else table.tolist()
