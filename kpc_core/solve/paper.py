"""The method of Cohen and Hoshen, "Dataset Summarization by K Principal Concepts", 3.2 to 4.3."""

from functools import cached_property

import numpy as np

from kpc_core.arrays import Floats, Ints, Mask, blocks, group_means
from kpc_core.solve.adapter import TEXT_SCALE, TipAdapter
from kpc_core.solve.generality import generality_ranks, kept_count
from kpc_core.solve.one_core import one_core
from kpc_core.solve.solution import Solution, assign, distinct_best
from kpc_core.solve.ward import Ward

BAND = 1024
MAX_ROUNDS = 30
MOST_SNAPS = 100
ADAPTERS = ("tuned", "free", "none")


def zero_shot(images: Floats, centres: Floats, rows: Ints) -> Solution:
    """Each image goes to the nearest of the (k, d) `centres`."""

    def classify(images: Floats) -> Floats:
        return TEXT_SCALE * (images @ centres.T)

    return Solution(rows, classify(images), classify)


class Nearest:
    """The concept nearest to each of some vectors. Every q shares the bands below it."""

    def __init__(self, vectors: Floats, concepts: Floats, barred: Ints) -> None:
        self._vectors, self._concepts, self._barred = vectors, concepts, barred
        self._bands: dict[tuple[int, int], tuple[Floats, Ints]] = {}

    def among(self, kept: int) -> Ints:
        """(vectors,): rows among the first `kept` concepts, and never a barred one."""
        bands = [self._best_in(band.start, band.stop) for band in blocks(kept, BAND)]
        cosines, rows = map(np.array, zip(*bands, strict=True))
        return rows[cosines.argmax(0), np.arange(len(self._vectors))]

    def _best_in(self, start: int, stop: int) -> tuple[Floats, Ints]:
        if (start, stop) not in self._bands:
            cosines = self._vectors @ self._concepts[start:stop].T
            barred = self._barred[(start <= self._barred) & (self._barred < stop)]
            cosines[:, barred - start] = -np.inf
            self._bands[start, stop] = cosines.max(1), start + cosines.argmax(1)
        return self._bands[start, stop]


class PaperSolver:
    """Inside this class a concept is known by its rank, so that q keeps the first so many."""

    @one_core()
    def __init__(self, images: Floats, concepts: Floats) -> None:
        self.images = images
        self._ranks = generality_ranks(concepts)
        self._rows = np.argsort(self._ranks)
        self._concepts = concepts[self._rows]
        self._nearest = Nearest(images, self._concepts, np.empty(0, int)).among
        self._snaps: dict[bytes, Nearest] = {}

    @cached_property
    def ward(self) -> Ward:
        return Ward(self.images)

    @one_core()
    def solve(self, k: int, q: float, pinned: Floats, barred: Ints, adapter: str) -> Solution:
        """`pinned` (p, d) are among the k; the bank rows in `barred` cannot be chosen."""
        ranks, labels = self.search(k, q, pinned, barred)
        centres = np.vstack([pinned, self._concepts[ranks]])
        if adapter == "none":
            return zero_shot(self.images, centres, self._rows[ranks])
        tip = TipAdapter.remember(self.images, labels, centres)
        tip = tip.fine_tuned() if adapter == "tuned" else tip
        return Solution(self._rows[ranks], tip.logits(self.images), tip.logits)

    def search(self, k: int, q: float, pinned: Floats, barred: Ints) -> tuple[Ints, Ints]:
        """Average, snap, assign and repair while the loss falls. Returns ranks and labels."""
        free = np.ones(kept_count(len(self._rows), q, k + len(barred)), bool)
        free[self._ranks[barred][self._ranks[barred] < len(free)]] = False
        labels = self.ward.cut(k)
        best_fit, best = -np.inf, (np.empty(0, int), labels)
        for _ in range(MAX_ROUNDS):
            ranks = self._repair(self._snap(labels, k, pinned, free), pinned, free)
            cosines = self._cosines(ranks, pinned)
            fit = cosines.max(1).mean(dtype=float)  # the loss is 2 - 2 × fit
            if fit <= best_fit:
                break
            labels = assign(cosines)
            best_fit, best = fit, (ranks, labels)
        return best

    def most_voted(self, k: int) -> Ints:
        """ZS-Naive: the bank rows of the k concepts that are nearest to the most images."""
        votes = np.bincount(self._nearest(len(self._rows)), minlength=len(self._rows))
        return self._rows[np.argsort(-votes, kind="stable")[:k]]

    def _snap(self, labels: Ints, k: int, pinned: Floats, free: Mask) -> Ints:
        """The concept nearest to each group's mean. Two groups may take the same one."""
        means = group_means(self.images, labels, k)
        means = np.delete(means, distinct_best(pinned @ means.T), axis=0)
        # Every q starts from Ward's groups, and neighbouring ones often pass through the same.
        if len(self._snaps) > MOST_SNAPS:
            self._snaps.clear()
        barred = np.flatnonzero(~free)
        fresh = Nearest(means, self._concepts, barred)
        return self._snaps.setdefault(means.tobytes() + barred.tobytes(), fresh).among(len(free))

    def _repair(self, ranks: Ints, pinned: Floats, free: Mask) -> Ints:
        """An empty group takes the album's favourite unused concept; an oversized one, its own."""
        labels = self._groups(ranks, pinned)
        for group in np.setdiff1d(np.arange(len(ranks)), labels):
            ranks[group] = self._favourite(np.ones(len(labels), bool), group, ranks, free)
        labels = self._groups(ranks, pinned)
        for group in range(len(ranks)):
            if (members := labels == group).mean() > 2 / (len(pinned) + len(ranks)):
                ranks[group] = self._favourite(members, group, ranks, free)
        return ranks

    def _favourite(self, voters: Mask, group: int, ranks: Ints, free: Mask) -> int:
        """The concept that is nearest to the most voters, of those that no other group has."""
        votes = np.bincount(self._nearest(len(free))[voters], minlength=len(free)).astype(float)
        votes[ranks[group]] += 0.5  # on a tie, the group keeps its concept
        votes[~free] = votes[np.delete(ranks, group)] = -1
        return int(votes.argmax())

    def _groups(self, ranks: Ints, pinned: Floats) -> Ints:
        """(n,): each image's place in `ranks`, negative for a pin. A repeated concept gets none."""
        # Left in, a repeat would win the images that rounding happens to favour it for.
        firsts = np.sort(np.unique(ranks, return_index=True)[1])
        places = np.concatenate([np.full(len(pinned), -1), firsts])
        return places[self._cosines(ranks[firsts], pinned).argmax(1)]

    def _cosines(self, ranks: Ints, pinned: Floats) -> Floats:
        return self.images @ np.vstack([pinned, self._concepts[ranks]]).T
