"""The settings in the URL, the selection and the colours, without a browser."""

import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from kpc_core.album import album_from_vectors
from kpc_ui.colours import SCALE, colour, next_places, scale_colour
from kpc_ui.selection import Selection
from kpc_ui.settings import Settings, as_query, from_query


def test_settings_survive_the_url():
    chosen = Settings("/a b/é&#", "accurate", "dogs+cats", 7, 0.0, "paper", "a=b", 2)
    assert from_query(as_query(chosen)) == chosen
    assert as_query(Settings()) == {}


def test_a_url_that_lags_behind_a_control_does_not_undo_it_but_back_does():
    def page():
        import streamlit as st

        from kpc_ui.settings import change, settings, sync_with_url

        sync_with_url("")
        st.button("More", on_click=lambda: change(k=(settings().k or 0) + 1))

    app = AppTest.from_function(page, default_timeout=60).run()
    for _ in range(2):
        app.button[0].click().run()
    app.query_params["k"] = "1"
    assert app.button[0].click().run().session_state.settings.k == 3
    app.query_params["k"] = "2"
    assert app.run().session_state.settings.k == 2


@pytest.mark.parametrize("text", ["", "x", "-1", "nan", "inf", "1e999"])
def test_what_cannot_be_a_setting_is_left_at_its_default(text):
    assert from_query(dict.fromkeys(["k", "q", "depth", "method", "other"], text)) == Settings()


def test_a_selection_finds_its_files_in_a_part_of_the_album_and_in_no_other_album():
    album = album_from_vectors(np.random.default_rng(0).normal(size=(12, 512)))
    chosen = Selection(album, np.array([1, 4, 5, 11]), "")
    part = album.subset([0, 4, 5, 6])
    assert chosen.rows_in(part).tolist() == [1, 2]
    assert Selection(part, np.array([3]), "").rows_in(album).tolist() == [6]
    assert not len(chosen.rows_in(replace(album, folder=Path("/elsewhere"))))


def test_groups_that_persist_keep_their_place_and_no_place_is_shared():
    rng = random.Random(0)
    places = (0,)
    for _ in range(200):
        k = rng.randint(1, 15)
        count = rng.randint(0, min(k, len(places)))
        now, before = rng.sample(range(k), count), rng.sample(range(len(places)), count)
        after = next_places(places, dict(zip(now, before, strict=True)), k)
        assert [after[group] for group in now] == [places[group] for group in before]
        assert len(set(after)) == k
        assert max(after) < 15
        places = after


def test_every_group_has_a_colour_of_its_own():
    assert len({colour(place).lower() for place in range(200)}) == 200
    assert [scale_colour(step, 9).upper() for step in (0, 8)] == [SCALE[0], SCALE[-1]]
