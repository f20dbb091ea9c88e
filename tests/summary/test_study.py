import dataclasses
import gc
import weakref
from dataclasses import replace

import numpy as np
import pytest

from kpc_core import KpcError
from kpc_core.evaluate import accuracy
from kpc_core.summary import METHODS, Steering, study, track
from tests.planted import planted, study_of

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
SIZES = [50, 40, 30, 20]


@pytest.fixture(scope="module")
def four():
    return study_of(*planted(SIZES)[:2])


def check_whole(summary):
    rows = np.concatenate([group.rows for group in summary.groups])
    assert sorted(rows) == list(range(len(summary.album)))
    assert len(set(summary.names)) == len(set(summary.concepts)) == summary.k
    for group in summary.groups:
        assert set(summary.labels[group.rows]) == {group.number}
        assert group.name not in group.runner_ups
    assert ((summary.confidence >= 0) & (summary.confidence <= 1)).all()
    assert np.isfinite([*summary.scores, summary.explained, summary.entropy]).all()
    assert (summary.runner_up != summary.labels).all()


@pytest.mark.parametrize("method", METHODS)
def test_groups_come_largest_first_with_their_most_typical_images_first(four, method):
    summary = four.summarize(4, 1.0, method)
    check_whole(summary)
    assert summary.names == ("w0", "w1", "w2", "w3")
    assert [len(group.rows) for group in summary.groups] == SIZES
    assert all((np.diff(summary.scores[group.rows]) <= 0).all() for group in summary.groups)
    assert summary.sentence.endswith("4 groups, led by w0 (36%), w1 (29%) and w2 (21%).")


def test_a_summary_is_frozen(four):
    summary = four.summarize(4)
    with pytest.raises(dataclasses.FrozenInstanceError):
        summary.q = 0.5
    with pytest.raises(ValueError, match="read-only"):
        summary.labels[0] = 1


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("sizes", "words", "k", "q", "got", "note"),
    [
        ([1], 30, 5, None, 1, "number of images"),
        ([2, 1], 30, 5, None, 3, "number of images"),
        ([9, 9], 1, 5, None, 1, "number of concepts"),
        ([9, 9, 9], 2, 3, None, 2, "number of concepts"),
        ([9, 9], 30, 2, 0.0, 2, "too few concepts"),
    ],
)
def test_what_cannot_be_had_gives_the_nearest_thing(method, sizes, words, k, q, got, note):
    tiny = study_of(*planted(sizes, words)[:2])
    summary = tiny.summarize(k, q, method)
    check_whole(summary)
    assert summary.k == got
    assert note in " ".join(summary.notes)
    check_whole(tiny.summarize(method=method))
    assert len(tiny.explained_curve().x) >= 1


@pytest.mark.parametrize("method", METHODS)
def test_copies_of_one_image_still_fill_every_group(method):
    images, concepts, _ = planted([1])
    copies = study_of(images.repeat(40, 0), concepts)
    check_whole(summary := copies.summarize(3, method=method))
    assert (summary.k, summary.misfit.any(), copies.suggested_k) == (3, False, 1)


@pytest.mark.parametrize(
    "choice", [{"k": 0}, {"k": 2.5}, {"q": 1.5}, {"q": np.nan}, {"method": "x"}, {"adapter": "x"}]
)
def test_a_bad_choice_is_named(four, choice):
    with pytest.raises(KpcError, match=str(*choice.values())):
        four.summarize(**choice)


def test_images_outside_the_sample_are_placed_as_well(monkeypatch):
    monkeypatch.setattr(study, "SAMPLE", 60)
    images, concepts, truth = planted([300, 200, 100])
    summary = study_of(images, concepts).summarize(3)
    check_whole(summary)
    assert accuracy(truth, summary.labels) == 1


def test_a_stray_image_is_a_misfit():
    summary = study_of(*planted([60, 60, 60, 1])[:2]).summarize(3)
    assert np.flatnonzero(summary.misfit).tolist() == [180]


def test_the_curves_agree_with_the_summaries(four):
    curve = four.entropy_curve(4)
    assert curve.y[curve.x.index(1.0)] == pytest.approx(four.summarize(4).entropy)
    assert curve.y[0] != pytest.approx(curve.y[-1], abs=0.01)
    assert four.summarize(4, method="paper").q == four.entropy_curve(4, "paper").peak
    curve = four.explained_curve()
    assert curve.y[curve.x.index(4)] == pytest.approx(four.summarize(4).explained, abs=0.01)
    assert curve.peak == four.summarize().k == 4


def test_a_poor_pin_widens_the_proven_gap(four):
    assert four.gap(four.summarize(4)) < 0.01
    assert four.gap(four.summarize(4, steering=Steering(pinned=("w99",)))) > 0.1


def test_any_groups_can_be_named(four):
    assert four.names_for(np.repeat([1, -1, 0, -1], SIZES)) == ["w2", "w0"]


def test_a_step_in_k_is_told_as_a_split_or_a_merge(four):
    before, after = four.summarize(4), four.summarize(5)
    assert sorted(track(before, after).kept.values()) == [0, 1, 2, 3]
    ((_, born),) = track(before, after).splits
    ((gone, _),) = track(after, before).merges
    assert born == gone
    assert after.names[born] in track(before, after).sentences[0]


def test_no_group_is_said_to_split_from_itself_or_merge_into_itself(four):
    before, after = four.summarize(4), four.summarize(5)
    ((parent, born),) = track(before, after).splits
    names = ["whole" if number == parent else f"old {number}" for number in range(4)]
    before = replace(before, groups=tuple(replace(g, name=names[g.number]) for g in before.groups))
    names = ["whole" if number == born else "rest" for number in range(5)]
    after = replace(after, groups=tuple(replace(g, name=names[g.number]) for g in after.groups))
    assert track(before, after).sentences == ("“rest” split from “whole”.",)
    assert track(after, before).sentences == ("“rest” merged into “whole”.",)


@pytest.mark.parametrize("method", METHODS)
def test_edits(four, method):
    def edited(k=4, **edits):
        check_whole(summary := four.summarize(k, 1.0, method, Steering(**edits)))
        return summary

    assert (edited(pinned=("w1",)).labels == edited().labels).all()
    assert {"w98", "w99"} == set(edited(1, pinned=("w98", "w99")).names)
    banned = edited(banned=("W0",))
    assert "w0" not in {*banned.concepts, *banned.names, *banned.groups[0].runner_ups}
    assert edited(names=(("w1", "w0"),)).names[1] == "w0"
    assert [len(g.rows) for g in edited(merges=(("w3", "w1"),)).groups] == [60, 50, 30]
    moved = edited(2, moves=((four.album.digests[0], "w3"),))
    assert moved.concepts[moved.labels[0]] == "w3"


def test_banning_every_concept_is_explained():
    with pytest.raises(KpcError, match="Every concept"):
        study_of(*planted([5], 1)[:2]).summarize(steering=Steering(banned=("w0",)))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("k", "edits"),
    [
        (3, {}),
        (2, {"banned": ("person",)}),
        (4, {"pinned": ("boat",)}),
        (4, {"names": (("boat", "dog"),)}),
        (3, {"merges": (("cat", "boat"),)}),
        (1, {"pinned": ("boat",), "banned": ("person", "dog", "cat")}),
    ],
)
def test_a_short_bank_keeps_its_groups_distinct_and_its_bans(method, k, edits):
    images, concepts, _ = planted([30, 30, 30], 3)
    images[30:60] = images[:30][::-1]  # two groups of people, and one word for them
    short = study_of(images, concepts, ["person", "dog", "cat"])
    check_whole(summary := short.summarize(k, 1.0, method, Steering(**edits)))
    assert summary.k == k - len(edits.get("merges", ()))
    assert not {*summary.names, *summary.concepts} & set(edits.get("banned", ()))
    if edits.keys() & {"pinned", "merges"}:
        assert summary.names[summary.concepts.index("boat")] == "boat"


def test_a_dropped_study_frees_its_vectors_without_a_collection():
    dropped = study_of(*planted(SIZES)[:2])
    dropped.gap(dropped.summarize())
    watched = weakref.ref(dropped), weakref.ref(dropped.images)
    gc.disable()
    del dropped
    left = [each() for each in watched]
    gc.enable()
    assert all(each is None for each in left)
