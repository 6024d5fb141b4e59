"""A heuristic with parameters, as the name of an algorithm: `ils`, or `ils {"kick": 3}`."""

import json
from collections.abc import Mapping
from typing import Any

from simho_metaheuristics.core.space import Params
from tuner.app.config.catalog import Catalog


def algorithm_name(heuristic: str, params: Mapping[str, Any], catalog: Catalog) -> str:
    """With the parameters whose values differ from those in the heuristic's file."""
    known = heuristic in catalog.names("heuristic")
    tree = catalog.load("heuristic", heuristic) if known else {}
    usual = tree.get(heuristic, tree).get("params") or {}
    changed = {key: value for key, value in params.items() if usual.get(key, value) != value}
    return f"{heuristic} {json.dumps(changed, sort_keys=True)}" if changed else heuristic


def configuration_of(algorithm: str) -> tuple[str, Params]:
    heuristic, _, text = algorithm.partition(" ")
    try:
        params = json.loads(text)
    except (ValueError, RecursionError):
        params = None
    return (heuristic, params) if isinstance(params, dict) else (algorithm, {})
