"""Charts as SVG, PNG or PDF, through Matplotlib."""

import io
import math
import warnings
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

from tuner.analysis.report.page import (
    INK,
    Axis,
    Bars,
    Chart,
    Label,
    Line,
    Panel,
    Points,
    Surface,
    shown,
)

WIDTH = 9.6
"""Inches. A page shows an inch as about 100 pixels."""
ABOVE: Any = "outside upper left"
MUTED, RULE = "#566170", "#e4e8ed"
STYLE: dict[Any, Any] = {
    "font.size": 9.5,
    "text.color": INK,
    "text.parse_math": False,  # a user's $ is text
    "text.usetex": False,
    "axes.titlesize": 10,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.labelcolor": MUTED,
    "axes.edgecolor": "#b9c1cb",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.xmargin": 0.02,
    "figure.constrained_layout.hspace": 0.07,
    "figure.constrained_layout.wspace": 0.04,
    "grid.color": RULE,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "simho",
    "pdf.fonttype": 42,
}
METADATA: dict[str, Any] = {
    "svg": dict.fromkeys(("Creator", "Date", "Format", "Type")),
    "pdf": {"CreationDate": None},
}


def draw(chart: Chart, file_format: str) -> bytes:
    with matplotlib.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # a browser has its own fonts
        columns = min(chart.columns, len(chart.panels))
        rows = math.ceil(len(chart.panels) / columns)
        figure = Figure((WIDTH, rows * chart.height + 0.3), layout="constrained")
        columns = max(columns, min(chart.columns, 2))
        legend: dict[str, Any] = {}
        for index, panel in enumerate(chart.panels):
            shared = figure.axes[0] if chart.shared_y and index else None
            axes = figure.add_subplot(rows, columns, index + 1, sharey=shared)
            legend |= _draw_panel(axes, panel, 90 // chart.columns)
            if chart.shared_y and index % columns:
                axes.tick_params(labelleft=False)
                axes.set_ylabel("")
        if legend:
            names = [_short(name, 60) for name in legend]
            across = max(1, min(7, 110 // (max(map(len, names)) + 7)))
            figure.legend(legend.values(), names, loc=ABOVE, ncols=across)
        file = io.BytesIO()
        figure.savefig(file, format=file_format, dpi=200, metadata=METADATA.get(file_format))
        return file.getvalue()


def _draw_panel(axes: Axes, panel: Panel, letters: int) -> dict[str, Any]:
    """Returns the entries of its legend."""
    legend = {}
    for mark in panel.marks:
        artist = _draw_mark(axes, mark)
        if isinstance(mark, Line | Points) and mark.label:
            legend[mark.label] = artist
    axes.set_title(_short(panel.title, letters))
    if panel.to_scale:
        axes.set_aspect("equal")
    if panel.x is None or panel.y is None:
        axes.set_axis_off()
        if panel.x:
            axes.set_xlim(panel.x.limits)
        return legend
    for letter, axis in {"x": panel.x, "y": panel.y}.items():
        _draw_axis(axes, letter, axis, letters)
    if not any(isinstance(mark, Surface) for mark in panel.marks):
        lying = panel.y.names or isinstance(panel.marks[0], Bars)
        axes.grid(axis="x" if lying else "y")
    return legend


def _draw_mark(axes: Axes, mark: Line | Points | Bars | Surface | Label) -> Any:
    match mark:
        case Line(x, y, colour):
            if mark.band:
                step: Any = "post" if mark.steps else None
                axes.fill_between(x, *mark.band, color=colour, alpha=mark.tint, lw=0, step=step)
            style: dict[str, Any] = {
                "drawstyle": "steps-post" if mark.steps else "default",
                "ls": "--" if mark.dashed else "-",
                "marker": "o" if len(x) == 1 else "",
            }
            return axes.plot(x, y, color=colour, lw=mark.width, **style)[0]
        case Points(x, y, colour):
            return axes.plot(x, y, "o", color=colour, ms=mark.size, alpha=mark.opacity, mew=0)[0]
        case Bars(names, shares, colours):
            bars = axes.barh(range(len(names)), shares, 0.62, color=colours)
            axes.bar_label(bars, [f"{share:.0%}" for share in shares], padding=3, color=MUTED)
            axes.set_yticks(range(len(names)), [_short(name, 34) for name in names])
            axes.set(ylim=(len(names) - 0.4, -0.6), xlim=(0, 1.15 * max(*shares, 0.01)))
            axes.tick_params(axis="y", length=0)
        case Surface(x, y, z, label):
            mesh = axes.pcolormesh(x, y, z.T, cmap="viridis_r", shading="nearest", ec="face")
            axes.figure.colorbar(mesh, label=label, format=_numbers(False)).outline.set_visible(
                False
            )
        case Label(x, y, text, align):
            axes.text(x, y, _short(text, 40), ha=align, va="center")
    return None


def _draw_axis(axes: Axes, letter: str, axis: Axis, letters: int) -> None:
    scale = getattr(axes, f"{letter}axis")
    scale.set_label_text(_short(axis.label, max(letters, 36)))
    if axis.names:
        width = 28 if letter == "y" else max(letters // len(axis.names), 10)
        crowded = letter == "x" and sum(map(len, axis.names)) + len(axis.names) > letters
        slant = {"rotation": 35, "ha": "right"} if crowded else {}
        scale.set_ticks(range(len(axis.names)), [_short(n, width) for n in axis.names], **slant)
        axes.set(**{f"{letter}lim": axis.limits or (-0.5, len(axis.names) - 0.5)})
        return
    if letter == "y" and axes.containers:  # bars name their own rows
        return
    if axis.log:
        axes.set(**{f"{letter}scale": "log"})
    if axis.limits:
        axes.set(**{f"{letter}lim": axis.limits})
    low, high = scale.get_view_interval()
    ticks = 4 if letters < 40 else 7
    if axis.log and high > 4 * low:
        few = np.log10(high / low) < (1.5 if letters < 40 else 2.5)
        scale.set_major_locator(LogLocator(subs=(1, 2, 5) if few else (1,), numticks=ticks + 2))
    else:
        scale.set_major_locator(MaxNLocator(ticks, steps=[1, 2, 5, 10], integer=axis.whole))
    scale.set_minor_locator(NullLocator())
    scale.set_major_formatter(_numbers(axis.percent))


def _numbers(percent: bool) -> FuncFormatter:
    def text(value: float, _: object) -> str:
        return f"{100 * value:,.6g}%" if percent else shown(float(value) + 0, digits=9)

    return FuncFormatter(text)


def _short(text: str, letters: int) -> str:
    text = "".join(letter if letter.isprintable() else " " for letter in text)
    return text if len(text) <= letters else text[: letters - 1] + "…"
