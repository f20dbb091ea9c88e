"""The album as a map."""

import numpy as np
import streamlit as st

from kpc_ui.current import current_album, current_view
from kpc_ui.fields import fields
from kpc_ui.gallery import gallery
from kpc_ui.map_colours import confidence_field, match_field
from kpc_ui.map_layout import layout_of, rerun_when_ready
from kpc_ui.photo_map import photo_map
from kpc_ui.remember import remember
from kpc_ui.scope import trail
from kpc_ui.selection import selected_rows
from kpc_ui.text import guard, heading, plain

MOST_VALUES = 40

view, whole = current_view(), current_album(whole=True)
summary, album = view.summary, view.summary.album
layout = layout_of(whole)
pending, drawn = layout.pending, layout.map
positions = drawn.positions[trail()[-1].part.rows_in(whole)] if trail() else drawn.positions
mapped = int((~np.isnan(positions[:, 0])).sum())
known = fields(album)

with st.container(horizontal=True, vertical_alignment="bottom"):
    heading("Map", "Alike images lie close together. Scroll to zoom, and click a dot to open it.")
    words = st.container(width="content")
    choices = list(dict.fromkeys(["Group", "Confidence", "Search", *known]))
    by = st.selectbox("Colour by", choices, key="colour_by", persist_state="session", width=190)

field = None
if by == "Confidence":
    field = confidence_field(summary)
elif by == "Search":
    text = words.text_input("Words", key="map_words", placeholder="a red car", width=220)
    with guard():
        if text.strip():
            field = remember(by, (album.fingerprint, text), lambda: match_field(album, text))
elif by != "Group":
    field = known[by].complete(MOST_VALUES)

if mapped:
    photo_map(view, positions, field)

note = "Drawn by UMAP." if drawn.method == "umap" else "Drawn by PCA, a rough layout."
if pending:
    note += " A finer one by UMAP is on its way; the first ever takes a few minutes."
if mapped < len(album):
    note += f" It shows a random sample: {mapped:,} of {len(album):,} images."
st.caption(f"{note} {plain(layout.problem)}")

if len(rows := selected_rows(album)):
    gallery(album, rows, key="on_map", caption=lambda row: summary.names[summary.labels[row]])
if pending:
    rerun_when_ready(layout)
