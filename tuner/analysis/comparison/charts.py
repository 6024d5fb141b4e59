"""The figures of a comparison."""

from collections.abc import Sequence

import numpy as np

from simho_metaheuristics.core.arrays import Array
from tuner.analysis.comparison.contests import Comparison, Contest
from tuner.analysis.comparison.curves import Curve, mean_curve, spaced
from tuner.analysis.report.page import (
    GREY,
    INK,
    Axis,
    Chart,
    Label,
    Line,
    Panel,
    Points,
    colours,
    is_wide,
    value_axis,
)
from tuner.core.wording import counted

MAX_PANELS, MAX_DOTS, POINTS = 24, 200, 60


def convergence(comparison: Comparison) -> Chart | None:
    contests = {name: c for name, c in comparison.contests.items() if len(c.grid) > 1}
    panels, runs, colour = [], comparison.runs, colours(comparison.methods)
    for name, contest in [*contests.items()][:MAX_PANELS]:
        calls, axis = _calls(comparison, contest.grid[0], contest.grid[-1])
        lines = []
        for method, curves in contest.curves.items():
            if valued := [curve for curve in curves if len(curve.calls)]:
                own = calls[: np.searchsorted(calls, _end(valued)) + 1]
                values = runs.sign * np.array([curve.at(own) for curve in valued])
                low, high = np.quantile(values, [0.25, 0.75], axis=0)
                lines.append(Line(own, values.mean(0), colour[method], method, (low, high)))
        wide = is_wide(np.concatenate([line.y for line in lines]))
        panels.append(Panel(lines, axis, value_axis(runs.value, wide), name))
    caption = (
        "The best value so far: the mean of the runs, and a band from their first to third "
        "quartile."
    )
    return _grid("convergence", caption, panels, len(contests))


def mean_convergence(comparison: Comparison) -> Chart | None:
    """Only relative deviations can be averaged over instances."""
    contests = [c for c in comparison.shared if len(c.grid) > 1]
    if comparison.runs.value.lower() != "rpd" or len(contests) < 2:
        return None
    calls, axis = _calls(comparison, max(c.grid[0] for c in contests), comparison.last)
    lines = []
    for method, colour in colours(comparison.methods).items():
        mean = np.mean([mean_curve(c.curves[method], calls) for c in contests], axis=0)
        if np.isfinite(mean).all():
            lines.append(Line(calls, comparison.runs.sign * mean, colour, method, width=2.2))
    if not lines:
        return None
    y = value_axis(comparison.runs.value, is_wide(np.concatenate([line.y for line in lines])))
    caption = f"The best value so far, averaged over the runs and {len(contests)} instances."
    return Chart("mean_convergence", caption, [Panel(lines, axis, y)], height=3.1)


def final_values(comparison: Comparison) -> Chart | None:
    contests = {n: c for n, c in comparison.contests.items() if len(c.grid)}
    panels = [_strips(comparison, *pair) for pair in [*contests.items()][:MAX_PANELS]]
    caption = "Final values: a dot for each run, and a bar at their median."
    return _grid(
        "final_values", caption, panels, len(contests), 0.9 + 0.27 * len(comparison.methods)
    )


def targets(comparison: Comparison) -> Chart | None:
    contests = [contest for contest in comparison.shared if len(contest.grid) > 1]
    if not contests:
        return None
    calls, axis = _calls(comparison, comparison.first, comparison.last)
    lines = [
        Line(calls, np.mean([c.reached(method, calls) for c in contests], axis=0), colour, method)
        for method, colour in colours(comparison.methods).items()
    ]
    which = "20 targets per instance, from the typical first value to the best that any run found"
    if comparison.protocol.targets:
        which = f"the {counted(len(comparison.protocol.targets), 'target')} that you gave"
    elif comparison.runs.usual_targets is not None:
        which = "COCO's 51 targets, from 100 down to 1e-8"
    panel = Panel(lines, axis, Axis("targets reached", percent=True))
    return Chart("targets", f"The share reached of {which}, over all runs.", [panel], height=2.9)


def best_by_budget(comparison: Comparison) -> Chart | None:
    rows = comparison.summary["budgets"]
    budgets, counts = [row["budget"] for row in rows], [row["statistically_best"] for row in rows]
    if len(rows) < 2 or len({n for count in counts for n in count.values()}) < 3:
        return None
    lines = [
        Line(budgets, [count[method] for count in counts], colour, method)
        for method, colour in colours(comparison.methods).items()
    ]
    dots = [Points(line.x, line.y, line.colour, size=6, opacity=1) for line in lines]
    x = Axis(comparison.runs.unit, log=budgets[-1] > 9 * budgets[0])
    panel = Panel([*lines, *dots], x, Axis("instances", whole=True))
    caption = "On how many instances each method is statistically best, by budget."
    return Chart("best_by_budget", caption, [panel], height=2.9)


def critical_difference(comparison: Comparison) -> Chart | None:
    """Demšar's diagram."""
    if not (friedman := comparison.friedman):
        return None
    ranked = sorted(zip(friedman.ranks, comparison.methods, strict=True))
    k, reach, colour = (
        len(ranked),
        friedman.critical_difference(comparison.protocol.alpha),
        colours(comparison.methods),
    )
    marks: list[Line | Label] = [Line([1, k], [0, 0], GREY, width=1)]
    for tick in range(1, k + 1, -(-k // 15)):
        marks += [Line([tick] * 2, [0, 0.2], GREY, width=1), Label(tick, 0.6, str(tick), "center")]
    cliques = _cliques([rank for rank, _ in ranked], reach)
    top, half, margin = -0.8 - 0.35 * len(cliques), (k + 1) // 2, 0.03 * (k - 1)
    for place, (rank, method) in enumerate(ranked):
        left = place < half
        y, x = top - (place if left else k - 1 - place), 1 - margin if left else k + margin
        text = f"{method} ({rank:.2f})"
        marks += [
            Line([rank, rank, x], [0, y, y], colour[method], width=1.4),
            Label(x + (-margin if left else margin) / 2, y, text, "right" if left else "left"),
        ]
    for row, (low, high) in enumerate(cliques):
        ends = [low - margin / 3, high + margin / 3]
        marks.append(Line(ends, [-0.45 - 0.35 * row] * 2, INK, width=3.5))
    caption = (
        f"Mean ranks over {len(comparison.shared)} instances; 1 is best. A black bar joins methods "
        f"that are closer than Nemenyi's critical difference, {reach:.2f}."
    )
    panel = Panel(marks, Axis(limits=(1 - 0.4 * (k - 1), k + 0.4 * (k - 1))))
    return Chart("critical_difference", caption, [panel], height=0.27 * (half - top))


def _cliques(ranks: Sequence[float], reach: float) -> list[tuple[float, float]]:
    """The widest spans of ascending ranks within the critical difference."""
    spans: dict[int, int] = {}
    for first, rank in enumerate(ranks):
        last = int(np.searchsorted(ranks, rank + reach, "right")) - 1
        if last > first:
            spans.setdefault(last, first)
    return [(ranks[first], ranks[last]) for last, first in spans.items()]


def _strips(comparison: Comparison, name: str, contest: Contest) -> Panel:
    marks: list[Line | Points] = []
    colour, sign, rng = colours(comparison.methods), comparison.runs.sign, np.random.default_rng(0)
    for row, (method, finals) in enumerate(zip(contest.methods, contest.finals, strict=True)):
        values = sign * finals[np.isfinite(finals)][:MAX_DOTS]
        marks.append(
            Points(values, row + rng.uniform(-0.17, 0.17, len(values)), colour[method], size=6)
        )
        if np.isfinite(median := np.median(finals)):
            marks.append(Line([sign * median] * 2, [row - 0.3, row + 0.3], INK))
    drawn = np.concatenate([mark.x for mark in marks])
    wide = is_wide(drawn) and drawn.min() > 0
    rows = Axis(names=contest.methods, limits=(len(contest.methods) - 0.5, -0.5))
    return Panel(marks, value_axis(comparison.runs.value, wide), rows, name)


def _calls(comparison: Comparison, first: float, last: float) -> tuple[Array, Axis]:
    whole = comparison.runs.unit != "seconds" and first % 1 == last % 1 == 0
    log = first > 0 and last > 150 * first
    return spaced(first, last, POINTS, whole), Axis(comparison.runs.unit, log, whole=whole)


def _end(curves: Sequence[Curve]) -> float:
    return max(curve.calls[-1] for curve in curves)


def _grid(
    name: str, caption: str, panels: list[Panel], total: int, height: float | None = None
) -> Chart | None:
    if total > len(panels):
        caption += f" These are the first {len(panels)} of {total:,} instances."
    columns = len(panels) if len(panels) < 4 else 2 if len(panels) == 4 else 3
    usual = 3.3 if len(panels) < 3 else 2.4
    return Chart(name, caption, panels, columns, height or usual) if panels else None
