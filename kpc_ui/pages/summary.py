"""The album in one sentence and K cards, or one group opened."""

import streamlit as st

from kpc_ui import steer
from kpc_ui.ahead import following
from kpc_ui.cards import cards, cards_of
from kpc_ui.charts import treemap, treemap_of
from kpc_ui.current import current_edits, current_view
from kpc_ui.group_view import group_view
from kpc_ui.headline import line, remarks_of, sentence_of
from kpc_ui.quality import quality
from kpc_ui.scope import trail
from kpc_ui.settings import settings
from kpc_ui.text import counted, provisional_note

view = current_view()
summary, album = view.summary, view.summary.album
with st.container():
    provisional_note(summary)
if settings().group in summary.concepts:
    group_view(view, summary.groups[summary.concepts.index(settings().group)])
    st.stop()

edits = current_edits()
drawn = {"sentence": sentence_of, "remarks": remarks_of, "cards": cards_of}
parts = following(view, drawn | ({"treemap": treemap_of} if trail() else {}))
line("sentence", parts["sentence"])
with st.container(horizontal=True, vertical_alignment="center"):
    line("remarks", parts["remarks"])
    if album.skipped:
        skipped = f"{counted(len(album.skipped), 'file')} skipped"
        st.page_link("pages/album.py", label=skipped, icon=":material/warning:")
    if not trail():
        steer.add_concept(edits, view)
        steer.edit_list(edits, view.steering)
        steer.undo_and_redo(edits)
with st.container():
    if trail():
        treemap(view, parts["treemap"])
cards(view, parts["cards"], bar=not trail())
if not summary.partial:
    quality(view)
