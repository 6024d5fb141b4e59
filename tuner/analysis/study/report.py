"""The report on one study."""

import io
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from ruamel.yaml import YAML

from simho_metaheuristics.core.space import Params
from tuner.analysis.comparison import charts as comparison_charts
from tuner.analysis.comparison.contests import Comparison
from tuner.analysis.report.page import Block, Code, Page, Section, Table, shown
from tuner.analysis.study import search_charts
from tuner.analysis.study.grouping import runs_of
from tuner.analysis.study.importance_charts import parameter_blocks
from tuner.analysis.study.problem_charts import change_blocks, packing_chart, tour_chart
from tuner.analysis.study.progress import leads, positions
from tuner.analysis.study.snapshot import Snapshot, is_usable
from tuner.core.attempt import Attempt
from tuner.core.wording import counted

MAX_SOLUTION = 20_000


@dataclass
class Answer:
    text: str
    facts: list[tuple[str, str]] = field(default_factory=list)
    heuristic: str = ""
    params: Params = field(default_factory=dict)
    attempt: Attempt | None = None
    """The one that holds the best solution."""


def study_page(study: Snapshot, command: str | None = None) -> Page:
    history, answer = study.history, _answer(study)
    facts = [
        *answer.facts,
        ("Configurations" if study.command == "tune" else "Attempts", shown(history.counted)),
        (f"{study.unit.capitalize()}, in {history.seconds:,.1f} s", shown(history.spent)),
    ]
    changes: list[Block] = []
    solution = _solution(study, answer.attempt)
    if "schedule" in study.problem and answer.heuristic == "hsppbo":
        changes, tour = change_blocks(study, answer.params)
        solution = solution or tour
    searched = study.command != "run"
    sections: dict[str, list[Block]] = {
        "Convergence": search_charts.convergence(study) if searched else [],
        "Seeds": [] if searched else _seeds(study),
        "Around the changes": changes,
        "Best solution": solution,
        "Where the budget went": search_charts.budget(study) if searched else [],
        "Which parameters matter": parameter_blocks(study)
        if searched and history.successes
        else [],
        "Failures": search_charts.failures(study),
        "To repeat it": [
            *([Code("The command", command)] if command else []),
            *repeat_blocks([study]),
        ],
    }
    if not answer.heuristic:  # what went wrong is then the answer
        sections = {"Failures": sections["Failures"], **sections}
    lead = [*_state(study), *_configuration(study, answer)]
    return Page(study.name, answer.text, facts, lead, [Section(*s) for s in sections.items()])


def repeat_blocks(studies: Sequence[Snapshot]) -> list[Block]:
    versions = dict.fromkeys(pair for s in studies for pair in s.description.versions.items())
    blocks: list[Block] = [
        "Versions: " + ", ".join(f"{name} {number}" for name, number in versions) + "."
    ]
    first = studies[0]
    if len(studies) == 1 and (summary := first.description.summary) and first.result:
        blocks.append(Code(f"What simho {first.command} printed", "\n".join(summary), True))
    title = "Settings" + ("" if len(studies) == 1 else f" of {first.name}")
    text = _yaml({**first.settings, "budget": first.budget})
    return [
        *blocks,
        Code(f"{title}; files appear as digests of their content", text, True),
    ]


def _answer(study: Snapshot) -> Answer:
    history = study.history
    answer = {"solve": _solved, "tune": _tuned, "run": _repeated}[study.command](study)
    if answer:
        return answer
    if history.finished and not history.successes:
        return Answer(f"Nothing succeeded: {counted(len(history.finished), 'attempt')} failed.")
    return Answer(
        "No attempt has finished yet." if history.attempts else "This study has no attempts yet."
    )


def _solved(study: Snapshot) -> Answer | None:
    result, history = study.result, study.history
    best = history.attempts[result["attempt"]] if "attempt" in result else history.best
    if best is None:
        return None
    if not is_usable(best.cost):
        return Answer("No solution meets the constraints.", [], best.heuristic, best.params, best)
    cost, noun = result.get("cost", study.sign * best.cost), "cost" if study.sign > 0 else "value"
    text = f"The best {noun}{'' if result else ' so far'} on {_name(study)} is {shown(cost)}"
    averaged = (
        f", as a mean of {result['samples']:,} evaluations"
        if (result.get("samples") or 1) > 1
        else ""
    )
    text += f"{_gap(study, cost)}{averaged}, found by {best.heuristic}."
    facts = [(f"Best {noun}", shown(cost)), *_interval(result), *_optimum(study)]
    return Answer(text, facts, best.heuristic, best.params, best)


def _tuned(study: Snapshot) -> Answer | None:
    result = study.result
    figures, gain = result.get("validation") or {}, result.get("gain") or {}
    if figures.get("mean") is None:
        return _leading(study)
    mean, default, name = figures["mean"], figures.get("default_mean"), _name(study)
    facts = [(f"Mean of {counted(figures['runs'], 'run')}", shown(mean)), *_interval(figures)]
    source = figures["on"] if "fresh" in figures["on"] else f"the {figures['on']}"
    measured = f"a mean of {shown(mean)}{_gap(study, mean)} on {source}"
    what = f"{result['heuristic']} on {name}" if "problem" in study.settings else name
    text = f"Tuning {what} gives {measured}"
    if result.get("is_default"):
        text = f"Nothing beat the default of {what}, which has {measured}"
    elif default is not None:
        facts.append(("Default's mean", shown(default)))
        share = (
            gain["mean"]
            if gain.get("relative")
            else default and study.sign * (default - mean) / abs(default)
        )
        text += (
            f", {abs(share):.1%} {'better' if share > 0 else 'worse'} than the default"
            if share
            else ""
        )
        text += "" if gain.get("significant") else "; the difference may be chance"
    return Answer(text + ".", facts, result["heuristic"], result["params"])


def _leading(study: Snapshot) -> Answer | None:
    """Of a tuning study without validation."""
    result, steps = study.result, leads(study, positions(study))
    if not steps:
        return None
    mean, leader = study.sign * steps[-1].score, steps[-1].attempt
    if result.get("params", leader.params) != leader.params:
        text = "The best configuration is not validated on fresh seeds."
        return Answer(text, [], result["heuristic"], result["params"])
    text = (
        f"The leader scored {shown(mean)} on {_name(study)}{_gap(study, mean)}, but is not "
        "validated on fresh seeds."
    )
    return Answer(text, [("Mean in the search", shown(mean))], leader.heuristic, leader.params)


def _repeated(study: Snapshot) -> Answer | None:
    if not (
        done := [
            attempt
            for attempt in study.history.finished
            if attempt.succeeded and is_usable(attempt.score)
        ]
    ):
        return None
    mean, best = (
        study.sign * float(np.mean([a.score for a in done])),
        min(done, key=lambda a: a.cost),
    )
    seeds = counted(len(done), "seed")
    text = (
        f"{best.heuristic} averages {shown(mean)} on {_name(study)}{_gap(study, mean)}, over "
        f"{seeds}."
    )
    facts = [("Mean", shown(mean)), *_interval(study.result), *_optimum(study)]
    return Answer(text, facts, best.heuristic, best.params, best)


def _name(study: Snapshot) -> str:
    return str(study.problem.get("name") or "the target")


def _gap(study: Snapshot, cost: float) -> str:
    measure = study.measures[0]
    if measure == "cost":
        return ""
    gap = float(study.measured(study.sign * cost, measure))
    if math.isclose(gap, 0, abs_tol=1e-12):
        return " (the optimum)"
    return (
        f" ({gap:.2%} above the optimum)" if measure == "rpd" else f" ({gap:.3g} from the optimum)"
    )


def _optimum(study: Snapshot) -> list[tuple[str, str]]:
    optimum = study.problem.get("optimum")
    return [] if optimum is None else [("Optimum", shown(optimum))]


def _interval(figures: Mapping[str, Any]) -> list[tuple[str, str]]:
    if figures.get("low") is None:
        return []
    return [("95% interval", " to ".join(shown(figures[end], digits=4) for end in ("low", "high")))]


def _state(study: Snapshot) -> list[str]:
    if study.workers:
        return [f"This study is still running, with {counted(study.workers, 'worker')}."]
    if study.result.get("stopped") == "interrupted" or (
        study.history.successes and not study.result
    ):
        return ["This study was interrupted. The same command continues it."]
    return []


def _configuration(study: Snapshot, answer: Answer) -> list[Block]:
    if not answer.params or answer.heuristic not in study.history.scope.heuristics:
        return []
    default = study.history.scope.heuristics[answer.heuristic].space.default
    rows: dict[str, Params] = {"used" if study.command == "run" else "best": answer.params}
    if default != answer.params:
        rows["default"] = default
    names = [*dict.fromkeys(name for params in rows.values() for name in params)]
    cells = [[label, *(params.get(name) for name in names)] for label, params in rows.items()]
    table: list[Sequence[Any]] = [["parameter", *names], *cells]
    header, *body = table if len(names) <= 8 else zip(*table, strict=True)
    return [Table("configuration", f"The parameters of {answer.heuristic}.", header, body)]


def _seeds(study: Snapshot) -> list[Block]:
    if not study.history.successes:
        return []
    comparison = Comparison(runs_of([study], study.measures[0], False, {}))
    curves = None if "schedule" in study.problem else comparison_charts.convergence(comparison)
    return [chart for chart in (curves, comparison_charts.final_values(comparison)) if chart]


def _solution(study: Snapshot, attempt: Attempt | None) -> list[Block]:
    if not (attempt and (elite := study.history.elite(attempt))):
        return []
    solution = study.result.get("solution", elite[0].solution)
    if isinstance(solution, Mapping):
        return [
            Table(
                "solution",
                "The best solution.",
                ["variable", "value"],
                [*solution.items()],
                digits=8,
            )
        ]
    values = np.ravel(solution).tolist()
    drawn = tour_chart(study.problem, values, f"The best tour, of length {shown(attempt.cost)}")
    drawn += packing_chart(study.problem, values)
    text = " ".join(map(str, values[:MAX_SOLUTION])) + " ..." * (len(values) > MAX_SOLUTION)
    return [*drawn, Code(counted(len(values), "value"), text, bool(drawn) or len(values) > 100)]


def _yaml(tree: Mapping[str, Any]) -> str:
    yaml, text = YAML(typ="safe", pure=True), io.StringIO()
    yaml.representer.sort_base_mapping_type_on_output = False
    yaml.dump(tree, text)
    return text.getvalue()
