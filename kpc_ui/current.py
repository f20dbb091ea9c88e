"""What a page is about. With nothing to show yet, an accessor ends it with an empty state."""

from typing import NoReturn

import streamlit as st

from kpc_core.album import Album
from kpc_core.explore.edits import Edits
from kpc_core.summary import Study, Summary
from kpc_ui.library import Shelf, Source, shelf_of
from kpc_ui.scope import trail
from kpc_ui.selection import clear_selection
from kpc_ui.settings import change, settings
from kpc_ui.text import empty_state, plain
from kpc_ui.view import View, next_view

QUICK_OPEN = 0.7  # seconds within which a known album opens without a progress bar


def open_album(folder: str, bank: str | None = None) -> None:
    """Show another album, or look at this one afresh."""
    change(folder=folder, method="default", depth=0)
    use_bank(bank or "objects")
    clear_selection()
    st.session_state.pop("views", None)


def use_bank(spec: str) -> None:
    """Group by another bank, or read a saved bank or a file again after it was changed."""
    change(bank=spec, k=None, q=None, group="")
    st.session_state.pop("shelf", None)


def open_shelf() -> Shelf | None:
    """None when no album is chosen. A session's first look at an album checks it for changes."""
    chosen = settings()
    if not chosen.folder:
        return None
    source = Source(chosen.path, chosen.bank, chosen.encoder)
    shelf = st.session_state.get("shelf")
    if not shelf or shelf.source != source:
        shelf = st.session_state.shelf = shelf_of(source)
        shelf.start()
        shelf.wait(QUICK_OPEN)
    return shelf


def ready_study(*, whole: bool = False) -> Study | None:
    """As `current_study`, for pages that also work without an album."""
    study = st.session_state.get("study")
    return trail()[-1].study(study) if study and trail() and not whole else study


def current_study(*, whole: bool = False) -> Study:
    """The study of the part drilled into, or with `whole` that of the entire album."""
    return ready_study(whole=whole) or _explain_absence()


def _explain_absence() -> NoReturn:
    shelf = open_shelf()
    if not shelf:
        advice = "Choose a folder of images, or try the sample album."
        empty_state("No album is open", advice, icon="photo_library", page="album", link="Open one")
    if not shelf.ending:
        advice = "A first summary appears here shortly, and firms up as more images are read."
        empty_state("Reading the album", advice, icon="hourglass_top")
    if shelf.ending.error:
        st.error(plain(shelf.ending.error), icon=":material/error:")
        st.page_link("pages/album.py", label="Open another album", icon=":material/photo_library:")
        st.stop()
    empty_state("Indexing was cancelled", "Resume it to get a summary.", icon="pause_circle")


def current_album(*, whole: bool = False) -> Album:
    return current_study(whole=whole).album


def current_summary(*, whole: bool = False) -> Summary:
    """With the saved edits applied."""
    return current_view(whole=whole).summary


def current_edits() -> Edits:
    study = current_study(whole=True)
    return Edits(study.album, study.bank.name)


def current_view(*, whole: bool = False) -> View:
    depth = 0 if whole else len(trail())
    study, chosen, steering = current_study(whole=whole), settings(), current_edits().steering()
    if depth:
        steering = steering.for_part()
    elif trail():
        chosen = trail()[0].outer
    asked = (chosen.k, chosen.q, chosen.method, steering)

    views = st.session_state.setdefault("views", {})
    subject = (chosen.folder, study.bank.name, trail()[-1] if depth else None)
    last_subject, last = views.get(bool(depth), (None, None))
    if last_subject != subject:
        last = None
    if not last or last.study is not study or last.asked != asked:
        views[bool(depth)] = subject, next_view(last, study, asked)
    return views[bool(depth)][1]
