"""`simho recommend`."""

from typing import get_args

from simho_metaheuristics.core.errors import require
from tuner.app.build.jobs import Job
from tuner.app.config.keys import Config
from tuner.app.words.terminal import Terminal, table
from tuner.core.results import Fields, Result
from tuner.selectors.recommendation import Feature, recommend

OPPOSITES = (
    ("unimodal", "multimodal"),
    ("unimodal", "weak_structure"),
    ("well_conditioned", "ill_conditioned"),
)


def prepare(config: Config) -> Job:
    dimension, evaluations = config.positive("dimension"), config.positive("budget.evaluations")
    require(dimension, "dimension", None, "the number of variables, as in dimension=10")
    require(evaluations, "budget.evaluations", None, "a number, as in budget.evaluations=500")
    given = config.get("landscape") or []
    landscape, features = given if isinstance(given, list) else [given], get_args(Feature)
    for feature in landscape:
        require(feature in features, "landscape", feature, f"any of {', '.join(features)}")
    for pair in OPPOSITES:
        require(
            not set(pair) <= set(landscape), "landscape", given, " or ".join(pair) + ", not both"
        )
    advice = recommend(dimension, evaluations, landscape)
    first = advice[0]

    def job(terminal: Terminal) -> Result:
        terminal.say(
            f"For {dimension:,} variables and {evaluations:,} evaluations, try in this order:",
            *table(["heuristic", "why"], advice),
            "",
            f"Add heuristic={first.heuristic} to simho solve. Without it, solve chooses among all",
            "heuristics as it goes, also those that the study behind this advice did not cover.",
        )
        entries = [Fields(entry._asdict()) for entry in advice]
        return Fields(heuristic=first.heuristic, reason=first.reason, recommendations=entries)

    return job
