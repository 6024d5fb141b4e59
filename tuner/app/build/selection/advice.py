"""`simho solve selector=FILE`."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from simho_metaheuristics.core.errors import require
from tuner.algorithm_selection.advice import Advice
from tuner.app.build.heuristics import load_heuristics, suitable
from tuner.app.build.problems import LoadedProblem
from tuner.app.config.keys import Config
from tuner.core.scope import HeuristicSpec


def load_advice(
    path: Path, config: Config, loaded: LoadedProblem, usual: Mapping[str, HeuristicSpec]
) -> tuple[Advice, dict[str, HeuristicSpec]]:
    """Unless the user chose heuristics, the selector's join the problem's usual ones."""
    advice = Advice.read(path, loaded.problem, loaded.kind)
    known = advice.heuristics
    more = [name for name in suitable(config, loaded.problem) if name in known]
    heuristics = {**load_heuristics(config, replace(loaded, heuristics=[*usual, *more])), **usual}
    allowed = f"one that knows a heuristic of this study; it knows {', '.join(known):.200}"
    require(heuristics.keys() & set(known), "selector", str(path), allowed)
    return advice, heuristics
