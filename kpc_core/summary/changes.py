"""What became of each group between two summaries of one album."""

from dataclasses import dataclass

import numpy as np

from kpc_core.summary.result import Summary

MOST = 0.5


@dataclass(frozen=True)
class Change:
    kept: dict[int, int]  # number after -> number before, for groups that persist
    splits: tuple[tuple[int, int], ...]  # (number before, new group that came mostly out of it)
    merges: tuple[tuple[int, int], ...]  # (number before of a group now gone, group that took most)
    sentences: tuple[str, ...]


def track(before: Summary, after: Summary) -> Change:
    """Match groups by the images that they share. The album may have grown in between."""
    old, new = _common_labels(before, after)
    shared = np.bincount(old * after.k + new, minlength=before.k * after.k).reshape(before.k, -1)
    of_old = shared / np.maximum(shared.sum(1, keepdims=True), 1)
    of_new = shared / np.maximum(shared.sum(0, keepdims=True), 1)

    same_concept = np.equal.outer(before.concepts, after.concepts)
    claim = np.where(np.maximum(of_old, of_new) >= MOST, of_old * of_new + same_concept, 0)
    kept: dict[int, int] = {}
    while claim.any():
        was, now = divmod(int(claim.argmax()), after.k)
        kept[now] = was
        claim[was] = claim[:, now] = 0

    born = [now for now in range(after.k) if now not in kept and shared[:, now].any()]
    gone = [was for was in range(before.k) if was not in kept.values() and shared[was].any()]
    splits = tuple((int(shared[:, now].argmax()), now) for now in born)
    merges = tuple((was, int(shared[was].argmax())) for was in gone)
    # Where the part that comes or goes has the name of the whole, the other part is told of.
    stayed = {was: after.names[now] for now, was in kept.items()}
    taker = {now: before.names[was] for now, was in kept.items()}

    def part(name: str, whole: str, other: str) -> str:
        return other if name == whole else name

    sentences = [
        f"“{part(after.names[now], before.names[was], stayed[was])}” "
        f"split from “{before.names[was]}”."
        if of_new[was, now] >= MOST
        else f"“{after.names[now]}” is new, drawn from several groups."
        for was, now in splits
    ] + [
        f"“{part(before.names[was], after.names[now], taker[now])}” "
        f"merged into “{after.names[now]}”."
        if of_old[was, now] >= MOST
        else f"“{before.names[was]}” was shared out among several groups."
        for was, now in merges
    ]
    return Change(kept, splits, merges, tuple(sentences))


def _common_labels(before: Summary, after: Summary) -> tuple[np.ndarray, np.ndarray]:
    if before.album.paths == after.album.paths:
        return before.labels, after.labels
    row_of = {path: row for row, path in enumerate(before.album.paths)}
    rows = np.array([row_of.get(path, -1) for path in after.album.paths])
    return before.labels[rows[rows >= 0]], after.labels[rows >= 0]
