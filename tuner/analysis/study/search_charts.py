"""How a search went: its convergence, where its budget went, and what failed."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter

import numpy as np

from simho_metaheuristics.core.arrays import Array
from tuner.analysis.report.page import (
    BLUE,
    GREY,
    INK,
    PERCENT,
    Axis,
    Bars,
    Block,
    Chart,
    Code,
    Line,
    Panel,
    Points,
    Table,
    colours,
    is_wide,
    value_axis,
)
from tuner.analysis.study.progress import leads, positions
from tuner.analysis.study.snapshot import Snapshot, is_usable
from tuner.core.attempt import Attempt
from tuner.core.wording import counted

MAX_DOTS, MAX_STEPS, MAX_CAUSES, SLICES = 2000, 1000, 10, 40


def convergence(study: Snapshot) -> list[Block]:
    position, tuning = positions(study), study.command == "tune"
    if not (steps := leads(study, position)):
        return []
    steps = [*steps[:: -(-len(steps) // MAX_STEPS)], steps[-1]]
    x = np.array([*(step.position for step in steps), max(study.history.spent, steps[-1].position)])
    best = study.plotted([*(step.score for step in steps), steps[-1].score])
    tried = _results(study)
    drawn = tried[:: -(-len(tried) // MAX_DOTS) or 1]
    at = np.array([position(attempt, attempt.spent) for attempt, _ in drawn])
    scores = study.plotted([score for _, score in drawn])
    default = (study.result.get("validation") or {}).get("default_mean")
    usual = study.plotted([] if default is None else [study.sign * default] * 2)

    y = _value_axis(study, best, scores, usual)
    if y.log and not (every := np.append(best, scores)).all():
        floor = every[every > 0].min() / 10
        best, scores = np.maximum(best, floor), np.maximum(scores, floor)
        y = replace(y, label=f"{y.label}; the lowest level is 0")
    names, colour = np.array([attempt.heuristic for attempt, _ in drawn]), _colours(study)
    several, size = len(set(names)) > 1, 6 if len(drawn) < 300 else 3
    dot = "configuration" if tuning else "attempt"
    dots = [
        Points(
            at[own], scores[own], colour[name] if several else BLUE, name if several else dot, size
        )
        for name in colour
        if (own := names == name).any()
    ]
    lines = [Line(x, best, INK, "leader" if tuning else "best so far", steps=True)]
    if len(usual):
        lines.append(Line(x[[0, -1]], usual, GREY, "default, in validation", dashed=True))
    early = not tuning and len(tried) < 50 and 0 < 100 * x[0] < x[-1]
    panel = Panel([*lines, *dots], Axis(study.unit, log=early, whole=True), y)
    off = int(((scores < y.limits[0]) | (scores > y.limits[1])).sum()) if y.limits else 0
    return [Chart("convergence", _caption(study, len(drawn), len(tried), off), [panel], height=3.0)]


def _caption(study: Snapshot, drawn: int, tried: int, off_scale: int) -> str:
    caption = "The best so far, and a dot for the end of each attempt."
    if study.command == "tune":
        caption = (
            "A dot is a configuration's mean, at its first run. The line is the mean of the "
            "leader on all its runs so far, which worsens when they show that it was lucky."
        )
    if study.settings.get("instances"):
        caption += " Means are adjusted for how hard their instances were."
    if study.settings.get("noisy"):
        caption += (
            " These are single noisy evaluations, so they look better than the answer's mean."
        )
    if drawn < tried:
        caption += f" {drawn:,} of {tried:,} are drawn."
    return caption + (f" The worst {off_scale:,} are off the scale." if off_scale else "")


def _results(study: Snapshot) -> list[tuple[Attempt, float]]:
    """Of attempts; in tuning, of configurations."""
    if study.command == "tune":
        return study.configurations
    return [(a, a.cost) for a in study.history.attempts if a.succeeded and is_usable(a.cost)]


def _value_axis(study: Snapshot, best: Array, scores: Array, usual: Array) -> Axis:
    """A few disasters must not flatten all that is of interest."""
    every = np.append(best, scores)
    log = is_wide(every) and (every.min() > 0 or study.value_name != "rpd")
    axis = value_axis(study.value_name, log)
    sign = study.sign if study.measures[0] == "cost" else 1
    typical = np.quantile(sign * (scores if len(scores) >= 10 else every), 0.75)
    least = (sign * every).min()
    reach = 2 * (max(typical, sign * best[-1]) - least)
    reach = np.max(1.1 * (sign * usual - least), initial=reach)
    if axis.log or not reach or (sign * every).max() < least + 1.5 * reach:
        return axis
    low, high = sorted([sign * (least - 0.05 * reach), sign * (least + reach)])
    return replace(axis, limits=(low, high))


def budget(study: Snapshot) -> list[Block]:
    """By heuristic, or by stage where there is only one heuristic."""
    attempts = [attempt for attempt in study.history.attempts if attempt.spent]
    by_heuristic = len({attempt.heuristic for attempt in attempts}) > 1
    kind = "heuristic" if by_heuristic or len({a.stage for a in attempts}) == 1 else "stage"
    group_of = attrgetter(kind)
    groups: dict[str, list[Attempt]] = defaultdict(list)
    for attempt in attempts:
        groups[group_of(attempt)].append(attempt)
    spent = {name: sum(attempt.spent for attempt in own) for name, own in groups.items()}
    if not (total := sum(spent.values())):
        return []
    names = sorted(groups, key=lambda name: -spent[name]) if by_heuristic else [*groups]
    scores: dict[str, list[float]] = defaultdict(list)
    for attempt, score in _results(study):
        scores[group_of(attempt)].append(score)
    rows = [
        [name, spent[name], spent[name] / total, *_figures(groups[name], scores[name], study.sign)]
        for name in names
    ]
    header = [kind, study.unit, "share", "attempts", "failed", "seconds", "best", "median"]
    caption = (
        "The best and the median are of "
        f"{'configurations' if study.command == 'tune' else 'attempts'}. Seconds add up over "
        "workers."
    )
    table = Table("budget", caption, header, rows, {"share": PERCENT, "seconds": ",.2f"}, digits=6)
    if not by_heuristic:
        return [table]
    colour = _colours(study)
    bars = Bars(names, [spent[name] / total for name in names], [colour[name] for name in names])
    panels = [
        Panel([bars], Axis(f"share of the {study.unit}", percent=True), Axis()),
        _timeline(study, names),
    ]
    caption = "Each heuristic's share of the budget, and when it had its turns."
    return [Chart("budget", caption, panels, 2, 0.7 + 0.25 * len(names)), table]


def _timeline(study: Snapshot, names: Sequence[str]) -> Panel:
    """A line is as thick as the heuristic's share of that slice of the budget."""
    attempts, colour = study.history.attempts, _colours(study)
    spent, who = np.array([a.spent for a in attempts]), np.array([a.heuristic for a in attempts])
    ends = np.append(0, np.cumsum(spent))
    edges = np.unique(ends) if len(ends) < 3 * SLICES else np.linspace(0, ends[-1], SLICES + 1)
    lines = []
    for row, name in enumerate(names):
        own = np.interp(edges, ends, np.append(0, np.cumsum(spent * (who == name))))
        half = 0.35 * np.append(np.diff(own) / np.diff(edges), 0)
        lines.append(
            Line(
                edges,
                np.full(len(edges), row),
                colour[name],
                "",
                (row - half, row + half),
                True,
                width=0,
            )
        )
    return Panel(
        lines, Axis(study.unit, whole=True), Axis(names=names, limits=(len(names) - 0.4, -0.6))
    )


def _figures(attempts: Sequence[Attempt], scores: Sequence[float], sign: int) -> list[float | None]:
    seconds = sum(attempt.ended - attempt.started for attempt in attempts if attempt.ended)
    ends = [sign * float(f(scores)) if scores else None for f in (np.min, np.median)]
    return [
        len(attempts),
        sum(a.state == "failed" for a in attempts),
        float(seconds),
        *ends,
    ]


def failures(study: Snapshot) -> list[Block]:
    attempts = study.history.attempts
    causes: dict[tuple[str, str], list[Attempt]] = defaultdict(list)
    for attempt in attempts:
        if attempt.state == "failed" or attempt.findings.error:
            causes[attempt.heuristic, re.sub(r"\d[\d.e+-]*", "0", _cause(attempt))].append(attempt)
    states = Counter[str](attempt.state for attempt in attempts)
    words = {"failed": "failed", "lost": "lost their worker", "interrupted": "were interrupted"}
    parts = [f"{states[state]:,} {text}" for state, text in words.items() if states[state]]
    if partly := sum(a.succeeded for own in causes.values() for a in own):
        parts.append(f"{partly:,} went on after failed evaluations")
    if not parts:
        return ["No attempt failed."] if attempts else []
    common = sorted(causes.values(), key=len, reverse=True)[:MAX_CAUSES]
    rows = [[own[0].heuristic, len(own), own[0].number, _cause(own[0])] for own in common]
    table = Table(
        "failures", "The most common causes.", ["heuristic", "attempts", "first", "cause"], rows
    )
    texts: list[Block] = [
        Code(f"Attempt {own[0].number}, with {own[0].params}"[:400], _error(own[0]), index > 0)
        for index, own in enumerate(common)
    ]
    return [
        f"Of {counted(sum(bool(a.spent or not a.succeeded) for a in attempts), 'attempt')}, "
        f"{', '.join(parts)}.",
        *[table] * bool(rows),
        *texts,
    ]


def _error(attempt: Attempt) -> str:
    return str(attempt.error or attempt.findings.error or "no message").strip()


def _cause(attempt: Attempt) -> str:
    """A traceback ends with its cause, and any other message starts with it."""
    lines = _error(attempt).splitlines() or [""]
    return lines[-1 if any(line.startswith('  File "') for line in lines) else 0][:200]


def _colours(study: Snapshot) -> dict[str, str]:
    return colours([*dict.fromkeys(attempt.heuristic for attempt in study.history.attempts)])
