"""What to try on a box, after Table 2 of "When to use which?" and the list below it.

That study compared seven methods in 2, 10 and 40 dimensions. A dimension is judged as the
nearest of those on a logarithmic scale.
"""

from collections.abc import Collection, Iterator
from typing import Literal, NamedTuple

Feature = Literal[
    "separable", "unimodal", "multimodal", "well_conditioned", "ill_conditioned", "weak_structure"
]

DIMENSIONS = {"low": 4, "medium": 20}
BUDGETS = {"very tight": 200, "fairly tight": 800, "fairly generous": 1999}
TABLE = {
    "very tight": {"low": ["bo"], "medium": ["bo", "turbo"], "high": ["bo"]},
    "fairly tight": {
        "low": ["nelder_mead", "bo"],
        "medium": ["bo", "turbo", "cmaes"],
        "high": ["turbo", "bo"],
    },
    "fairly generous": {"low": ["cmaes"], "medium": ["cmaes"], "high": ["turbo"]},
    "very generous": {"low": ["cmaes", "de"], "medium": ["cmaes"], "high": ["cmaes"]},
}


class Recommendation(NamedTuple):
    heuristic: str
    reason: str


def recommend(
    dimension: int, evaluations: int, landscape: Collection[Feature] = ()
) -> list[Recommendation]:
    """In the order in which to try them."""
    size = next((name for name, most in DIMENSIONS.items() if dimension <= most), "high")
    budget = next((name for name, most in BUDGETS.items() if evaluations <= most), "very generous")
    case = f"for a {budget} budget in {size} dimension"
    ranks = "the first choice", "the second choice", "the third choice"
    listed = [
        Recommendation(h, f"{r} {case}") for h, r in zip(TABLE[budget][size], ranks, strict=False)
    ]
    advice: dict[str, Recommendation] = {}
    for entry in (
        *_preferred(dimension, evaluations, size, budget, set(landscape)),
        *listed,
        *_also(evaluations, size, budget, set(landscape)),
    ):
        advice.setdefault(entry.heuristic, entry)
    return list(advice.values())


def _preferred(
    dimension: int, evaluations: int, size: str, budget: str, known: set[Feature]
) -> Iterator[Recommendation]:
    """What goes before the table's own order."""
    tight, rugged = budget.endswith("tight"), known & {"multimodal", "weak_structure"}
    if size == "low" and evaluations > 8000:
        yield Recommendation("de", "the best in low dimension beyond 8,000 evaluations")
    if size == "low" and "unimodal" in known and budget != "very tight":
        yield Recommendation("nelder_mead", "quick on simple landscapes in low dimension")
    if tight and rugged and (dimension > 10 or (dimension == 10 and "weak_structure" in known)):
        yield Recommendation(
            "turbo", "better than plain Bayesian optimization on complex landscapes"
        )
    if size == "medium" and budget == "fairly tight" and evaluations > 600:
        yield Recommendation("cmaes", "the best in medium dimension beyond 600 evaluations")
    if tight and not rugged and "well_conditioned" in known:
        yield Recommendation(
            "bo", "the best on simple landscapes under a tight budget, in any dimension"
        )


def _also(
    evaluations: int, size: str, budget: str, known: set[Feature]
) -> Iterator[Recommendation]:
    if "separable" in known and evaluations >= 6000:
        yield Recommendation(
            "ga", "good on separable problems from 6,000 evaluations, in any dimension"
        )
    if size == "low" and "unimodal" in known:
        yield Recommendation("nelder_mead", "quick on simple landscapes in low dimension")
    if budget == "fairly generous":
        yield Recommendation("cmaes", "strong on most landscapes unless the budget is tight")
