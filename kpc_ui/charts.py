"""The small charts: curves over K and q, and the treemap of a drill-down."""

import html
from typing import Any

import streamlit as st

from kpc_core.summary import Curve, percent
from kpc_ui.ahead import Part
from kpc_ui.colours import NEUTRAL, PALETTE
from kpc_ui.component import mount
from kpc_ui.settings import change
from kpc_ui.view import View

LINE, ACCENT = PALETTE[:2]
AXES = {"k": "Groups (K)", "q": "Generality (q)"}


def curve_chart(
    curve: Curve, *, setting: str, now: float, figure: str, form: str, peak: str = "peak"
) -> None:
    """`figure` against the setting "k" or "q", with the peak and `now` marked. A click sets it.

    `form` is the d3 format of the figure's values.
    """
    line = {
        "x": curve.x,
        "y": curve.y,
        "mode": "lines+markers",
        "line": {"color": LINE},
        "marker": {
            "color": [ACCENT if x == curve.peak else LINE for x in curve.x],
            "size": [13 if x == curve.peak else 6 for x in curve.x],
            "opacity": 1,
            "line": {"width": 0},
        },
        "hovertemplate": f"{figure}: %{{y:{form}}}<extra></extra>",
    }
    axis = {"fixedrange": True, "zeroline": False}
    above = {"showarrow": False, "y": 1, "yref": "paper", "yanchor": "bottom"}
    layout = {
        "xaxis": axis | {"title": {"text": AXES[setting], "standoff": 8}, "showgrid": False},
        "yaxis": axis
        | {"title": {"text": figure, "standoff": 12}, "tickformat": form, "nticks": 5}
        | {"autorangeoptions": {"include": 0.9 * max(curve.y)}},  # so that flat looks flat
        "margin": {"l": 64, "r": 32, "t": 42, "b": 44},
        "hovermode": "x",
        "hoverdistance": -1,
        "shapes": [
            {"type": "line", "x0": now, "x1": now, "y0": 0, "y1": 1, "yref": "paper"}
            | {"line": {"color": NEUTRAL, "dash": "dot", "width": 1.5}}
        ],
        "annotations": [
            above | {"text": f"now: {now:g}", "x": now},
            above | {"text": f"<b>{peak}: {curve.peak:g}</b>", "x": curve.peak, "yshift": 18},
        ],
    }
    label = f"{figure} against {setting}; now {now:g}, {peak} {curve.peak:g}"

    def pick(at: int) -> None:
        change(**{setting: curve.x[at]})
        st.rerun()  # the whole page, from inside a fragment too

    data = _figure(label, line, layout, 250)
    mount("chart", f"{figure} curve", data, lambda action: pick(action["point"]))


def treemap_of(view: View) -> Part:
    groups = view.summary.groups
    tiles = {
        "type": "treemap",
        "ids": [f"group {group.number}" for group in groups],
        "labels": [html.escape(group.name, quote=False) for group in groups],  # Plotly reads tags
        "parents": [""] * len(groups),
        "values": [len(group.rows) for group in groups],
        "text": [html.escape(percent(group.share)) for group in groups],
        "marker": {"colors": view.colours, "cornerradius": 6, "pad": dict.fromkeys("tlrb", 0)},
        "root": {"color": "transparent"},
        "pathbar": {"visible": False},
        "textfont": {"size": 15, "color": "#101413"},
        "hovertemplate": "%{label}: %{value:,} images<extra></extra>",
    }
    return _figure("The groups by size", tiles, {"margin": dict.fromkeys("tlrb", 0)}, 170)


def treemap(view: View, part: Part) -> None:
    """The groups by area. A click opens one."""
    concepts = view.summary.concepts
    mount("chart", "treemap", part, lambda action: change(group=concepts[action["point"]]))


def _figure(label: str, trace: dict[str, Any], layout: dict[str, Any], height: int) -> Part:
    return {"figure": {"data": [trace], "layout": layout}, "label": label, "height": height}
