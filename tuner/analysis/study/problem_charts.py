"""What is particular to a problem: a tour, a packing, and the changes of a dynamic TSP."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import astuple
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from simho_metaheuristics.core.arrays import Array
from simho_metaheuristics.core.space import Params
from tuner.analysis.report.page import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    PERCENT,
    Axis,
    Block,
    Chart,
    Line,
    Panel,
    Points,
    Table,
    shown,
)
from tuner.analysis.study.snapshot import Snapshot
from tuner.core.wording import counted

if TYPE_CHECKING:
    from simho_metaheuristics.problems.tsp.dynamic import Schedule
    from tuner.analysis.study.tracking import Trace

MAX_SEEDS, SHOWN_CHANGES, MAX_POINTS = 10, 6, 1000
MAX_BINS, LAYERS, PALE = 150, 10, "#9cc0e8"
REPLAY_WORK = 150_000_000
"""Cities visited in all replays of one report: a few seconds."""


def tour_chart(problem: Mapping[str, Any], tour: Sequence[int], what: str) -> list[Block]:
    if not problem.get("coordinates") or len(tour) != len(problem["coordinates"]):
        return []
    x, y = np.array(problem["coordinates"], float)[[*tour, tour[0]], :2].T
    marks: list[Line | Points] = [Line(x, y, width=1.5 if len(x) < 500 else 0.6)]
    if len(x) < 3000:
        marks.append(Points(x, y, INK, size=4.5 if len(x) < 500 else 1.8, opacity=1))
    height = float(np.clip(9 * np.ptp(y) / (np.ptp(x) or 1), 1.5, 4.2 if len(x) < 500 else 7))
    caption = f"{what}, through {len(tour):,} cities."
    return [Chart("tour", caption, [Panel(marks, to_scale=True)], height=height)]


def packing_chart(problem: Mapping[str, Any], bins: Sequence[int]) -> list[Block]:
    if len(problem.get("weights") or ()) != len(bins):
        return []
    contents: dict[int, list[float]] = defaultdict(list)
    for weight, number in sorted(zip(problem["weights"], bins, strict=True), reverse=True):
        contents[number].append(weight / problem["capacity"])
    fullest = sorted(contents.values(), key=sum, reverse=True)
    picks = np.unique(np.linspace(0, len(fullest) - 1, MAX_BINS).astype(int))
    levels = np.array(
        [[*(sum(fullest[p][:n]) for n in range(LAYERS)), sum(fullest[p])] for p in picks]
    )
    # Each bin is a short stretch of a band, and a gap parts it from the next.
    x = (picks[:, None] + 1 + np.array([-0.42, 0.42, np.nan]) * len(fullest) / len(picks)).ravel()
    edges = (levels.T[:, :, None] + [0, 0, np.nan]).reshape(LAYERS + 1, -1)
    layers = [
        Line(x, high, (BLUE, PALE)[index % 2], band=(low, high), width=0)
        for index, (low, high) in enumerate(pairwise(edges))
    ]
    caption = (
        f"The best packing: {counted(len(fullest), 'bin')}, the fullest first, with their items."
    )
    if len(picks) < len(fullest):
        caption += f" {len(picks)} of them are drawn."
    panel = Panel(layers, Axis("bin", whole=True), Axis("load", percent=True, limits=(0, 1)))
    return [Chart("packing", caption, [panel], height=2.4)]


def change_blocks(study: Snapshot, params: Params) -> tuple[list[Block], list[Block]]:
    """How H-SPPBO with these parameters, and with its defaults, meets the changes; and a tour."""
    from simho_metaheuristics.heuristics.hsppbo import HSPPBO
    from tuner.analysis.study.tracking import replay, stored_problem

    problem, space = stored_problem(study.problem), study.history.scope.heuristics["hsppbo"].space
    fixed = study.settings["heuristic"]["hsppbo"]["params"]
    rivals = {"this configuration" if study.command == "run" else "best configuration": params}
    if space.default != params and study.command != "run":
        rivals["default"] = space.default
    work = problem and problem.size * HSPPBO(**fixed | params).length(problem) * len(rivals)
    if not (problem and work and work <= 4 * REPLAY_WORK):
        return ["The instance is too large to replay its runs for this report."], []
    most = study.history.successes if study.command == "run" else MAX_SEEDS
    seeds, seed = range(max(1, min(most, MAX_SEEDS, REPLAY_WORK // work))), study.settings["seed"]
    traces = {
        name: [replay(problem, fixed | values, seed, index) for index in seeds]
        for name, values in rivals.items()
    }
    tour = min((trace.tour for own in traces.values() for trace in own), key=problem.cost)
    length = problem.cost(tour)
    if not (optimum := problem.optimum or length):
        return ["All cities are in one place, so the changes change nothing."], []
    curves = {n: np.array([t.lengths for t in own]) / optimum - 1 for n, own in traces.items()}
    caption = (
        "The best tour in each iteration: the mean and the quartiles of "
        f"{counted(len(seeds), 'run')}, replayed for this report. Dashed lines mark the changes."
    )
    if not problem.optimum:
        caption += " The optimum is not known, so the RPD is from the shortest tour of these runs."
    chart = Chart(
        "changes", caption, [change_panel(curves, problem.schedule, SHOWN_CHANGES)], height=3
    )
    what = f"The shortest tour of the replayed runs, of length {shown(length)}"
    drawn = tour_chart(study.problem, tour.tolist(), what)
    return [chart, _detection(traces, problem.schedule, optimum)], drawn


def _detection(
    traces: Mapping[str, Sequence["Trace"]], schedule: "Schedule", optimum: float
) -> Table:
    from tuner.analysis.study.tracking import WINDOW, Detection

    rows = []
    for name, own in traces.items():
        found = Detection.of([trace.reactions for trace in own], schedule)
        rpd = float(np.mean([trace.score for trace in own])) / optimum - 1
        rows.append([name, rpd, *astuple(found), found.precision, found.recall])
    caption = (
        f"Change detection. A reaction within {WINDOW} iterations of a change detects it; every "
        "other one from the first change on is a false alarm."
    )
    header = ["", "RPD", "changes", "detected", "reactions", "precision", "recall"]
    return Table(
        "detection", caption, header, rows, dict.fromkeys(("RPD", "precision", "recall"), PERCENT)
    )


def change_panel(
    curves: Mapping[str, Array], schedule: "Schedule", changes: int, title: str = ""
) -> Panel:
    """Each curve has a row for each run, and a column for each iteration."""
    first = max(schedule.first_change - max(schedule.period // 4, 1), 0)
    last = min(schedule.first_change + changes * schedule.period, schedule.iterations)
    x, lines = np.arange(first, last, max(1, (last - first) // MAX_POINTS)), []
    for (name, runs), colour in zip(curves.items(), (BLUE, ORANGE), strict=False):
        low, high = np.quantile(runs[:, x], [0.25, 0.75], axis=0)
        lines.append(Line(x, runs[:, x].mean(axis=0), colour, name, (low, high)))
    drawn = np.concatenate([np.ravel([line.y, *(line.band or ())]) for line in lines])
    # For one iteration, a full reaction leaves the root with a random tour.
    top = 1.5 * np.quantile(drawn, 0.97)
    limits = (min(drawn.min(), 0), top) if drawn.max() > 2 * top > 0 else None
    span, y = limits or (drawn.min(), drawn.max()), Axis("RPD", percent=True, limits=limits)
    rules = [
        Line([at, at], span, GREY, dashed=True, width=0.8) for at in schedule.changes[:changes]
    ]
    return Panel([*rules, *lines], Axis("iteration", whole=True), y, title)
