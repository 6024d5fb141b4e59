"""The section of a report on parameters."""

from collections.abc import Sequence

import numpy as np

from simho_metaheuristics.core.parameters import Parameter
from tuner.analysis.report.page import (
    BLUE,
    GREY,
    ORANGE,
    PERCENT,
    Array,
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
from tuner.analysis.study.importance import MIN_CONFIGURATIONS, Influence, influences
from tuner.analysis.study.snapshot import Snapshot

MAX_BARS, MAX_PANELS, MAX_DOTS, DETAILED = 8, 8, 250, 3
TRUSTED = 0.1
"""Below this R squared on unseen points, a forest has learned mostly noise."""


def parameter_blocks(study: Snapshot) -> list[Block]:
    found = influences(study)
    trusted = [influence for influence in found if influence.model.explained >= TRUSTED]
    blocks: list[Block] = []
    if trusted:
        blocks += [_verdict(trusted[0]), importance_chart(trusted)]
    for influence in trusted[:DETAILED]:
        blocks += [_dependence(influence, study.value_name)]
        blocks += _interactions(influence, study.value_name)
    if noisy := [influence.heuristic for influence in found if influence.model.explained < TRUSTED]:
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


def importance_chart(found: Sequence[Influence]) -> Chart:
    panels, rows = [], 0
    for influence in found:
        effects = [e for e in influence.effects.items() if len(e[0]) == 1 or e[1] >= 0.01][
            :MAX_BARS
        ]
        bars = Bars(
            [influence.label(axes) for axes, _ in effects],
            [share for _, share in effects],
            [BLUE if len(axes) == 1 else ORANGE for axes, _ in effects],
        )
        title = (
            f"{influence.heuristic}: {len(influence.y):,} results, R² "
            f"{influence.model.explained:.2f}"
        )
        panels.append(Panel([bars], Axis("share of the variance", percent=True), Axis(), title))
        rows = max(rows, len(effects))
    caption = (
        "Importance by fANOVA over the whole search space: single parameters in blue, and what a "
        "pair adds in orange. R² says how well the forest behind it predicts results that it has "
        "not seen. Failures are left out, and the worst tenth of the scores is capped."
    )
    if logged := [influence.heuristic for influence in found if influence.log]:
        caption += f" The scores of {listed(logged)} span decades, so their logarithm is explained."
    return Chart("importance", caption, panels, min(len(panels), 2), 0.7 + 0.24 * rows)


def _verdict(influence: Influence) -> str:
    axes, share = next(iter(influence.effects.items()))
    return (
        f"In {influence.heuristic}, {influence.label(axes)} matters most: it accounts for "
        f"{share:.0%} of the variance that the parameters explain."
    )


def _dependence(influence: Influence, value: str) -> Chart:
    panels: list[Panel] = []
    rng = np.random.default_rng(0)
    for (axis,) in [axes for axes in influence.effects if len(axes) == 1][:MAX_PANELS]:
        parameter, mean = influence.parameters[influence.names[axis]], influence.dependence(axis)
        active = np.flatnonzero(~np.isnan(influence.x[:, axis]))[:MAX_DOTS]
        x, centres = _values(parameter, influence.x[active, axis]), _centres(influence, axis)
        if not parameter.numeric:
            x = x + rng.uniform(-0.15, 0.15, len(x))
        dots = Points(x, influence.y[active], GREY, size=3.5, opacity=0.5)
        curve = (
            Line(centres, mean, width=2.2)
            if parameter.numeric
            else Points(centres, mean, size=9, opacity=1)
        )
        y = value_axis(value, influence.log)
        panels.append(
            Panel([dots, curve], _axis(influence, axis), y, "" if panels else influence.heuristic)
        )
    when = f" after {influence.length:,} evaluations" if influence.length else ""
    caption = (
        f"Partial dependence of {influence.heuristic}{when}: the prediction as one parameter "
        "varies, averaged over all others. Grey dots are results; where there are few, it is a "
        "guess."
    )
    columns = 3 if len(panels) in (3, 5, 6) else 4 if len(panels) > 2 else 2
    return Chart(f"dependence_{influence.heuristic}", caption, panels, columns, 2.1, shared_y=True)


def _interactions(influence: Influence, value: str) -> list[Block]:
    pairs = [axes for axes, share in influence.effects.items() if len(axes) == 2 and share >= 0.02]
    label = value_axis(value, False).label
    panels = [
        Panel(
            [
                Surface(
                    _centres(influence, a),
                    _centres(influence, b),
                    influence.dependence(a, b),
                    label,
                )
            ],
            _axis(influence, a),
            _axis(influence, b),
        )
        for a, b in pairs[:2]
    ]
    caption = f"Partial dependence of {influence.heuristic} on the pairs that interact most."
    return [Chart(f"interactions_{influence.heuristic}", caption, panels, 2, 2.8)] if panels else []


def _table(found: Sequence[Influence]) -> Table:
    rows = [
        [influence.heuristic, influence.label(axes), share]
        for influence in found
        for axes, share in influence.effects.items()
        if share >= 0.01
    ]
    header = ["heuristic", "parameters", "share"]
    return Table("importance", "Each effect of at least 1%.", header, rows, {"share": PERCENT})


def _centres(influence: Influence, axis: int) -> Array:
    bins, parameter = influence.bins[axis], influence.parameters[influence.names[axis]]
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


def _axis(influence: Influence, axis: int) -> Axis:
    name = influence.names[axis]
    parameter = influence.parameters[name]
    if parameter.dependent:
        return Axis(f"{name}, within its range", percent=True)
    names = [shown(choice) if choice is not None else "null" for choice in parameter.choices]
    return Axis(name, parameter.log, whole=parameter.type == "int", names=names)
