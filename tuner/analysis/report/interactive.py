"""Charts as Plotly figures, which is what optuna-dashboard shows."""

import math
from html import escape
from typing import Any

import numpy as np
from plotly import graph_objects as go
from plotly.colors import hex_to_rgb
from plotly.subplots import make_subplots

from tuner.analysis.report.page import Axis, Bars, Chart, Line, Points, Surface


def plotly_figure(chart: Chart, title: str) -> go.Figure:
    columns = min(chart.columns, len(chart.panels), 3)
    titles = [_text(panel.title) for panel in chart.panels]
    figure = make_subplots(math.ceil(len(titles) / columns), columns, subplot_titles=titles)
    named: set[str] = set()
    for index, panel in enumerate(chart.panels):
        place = {"row": index // columns + 1, "col": index % columns + 1}
        for trace in (trace for mark in panel.marks for trace in _traces(mark)):
            trace.showlegend = bool(trace.name) and trace.name not in named
            named.add(trace.name)
            figure.add_trace(trace, **place)
        figure.update_xaxes(_axis(panel.x), **place)
        figure.update_yaxes(_axis(panel.y), **place)
        if panel.to_scale:
            figure.update_yaxes(scaleanchor=f"x{index + 1}", **place)
    return figure.update_layout(title=title, template="none")


def _traces(mark: object) -> list[Any]:
    match mark:
        case Line(x, y, colour, label, band):
            shape = "hv" if mark.steps else "linear"
            line = {
                "color": colour,
                "width": mark.width,
                "shape": shape,
                "dash": "dash" if mark.dashed else None,
            }
            middle = _scatter(x, y, mode="lines", line=line, name=_text(label))
            edge = {"mode": "lines", "line": {"width": 0, "shape": shape}, "hoverinfo": "skip"}
            tint = "rgba({}, {}, {}, {})".format(*hex_to_rgb(colour), mark.tint)
            if not band:
                return [middle]
            low = _scatter(x, band[0], **edge)
            return [low, _scatter(x, band[1], fill="tonexty", fillcolor=tint, **edge), middle]
        case Points(x, y, colour, label):
            marker = {"color": colour, "size": 1.3 * mark.size, "opacity": mark.opacity}
            return [_scatter(x, y, mode="markers", marker=marker, name=_text(label))]
        case Bars(names, shares, colours):
            rows = {"y": [_text(name) for name in names][::-1], "x": list(shares)[::-1]}
            return [go.Bar(**rows, marker_color=list(colours)[::-1], orientation="h")]
        case Surface(x, y, z):
            return [go.Heatmap(x=_list(x), y=_list(y), z=_list(z.T), colorscale="viridis_r")]
    return []


def _scatter(x: Any, y: Any, **style: Any) -> go.Scatter:
    return go.Scatter(x=_list(x), y=_list(y), **style)


def _list(values: Any) -> Any:
    """Plotly would write an array in a binary form that older pages cannot read."""
    return np.asarray(values, float).tolist()


def _axis(axis: Axis | None) -> dict[str, Any]:
    if axis is None:
        return {"visible": False}
    layout: dict[str, Any] = {"title": _text(axis.label), "automargin": True, "zeroline": False}
    if axis.names:
        layout |= {"tickvals": [*range(len(axis.names))], "ticktext": [*map(_text, axis.names)]}
    if axis.limits:
        layout["range"] = _list(np.log10(axis.limits) if axis.log else axis.limits)
    return layout | {"type": "log" if axis.log else "-", "tickformat": "~%" if axis.percent else ""}


def _text(text: str) -> str:
    """Plotly reads some HTML in its labels."""
    return escape(text, quote=False)
