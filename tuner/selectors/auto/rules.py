"""Reading conf/auto/lanes.yaml, with the user's changes on top."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Self

from simho_metaheuristics.core.errors import require, unknown
from simho_metaheuristics.core.expressions import Expression
from tuner.core.conversion import convert
from tuner.core.trees import CONF, merged, read_packaged

Amount = float | str
"""A number, or an expression."""
OpenerName = Literal[
    "descend",
    "separate",
    "vary",
    "polish",
    "scout",
    "refine",
    "evolve",
    "evolve_afresh",
    "restart",
    "repeat",
]
VARIABLES = ("d", "evaluations", "workers", "constrained", "turn")


@dataclass(frozen=True)
class LaneRule:
    """The fields without a note are as in `Lane`."""

    when: bool | str = True
    heuristics: list[str] = field(default_factory=list)
    """The first on offer runs; by default the lane's namesake. One may be `NAME if CONDITION`."""
    plain: bool = False
    """Whether its turn and its width follow from the heuristic, as for one without a rule."""
    opener: OpenerName | None = None
    weight: float = 1
    turn: Amount = "turn"
    head_start: Amount = 0
    sprint: Amount = math.inf
    max_runs: Amount = math.inf
    limit: Amount = math.inf
    width: Amount = 1
    waits: bool = False


@dataclass(frozen=True)
class Rules:
    kinds: Mapping[str, Mapping[str, LaneRule]]
    other_weight: float
    reserves: list[str]

    @classmethod
    def read(cls, changes: Mapping[str, Any]) -> Self:
        packaged = read_packaged(CONF / "auto" / "lanes.yaml")
        for key in changes.keys() - packaged.keys():
            raise unknown("key", key, packaged, prefix="lanes.")
        tree = merged(packaged, changes)
        weight = convert(tree.pop("other_weight"), float, "lanes.other_weight")
        require(0 < weight < math.inf, "lanes.other_weight", weight, "a number above 0")
        reserves = convert(tree.pop("reserves"), list[str], "lanes.reserves")
        kinds = {
            kind: {
                name: _rule(keys, f"lanes.{kind}.{name}")
                for name, keys in convert(lanes, dict, f"lanes.{kind}").items()
                if keys is not None
            }
            for kind, lanes in tree.items()
        }
        return cls(kinds, weight, reserves)


def value_of(amount: Amount, variables: Mapping[str, float]) -> Any:
    if not isinstance(amount, str):
        return amount
    expression = Expression(amount)
    for name in expression.names - set(VARIABLES):
        raise unknown(f"name in the lane's expression {amount!r}", name, VARIABLES)
    return expression(variables)


def _rule(keys: Any, key: str) -> LaneRule:
    for name in convert(keys, dict, key).keys() - LaneRule.__annotations__.keys():
        raise unknown("key", name, LaneRule.__annotations__, prefix=f"{key}.")
    kinds = LaneRule.__annotations__
    rule = LaneRule(**{n: convert(value, kinds[n], f"{key}.{n}") for n, value in keys.items()})
    require(0 < rule.weight < math.inf, f"{key}.weight", rule.weight, "above 0; null drops a lane")
    return rule
