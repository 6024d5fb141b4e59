"""XF-OPT/META's part 2: tuned values of H-SPPBO against its reference values."""

import json
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from simho_metaheuristics.adapters.dependencies.hashing import text_digest
from simho_metaheuristics.core.arrays import Array
from simho_metaheuristics.core.errors import InputError, require
from simho_metaheuristics.core.space import Params
from simho_metaheuristics.problems.tsp.dynamic import DynamicTSP
from tuner.analysis.report.page import PERCENT, Block, Chart, Page, Section, Strong, Table, shown
from tuner.analysis.study.problem_charts import change_panel
from tuner.analysis.study.progress import curves_of
from tuner.analysis.study.tracking import WINDOW, Detection, replay
from tuner.app.build.jobs import Job
from tuner.app.build.problems import LoadedProblem, load_problem
from tuner.app.config.keys import Config
from tuner.app.experiments.bench import Agenda, Bench, Cell, tsplib_file, tuning_keys
from tuner.app.words.terminal import Terminal
from tuner.core.results import Fields, Result, StudyResult
from tuner.core.trees import Tree
from tuner.stats.rank_tests import holm, rank_sums

SHOWN_CHANGES, ALPHA = 3, 0.05
REFERENCE: Params = {}
"""H-SPPBO's defaults are the reference values."""


class Case(NamedTuple):
    instance: str
    intensity: float


@dataclass(frozen=True)
class Executions:
    """Of one configuration in one case; a row for each seed."""

    rpd: Array
    curves: Array
    reacted: Array

    def reactions(self) -> list[Any]:
        return [np.flatnonzero(row) for row in self.reacted]


def prepare(
    bench: Bench,
    tsplib: Path | None,
    instances: list[str],
    intensities: list[float],
    runs: int,
    calls: int,
    repeats: int,
    larger: dict[str, str],
    keys: Tree,
) -> Job:
    require(1 <= repeats <= 1000, "repeats", repeats, "1 to 1,000")
    require(intensities, "intensities", intensities, "at least one")
    tuned_on = {
        Case(name, intensity): Case(small, intensity)
        for small in instances
        for name in dict.fromkeys([small, larger.get(small, small)])
        for intensity in intensities
    }
    cells = {
        case: Cell(
            case.instance,
            "tuned",
            "tune",
            keys
            | tuning_keys(tsplib, case.instance, calls)
            | {"problem.intensity": case.intensity},
        )
        for case in tuned_on.values()
    }
    plan = bench.plan([*cells.values()], runs)
    problems = {case: _problem(bench, keys, tsplib, case) for case in tuned_on}

    def experiment(terminal: Terminal) -> Result:
        best = _best_of_runs(bench, plan, bench.studies(plan, "tuning runs", terminal))
        jobs = [
            partial(_execute, bench, problems[case], params, repeats)
            for case, source in tuned_on.items()
            for params in (best[source], REFERENCE)
        ]
        done = bench.each(jobs, "configurations", terminal)
        pairs = dict(zip(tuned_on, zip(done[::2], done[1::2], strict=True), strict=True))
        problem = next(iter(problems.values())).problem
        assert isinstance(problem, DynamicTSP)
        page, rows = _page(bench, pairs, best, problem.schedule)
        bench.publish(page, terminal)
        tuned = [case._asdict() | {"params": params} for case, params in best.items()]
        return Fields(answer=page.answer, cases=rows, tuned=tuned)

    return experiment


def _problem(bench: Bench, keys: Tree, tsplib: Path | None, case: Case) -> LoadedProblem:
    own = {
        "problem.instance": tsplib_file(tsplib, case.instance),
        "problem.intensity": case.intensity,
    }
    loaded = load_problem(Config("tune", (keys | own).items(), bench.catalog).option("problem"))
    if loaded.info.optimum is None:
        raise InputError(f"the optimum of {case.instance} is not known")
    return loaded


def _best_of_runs(bench: Bench, plan: Agenda, results: list[StudyResult]) -> dict[Case, Params]:
    """As in the paper: the configuration with the best single execution."""
    scores = [curves_of(study)[0].final for study in bench.snapshots(results)]
    best: dict[Case, Params] = dict.fromkeys((_case(cell) for cell, _ in plan), REFERENCE)
    for index in np.argsort(scores)[::-1]:
        best[_case(plan[index][0])] = dict(results[index].params)
    return best


def _case(cell: Cell) -> Case:
    return Case(cell.instance, cell.keys["problem.intensity"])


def _execute(bench: Bench, loaded: LoadedProblem, params: Params, repeats: int) -> Executions:
    """Traces are too large for a study, so they wait in files for the experiment to resume."""
    problem, question = loaded.problem, [loaded.settings, params, bench.first_seed, repeats]
    assert isinstance(problem, DynamicTSP) and problem.optimum
    digest = text_digest(json.dumps(question, sort_keys=True))
    path = bench.folder / "traces" / f"{digest}.npz"
    if not path.is_file():
        traces = [replay(problem, params, bench.first_seed, index) for index in range(repeats)]
        iterations = np.arange(problem.schedule.iterations)
        path.parent.mkdir(exist_ok=True)
        np.savez_compressed(
            unfinished := path.with_suffix(".part.npz"),
            rpd=np.array([trace.score for trace in traces]) / problem.optimum - 1,
            curves=np.array([trace.lengths for trace in traces]) / problem.optimum - 1,
            reacted=np.array([np.isin(iterations, trace.reactions) for trace in traces]),
        )
        unfinished.replace(path)
    with np.load(path) as arrays:
        return Executions(**arrays)


def _page(
    bench: Bench,
    pairs: dict[Case, tuple[Executions, Executions]],
    best: dict[Case, Params],
    schedule: Any,
) -> tuple[Page, list[Tree]]:
    tests = holm([rank_sums([tuned.rpd, usual.rpd])[0, 1].p for tuned, usual in pairs.values()])
    cases = [
        case._asdict() | {"tuned": tuned.rpd.mean(), "reference": usual.rpd.mean(), "p": p}
        for (case, (tuned, usual)), p in zip(pairs.items(), tests.tolist(), strict=True)
    ]
    panels, overall = [], []
    for intensity in dict.fromkeys(case.intensity for case in pairs):
        sides = zip(
            *(pair for case, pair in pairs.items() if case.intensity == intensity), strict=True
        )
        named = dict(zip(("tuned", "reference"), sides, strict=True))
        curves = {
            name: np.array([e.curves.mean(axis=0) for e in side]) for name, side in named.items()
        }
        panels.append(change_panel(curves, schedule, SHOWN_CHANGES, f"C = {intensity:g}"))
        for name, side in named.items():
            found = Detection.of([own for e in side for own in e.reactions()], schedule)
            overall.append(
                [intensity, name, np.mean([e.rpd for e in side]), found.precision, found.recall]
            )

    tuned, usual = (float(np.mean([case[key] for case in cases])) for key in ("tuned", "reference"))
    wins = sum(case["tuned"] < case["reference"] for case in cases)
    caption = (
        "Figure 2. RPD around the first changes: the mean over the instances, and their quartiles."
    )
    detection = f"A reaction within {WINDOW} iterations of a change detects it."
    shares = dict.fromkeys(("RPD", "precision", "recall"), PERCENT)
    lead: list[Block] = [
        Chart("figure_2", caption, panels, min(len(panels), 3), 2.9),
        Table(
            "intensities",
            f"Means over the instances. {detection}",
            ["C", "values", *shares],
            overall,
            shares | {"C": "g"},
        ),
    ]
    values = [[*case, *params.values()] for case, params in best.items()]
    header = ["instance", "C", *next(iter(best.values()))]
    sections = [
        Section("By instance", [_by_instance(cases)]),
        Section(
            "The tuned values",
            [Table("tuned", "The best of the tuning runs.", header, values, {"C": "g"}, digits=3)],
        ),
        Section("To repeat it", bench.repeat),
    ]
    answer = (
        f"Tuned values win in {wins} of {len(cases)} cases, with a mean RPD of {tuned:.1%} against "
        f"the reference values' {usual:.1%}."
    )
    seeds = len(next(iter(pairs.values()))[0].rpd)
    facts = [
        ("Tuned", f"{tuned:.1%}"),
        ("Reference", f"{usual:.1%}"),
        ("Seeds of each", shown(seeds)),
    ]
    return Page("XF-OPT/META, part 2", answer, facts, lead, sections), cases


def _by_instance(cases: list[Tree]) -> Table:
    rows = [
        [*[*case.values()][:-1], Strong(case["p"]) if case["p"] < ALPHA else case["p"]]
        for case in cases
    ]
    caption = "Mean RPD on fresh seeds, and the rank-sum test with Holm's correction for all rows."
    header = ["instance", "C", "tuned", "reference", "p"]
    return Table(
        "instances",
        caption,
        header,
        rows,
        {"tuned": PERCENT, "reference": PERCENT, "C": "g", "p": ".3g"},
    )
