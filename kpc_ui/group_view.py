"""One group, opened: its facts, its gallery and what can be done with it."""

from typing import Any

import numpy as np
import streamlit as st

from kpc_core.arrays import Ints
from kpc_core.export import groups_csv
from kpc_core.summary import Group, Summary, percent
from kpc_ui import steer
from kpc_ui.cards import group_facts, runner_ups
from kpc_ui.current import current_edits
from kpc_ui.downloads import download
from kpc_ui.gallery import gallery
from kpc_ui.modes import group_modes
from kpc_ui.scope import drill_down, trail
from kpc_ui.settings import change
from kpc_ui.text import heading, plain, sureness
from kpc_ui.view import View

SURE = 0.9  # below this confidence, the caption also names the runner-up group


def group_view(view: View, group: Group) -> None:
    summary = view.summary
    _ways_out(view, group)
    facts = (f"{percent(group.share)} of the images", group_facts(group), runner_ups(group))
    heading(plain(group.name), plain(" · ".join(filter(None, facts))))
    _, modes = st.tabs(["Images", "Modes"], key="group tab", on_change="rerun")
    if modes.open:
        group_modes(summary, group)
        return

    with st.container(horizontal=True):
        st.button(
            "Drill down",
            type="primary",
            icon=":material/zoom_in:",
            help="Summarise this group on its own, by the same attribute or another",
            on_click=drill_down,
            args=(summary.album, group.rows, group.name),
        )
        download("CSV", "group.csv", lambda: groups_csv(summary, group.rows))
        if not trail():
            edits = current_edits()
            steer.group_edits(edits, summary, group)
            steer.undo_and_redo(edits)

    orders = _orders(summary, group.rows)
    order = st.segmented_control(
        "Order",
        list(orders),
        default="Most typical",
        required=True,
        label_visibility="collapsed",
        key="group order",
    )
    gallery(
        summary.album,
        orders[order],
        key="group",
        title=group.name,
        caption=lambda row: confidence_caption(summary, row),
    )


def _ways_out(view: View, group: Group) -> None:
    """Back to the cards, or on to the card before or after this one."""
    groups = view.groups_in_place
    at = groups.index(group)
    with st.container(horizontal=True, vertical_alignment="center"):
        _open_button("All groups", "arrow_back", "")
        st.space("stretch")
        if len(groups) > 1:
            _open_button("Previous group", "chevron_left", groups[at - 1].concept)
            after = groups[(at + 1) % len(groups)]
            _open_button("Next group", "chevron_right", after.concept, icon_position="right")


def _open_button(label: str, icon: str, concept: str, **options: Any) -> None:
    icon = f":material/{icon}:"
    st.button(label, type="tertiary", icon=icon, on_click=lambda: change(group=concept), **options)


def confidence_caption(summary: Summary, row: int) -> str:
    if summary.misfit[row]:
        return "Fits no concept"
    confidence, other = summary.confidence[row], summary.runner_up[row]
    doubt = f" · or {summary.names[other]}" if confidence < SURE and other >= 0 else ""
    return f"{sureness(confidence)} sure{doubt}"


def _orders(summary: Summary, rows: Ints) -> dict[str, Ints]:
    orders = {
        "Most typical": rows,
        "Least sure": rows[np.argsort(summary.confidence[rows], kind="stable")],
        "By file name": np.sort(rows),
    }
    misfits = rows[summary.misfit[rows]][::-1]
    return orders | ({"Fit no concept": misfits} if len(misfits) else {})
