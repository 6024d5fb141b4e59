"""A heuristic with parameters, as the name of an algorithm: `ils`, or `ils {"kick": 3}`."""

import json
from collections.abc import Mapping
from typing import Any

from simho_metaheuristics.core.space import Params


def algorithm_name(heuristic: str, params: Mapping[str, Any], usual: Mapping[str, Any]) -> str:
    """With the parameters whose values differ from the usual ones."""
    changed = {key: value for key, value in params.items() if usual.get(key, value) != value}
    return f"{heuristic} {json.dumps(changed, sort_keys=True)}" if changed else heuristic


def configuration_of(algorithm: str) -> tuple[str, Params]:
    heuristic, _, text = algorithm.partition(" ")
    try:
        params = json.loads(text)
    except (ValueError, RecursionError):
        params = None
    return (heuristic, params) if isinstance(params, dict) else (algorithm, {})
