"""The sidebar: what to group by, K, q and the method."""

from collections import Counter
from collections.abc import Callable
from typing import Any

import streamlit as st

from kpc_core.bank import builtin_names, saved_names
from kpc_core.summary import METHODS, Study
from kpc_ui.current import current_summary, ready_study, use_bank
from kpc_ui.scope import album_title
from kpc_ui.settings import Q_STEPS, SLIDER_MOST_K, change, settings
from kpc_ui.text import counted, plain

BANK_HELP = (
    "What the groups should differ by. Choose an attribute, or type any kind of thing "
    "(*dogs*, *vehicles*) or the path of a file of words."
)
K_HELP = "How many groups to make. Few give the big picture; more split it into finer ones."
Q_HELP = (
    "How general a concept may be. At 1 any word can be chosen. Lower values set aside the "
    "vaguest words first, such as *thing* or *animal*: at 0.3 only the most specific 30% remain."
)
METHOD_HELP = (
    "**Default** finds truer groups and plainer names. **Paper** is Cohen and Hoshen's "
    "method as published, for comparison."
)


def album_line() -> None:
    study = ready_study(whole=True)
    with st.container(gap=None):
        st.subheader(plain(album_title()), anchor=False, wrap=False)
        if study:
            st.caption(f"{counted(len(study.album))} · {counted(len(study.bank), 'concept')}")


def controls() -> None:
    chosen = settings()
    banks = list(dict.fromkeys([*builtin_names(), *saved_names(), chosen.bank]))
    place = st.container(gap=None, key="group_by")
    place.selectbox(
        "Group by",
        banks,
        banks.index(chosen.bank),
        accept_new_options=True,
        help=BANK_HELP,
        **tied("bank", chosen.bank, use_bank),
    )
    place.page_link("pages/banks.py", label=":small[:primary[Suggestions and your own words]]")
    if study := ready_study():
        _sliders(study)
    st.segmented_control(
        "Method",
        METHODS,
        default=chosen.method,
        required=True,
        format_func=str.capitalize,
        width="stretch",
        help=METHOD_HELP,
        **tied("method", chosen.method, lambda method: change(method=method, q=None)),
    )


def _sliders(study: Study) -> None:
    chosen = settings()
    k = min(chosen.k or study.suggested_k, study.max_k)
    q = current_summary().q if chosen.q is None else chosen.q
    if study.max_k > 1:
        with st.container(gap=None):
            most = min(study.max_k, max(SLIDER_MOST_K, k))
            st.slider("Groups (K)", 1, most, k, help=K_HELP, **tied("k", k, lambda k: change(k=k)))
            _reset("k", f"Use the suggested K, {study.suggested_k}", "Suggested for these images")
    with st.container(gap=None):
        link = tied("q", float(q), lambda q: change(q=round(q, 2)))
        st.slider("Generality (q)", 0.0, 1.0, float(q), step=1 / Q_STEPS, help=Q_HELP, **link)
        _reset("q", "Use the method's own q", "Chosen by the method")


def _reset(name: str, offer: str, when_automatic: str) -> None:
    automatic = getattr(settings(), name) is None
    st.button(
        f":small[{when_automatic}]" if automatic else f":small[:primary[{offer}]]",
        key=f"reset {name}",
        type="tertiary",
        disabled=automatic,
        on_click=change,
        kwargs={name: None},
    )


def tied(name: str, value: object, on_change: Callable[[Any], None]) -> dict[str, Any]:
    """Arguments that make a widget, whose default must be `value`, follow it and report changes.

    When something else has changed the value, a new key makes a new widget. A write to the old
    one's state would reach the browser in one run only, and be lost if that run were cut short.
    """
    serials = st.session_state.setdefault("control serials", Counter())
    serials[name] += st.session_state.get(f"{name} control {serials[name]}", value) != value
    key = f"{name} control {serials[name]}"
    return {"key": key, "on_change": lambda: on_change(st.session_state[key])}
