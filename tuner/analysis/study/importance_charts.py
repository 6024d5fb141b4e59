"""The section of a report on parameters."""

from collections.abc import Sequence

import numpy as np

from simho_metaheuristics.core.arrays import Array
from simho_metaheuristics.core.parameters import Parameter
from tuner.analysis.report.page import (
    BLUE,
    GREY,
    ORANGE,
    PERCENT,
    Axis,
    Bars,
    Block,
    Chart,
    Line,
    Panel,
    Points,
    Surface,
    Table,
    listed,
    shown,
    value_axis,
)
from tuner.analysis.study.importance import MIN_CONFIGURATIONS, Importance, importances
from tuner.analysis.study.snapshot import Snapshot

MAX_BARS, MAX_PANELS, MAX_DOTS, DETAILED = 8, 8, 250, 3
TRUSTED = 0.1
"""Below this R squared on unseen points, a forest has learned mostly noise."""


def parameter_blocks(study: Snapshot) -> list[Block]:
    found = importances(study)
    trusted = [importance for importance in found if importance.model.explained >= TRUSTED]
    blocks: list[Block] = []
    if trusted:
        blocks += [_verdict(trusted[0]), importance_chart(trusted)]
    for importance in trusted[:DETAILED]:
        blocks += [_dependence(importance, study.value_name)]
        blocks += _interactions(importance, study.value_name)
    if noisy := [
        importance.heuristic for importance in found if importance.model.explained < TRUSTED
    ]:
        blocks.append(
            f"No importance is given for {', '.join(noisy)}: the parameters predict less than "
            f"{TRUSTED:.0%} of the variance in unseen results. Chance decides more, or the "
            "attempts are too few."
        )
    if not found:
        blocks.append(
            f"This study cannot tell: that takes at least {MIN_CONFIGURATIONS} results of one "
            "heuristic that differ in their parameters and their scores."
        )
    return [*blocks, _table(trusted)] if trusted else blocks


def importance_chart(found: Sequence[Importance]) -> Chart:
    panels, rows = [], 0
    for importance in found:
        effects = [e for e in importance.effects.items() if len(e[0]) == 1 or e[1] >= 0.01][
            :MAX_BARS
        ]
        bars = Bars(
            [importance.label(axes) for axes, _ in effects],
            [share for _, share in effects],
            [BLUE if len(axes) == 1 else ORANGE for axes, _ in effects],
        )
        title = (
            f"{importance.heuristic}: {len(importance.y):,} results, R² "
            f"{importance.model.explained:.2f}"
        )
        panels.append(Panel([bars], Axis("share of the variance", percent=True), Axis(), title))
        rows = max(rows, len(effects))
    caption = (
        "Importance by fANOVA over the whole search space: single parameters in blue, and what a "
        "pair adds in orange. R² says how well the forest behind it predicts results that it has "
        "not seen. Failures are left out, and the worst tenth of the scores is capped."
    )
    if logged := [importance.heuristic for importance in found if importance.log]:
        caption += f" The scores of {listed(logged)} span decades, so their logarithm is explained."
    return Chart("importance", caption, panels, min(len(panels), 2), 0.7 + 0.24 * rows)


def _verdict(importance: Importance) -> str:
    axes, share = next(iter(importance.effects.items()))
    return (
        f"In {importance.heuristic}, {importance.label(axes)} matters most: it accounts for "
        f"{share:.0%} of the variance that the parameters explain."
    )


def _dependence(importance: Importance, value: str) -> Chart:
    panels: list[Panel] = []
    rng = np.random.default_rng(0)
    for (axis,) in [axes for axes in importance.effects if len(axes) == 1][:MAX_PANELS]:
        parameter, mean = importance.parameters[importance.names[axis]], importance.dependence(axis)
        active = np.flatnonzero(~np.isnan(importance.x[:, axis]))[:MAX_DOTS]
        x, centres = _values(parameter, importance.x[active, axis]), _centres(importance, axis)
        if not parameter.numeric:
            x = x + rng.uniform(-0.15, 0.15, len(x))
        dots = Points(x, importance.y[active], GREY, size=3.5, opacity=0.5)
        curve = (
            Line(centres, mean, width=2.2)
            if parameter.numeric
            else Points(centres, mean, size=9, opacity=1)
        )
        y = value_axis(value, importance.log)
        panels.append(
            Panel([dots, curve], _axis(importance, axis), y, "" if panels else importance.heuristic)
        )
    when = f" after {importance.length:,} evaluations" if importance.length else ""
    caption = (
        f"Partial dependence of {importance.heuristic}{when}: the prediction as one parameter "
        "varies, averaged over all others. Grey dots are results; where there are few, it is a "
        "guess."
    )
    columns = 3 if len(panels) in (3, 5, 6) else 4 if len(panels) > 2 else 2
    return Chart(f"dependence_{importance.heuristic}", caption, panels, columns, 2.1, shared_y=True)


def _interactions(importance: Importance, value: str) -> list[Block]:
    pairs = [axes for axes, share in importance.effects.items() if len(axes) == 2 and share >= 0.02]
    label = value_axis(value, False).label
    panels = [
        Panel(
            [
                Surface(
                    _centres(importance, a),
                    _centres(importance, b),
                    importance.dependence(a, b),
                    label,
                )
            ],
            _axis(importance, a),
            _axis(importance, b),
        )
        for a, b in pairs[:2]
    ]
    caption = f"Partial dependence of {importance.heuristic} on the pairs that interact most."
    return (
        [Chart(f"interactions_{importance.heuristic}", caption, panels, 2, 2.8)] if panels else []
    )


def _table(found: Sequence[Importance]) -> Table:
    rows = [
        [importance.heuristic, importance.label(axes), share]
        for importance in found
        for axes, share in importance.effects.items()
        if share >= 0.01
    ]
    header = ["heuristic", "parameters", "share"]
    return Table("importance", "Each effect of at least 1%.", header, rows, {"share": PERCENT})


def _centres(importance: Importance, axis: int) -> Array:
    bins, parameter = importance.bins[axis], importance.parameters[importance.names[axis]]
    if parameter.type == "int" and not parameter.dependent and parameter.count != bins:
        low, high = parameter.bounds({})  # unrounded, so that no two bins share a place
        parameter = Parameter("float", low - 0.5, high + 0.5, parameter.log)
    return _values(parameter, (np.arange(bins) + 0.5) / bins)


def _values(parameter: Parameter, units: Array) -> Array:
    if not parameter.numeric:
        return np.floor(units * parameter.count)
    return (
        units
        if parameter.dependent
        else np.array([parameter.from_unit(u, {}) for u in units], float)
    )


def _axis(importance: Importance, axis: int) -> Axis:
    name = importance.names[axis]
    parameter = importance.parameters[name]
    if parameter.dependent:
        return Axis(f"{name}, within its range", percent=True)
    names = [shown(choice) if choice is not None else "null" for choice in parameter.choices]
    return Axis(name, parameter.log, whole=parameter.type == "int", names=names)
