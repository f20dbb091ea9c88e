"""Controls that correct a summary. Each one is a step in the saved edits."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from kpc_core.encoder import phrase_vectors
from kpc_core.explore.edits import LONGEST_NAME, Edits
from kpc_core.explore.history import History
from kpc_core.summary import Group, Steering, Summary
from kpc_ui.settings import change
from kpc_ui.text import counted, guard_action, plain
from kpc_ui.view import View


def _button(label: str, icon: str, action: Callable[[], None], **options: Any) -> None:
    st.button(label, icon=f":material/{icon}:", on_click=guard_action()(action), **options)


def ask(
    label: str,
    icon: str,
    question: str,
    submit: str,
    action: Callable[[str], None],
    *,
    key: str = "",
) -> None:
    """A popover with one line of text."""
    key = f"ask {label} {key}"

    @guard_action()
    def answer() -> None:
        action(st.session_state[f"{key} text"])
        st.session_state[key] = False

    popover = st.popover(label, icon=f":material/{icon}:", key=key, on_change="rerun")
    with popover, st.form(f"{key} form", clear_on_submit=True, border=False, width=300):
        st.text_input(question, key=f"{key} text", max_chars=LONGEST_NAME)
        st.form_submit_button(submit, type="primary", on_click=answer)


def group_menu(
    label: str, icon: str, names: Mapping[Any, str], action: Callable[[Any], None], *, key: str = ""
) -> None:
    """A menu of `names`, if there are any. `action` gets the key of the one that is chosen."""
    key = key or label
    if names:
        st.menu_button(
            label,
            list(names),
            format_func=lambda chosen: plain(names[chosen]),
            icon=f":material/{icon}:",
            key=key,
            on_click=guard_action()(lambda: action(st.session_state[key])),
        )


def add_concept(edits: Edits, view: View) -> None:
    study = view.study

    def pin(concept: str) -> None:
        # A phrase that the model cannot read is refused now, not saved to fail on every visit.
        phrase_vectors([study.bank.prompt.replace("{}", concept)], study.album.model)
        edits.pin(concept)
        known = {word.casefold() for word in (*view.summary.names, *view.summary.concepts)}
        if concept.strip().casefold() not in known:
            change(k=view.k + 1)  # or it would take the place of a group that is there

    ask("Add a concept", "add", "A word or phrase that must have a group", "Add", pin)


def undo_and_redo(edits: History, *, key: str = "") -> None:
    now = edits.read()
    if not (now.done or now.undone):
        return
    for label, step, turn in (
        ("Undo", now.next_undo, edits.undo),
        ("Redo", now.next_redo, edits.redo),
    ):
        st.button(
            label,
            icon=f":material/{label.lower()}:",
            key=f"{label} {key}",
            help=plain(step.label) if step else None,
            disabled=not step,
            on_click=guard_action()(turn),
            args=(step,),
        )


def edit_list(edits: Edits, steering: Steering) -> None:
    """What has been edited, with a way to take back each edit alone."""
    lines: list[tuple[str, Callable[..., None], tuple[str, ...]]] = [
        *((f"Pinned: {c}", edits.unpin, (c,)) for c in steering.pinned),
        *((f"Banned: {c}", edits.unban, (c,)) for c in steering.banned),
        *((f"Renamed: {c} to {name}", edits.rename, (c, "")) for c, name in steering.names),
        *((f"Merged: {c} into {into}", edits.unmerge, (c,)) for c, into in steering.merges),
    ]
    if not (lines or steering.moves):
        return
    with st.popover("Edits", icon=":material/history:"):
        for text, take_back, args in lines:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.markdown(plain(text), width="stretch")
                on_click = guard_action()(take_back)
                st.button(
                    "Take back", key=f"edit {text}", size="small", on_click=on_click, args=args
                )
        if steering.moves:
            st.markdown(f"Moved: {counted(len(steering.moves))}")
        _button("Remove all edits", "delete", edits.clear)


def group_edits(edits: Edits, summary: Summary, group: Group) -> None:
    """Rename, merge, pin or ban one group."""
    concept = group.concept
    question = "New name (empty for the automatic one)"
    ask("Rename", "edit", question, "Save", lambda name: edits.rename(concept, name))

    others = {other.concept: other.name for other in summary.groups if other is not group}

    def merge(into: str) -> None:
        edits.merge(concept, into)
        change(group=into)

    group_menu("Merge into", "merge", others, merge)
    if concept in edits.steering().pinned:
        _button("Unpin", "keep_off", lambda: edits.unpin(concept))
    else:
        _button("Pin", "keep", lambda: edits.pin(concept), help="Keep this group whatever K is")

    def ban() -> None:
        edits.ban(group.name, concept)
        change(group="")

    _button("Ban", "block", ban, help="Never use this concept; its images go to other groups")
