"""XF-OPT/META's part 1: ways of tuning H-SPPBO, against each other."""

from dataclasses import replace
from pathlib import Path

from simho_metaheuristics.core.errors import require
from tuner.analysis.comparison import report
from tuner.analysis.comparison.contests import Comparison, Protocol
from tuner.analysis.comparison.curves import Curve, Runs
from tuner.analysis.report.page import Block, Section
from tuner.app.build.comparisons import Compared
from tuner.app.build.jobs import Job
from tuner.app.experiments.bench import Agenda, Bench, Cell, chosen, tuning_keys
from tuner.app.words.terminal import Terminal
from tuner.core.results import Fields, Result, StudyResult
from tuner.core.trees import Tree

FRESH = (
    "Final values are the means of the returned configurations on {} fresh seeds; the curves show "
    "what the searches saw."
)


def prepare(
    bench: Bench,
    tsplib: Path | None,
    instances: list[str],
    methods: list[str],
    runs: int,
    calls: int,
    repeats: int,
    first_call: int,
    keys: Tree,
    variants: Tree,
) -> Job:
    require(repeats >= 0, "repeats", repeats, "at least 0")
    require(calls >= first_call, "calls", calls, f"at least {first_call}, where the areas start")
    cells = [
        Cell(instance, method, "tune", keys | tuning_keys(tsplib, instance, calls) | own)
        for instance in dict.fromkeys(instances)
        for method, own in chosen("methods", methods, variants).items()
    ]
    plan, protocol = bench.plan(cells, runs), Protocol(first_call=first_call, last_call=calls)

    def experiment(terminal: Terminal) -> Result:
        results = bench.studies(plan, "tuning runs", terminal)
        seen = bench.runs(plan, results, "rpd")
        judged = _on_fresh_seeds(bench, seen, plan, results, repeats, terminal) if repeats else seen
        compared = Compared(Comparison(judged, protocol), "XF-OPT/META, part 1", bench.repeat)
        paper = Comparison(seen, replace(protocol, on_curve_points=True))
        page = compared.page()
        bench.publish(replace(page, sections=[_as_published(paper), *page.sections]), terminal)
        return Fields(compared.fields(), paper=paper.summary)

    return experiment


def _on_fresh_seeds(
    bench: Bench,
    seen: Runs,
    plan: Agenda,
    results: list[StudyResult],
    repeats: int,
    terminal: Terminal,
) -> Runs:
    checks = []
    for (cell, seed), result in zip(plan, results, strict=True):
        problem = {key: value for key, value in cell.keys.items() if key.startswith("problem")}
        params = {
            "heuristic": result.heuristic,
            f"heuristic.{result.heuristic}.params": dict(result.params),
        }
        checks.append(
            (cell._replace(command="run", keys=problem | params | {"repeats": repeats}), seed)
        )
    judged = replace(seen, curves={}, notes=[FRESH.format(repeats)])
    for (cell, seed), check in zip(checks, bench.studies(checks, "checks", terminal), strict=True):
        curve: Curve = seen.curves[cell.instance][cell.method][seed - bench.first_seed]
        judged.add(cell.instance, cell.method, replace(curve, final=check["rpd"]))
    return judged


def _as_published(paper: Comparison) -> Section:
    tables = [make(paper) for make in (report.results, report.kruskal, report.pairs)]
    blocks: list[Block] = [
        replace(table, name=f"table_{number}", caption=f"Table {'I' * number}. {table.caption}")
        for number, table in enumerate(tables, 1)
        if table
    ]
    return Section("The paper's tables", [report.PAPER_WARNING, *blocks])
