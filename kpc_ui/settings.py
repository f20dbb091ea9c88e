"""The choices that every page shares. They live in the URL, so a reload or a link keeps them."""

import math
import os
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import streamlit as st

from kpc_core import album as albums
from kpc_core.encoder import Model
from kpc_core.errors import KpcError
from kpc_core.summary import METHODS

SLIDER_MOST_K = 50  # a link may ask for more
Q_STEPS = 20


@dataclass(frozen=True)
class Settings:
    folder: str = ""
    model: str = "fast"
    bank: str = "objects"
    k: int | None = None  # None: the suggested K
    q: float | None = None  # None: the method's own choice
    method: str = "default"
    group: str = ""  # the concept whose gallery is open
    depth: int = 0  # steps of a drill-down, so that the browser's Back button undoes one

    @property
    def path(self) -> Path:
        return albums.clean_path(self.folder)

    @property
    def encoder(self) -> Model:
        return Model(self.model)


def existing_album(text: str) -> Path:
    """The folder, or the file of vectors, that pasted text names."""
    path = albums.clean_path(text)
    if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises on a name that is too long)
        raise KpcError(f"There is no folder {albums.display_path(path)}; check the path.")
    return path


def settings() -> Settings:
    return st.session_state.settings


def change(**choices: Any) -> None:
    """Change some settings: in a callback, or before `st.rerun` or `st.switch_page`."""
    st.session_state.settings = replace(settings(), **choices)


def as_query(chosen: Settings) -> dict[str, str]:
    defaults = asdict(Settings())
    changed = {name: value for name, value in asdict(chosen).items() if value != defaults[name]}
    return {name: albums.display_path(str(value)) for name, value in changed.items()}


def from_query(query: dict[str, str]) -> Settings:
    """Anything that cannot be a setting is left at its default."""
    words = {name: query[name] for name in ("folder", "model", "bank", "group") if query.get(name)}
    k, q, depth = (_number(query.get(name, "")) for name in ("k", "q", "depth"))
    return Settings(
        **words,
        k=int(k) if 1 <= k < math.inf else None,
        depth=int(depth) if 0 <= depth < math.inf else 0,
        q=q if 0 <= q <= 1 else None,
        method=query["method"] if query.get("method") in METHODS else "default",
    )


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan


def sync_with_url(first_folder: str) -> None:
    """Follow the URL when the browser changed it (a visit, Back), and otherwise update it."""
    query = st.query_params.to_dict()
    if "settings" not in st.session_state:
        st.session_state.settings = from_query({"folder": first_folder} | query)
    # A change of page empties it. When a control has just changed a setting, it only lags behind.
    elif query and query != st.session_state.query == as_query(settings()):
        st.session_state.settings = from_query(query)
    st.session_state.query = as_query(settings())
    if query != st.session_state.query:
        st.query_params.from_dict(st.session_state.query)
