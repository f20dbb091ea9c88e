"""The few concepts of a bank that are near some part of an album, at any q."""

from itertools import pairwise

import numpy as np

from kpc_core.arrays import Floats, Ints, sample_rows, top, unit
from kpc_core.solve.cells import Cells
from kpc_core.solve.generality import Q_GRID, generality_ranks, kept_count
from kpc_core.solve.one_core import one_core

PROBES = 128
NEAREST = 20


class Shortlist:
    """The bank is read once, in bands of generality. Every q shares the bands below it."""

    def __init__(self, cells: Cells, concepts: Floats, nearest: int = NEAREST) -> None:
        self._concepts, self._nearest = concepts, nearest
        self.mean = concepts.mean(0)
        self._rows = np.argsort(generality_ranks(concepts))
        parts = cells.coarse_centres(PROBES)
        # Half look for what sets a part of the album apart, and half for what is true of it.
        self._probes = np.vstack([unit(parts - cells.mean), unit(parts - cells.mean / 2)])
        self._edges = sorted({0, *(kept_count(len(concepts), q, 0) for q in Q_GRID)})
        self._bands: dict[tuple[int, int], tuple[Floats, Ints]] = {}

    @one_core()
    def at(self, q: float, least: int = 1) -> Ints:
        """Rows of the bank, in order: at least `least`, if it has as many."""
        kept = kept_count(len(self._rows), q, least)
        edges = [*(edge for edge in self._edges if edge < kept), kept]
        bands = [self._band(*ends) for ends in pairwise(edges)]
        cosines, rows = (np.hstack(part) for part in zip(*bands, strict=True))
        found = np.unique(np.take_along_axis(rows, top(cosines, self._nearest), 1))
        return found if len(found) >= least else np.union1d(found, self._rows[:least])

    def _band(self, start: int, stop: int) -> tuple[Floats, Ints]:
        if (start, stop) not in self._bands:
            rows = self._rows[start:stop]
            cosines = self._probes @ unit(self._concepts[rows] - self.mean).T
            best = top(cosines, self._nearest)
            self._bands[start, stop] = np.take_along_axis(cosines, best, 1), rows[best]
        return self._bands[start, stop]


def shortlist_for(images: Floats, concepts: Floats, per_centre: int = NEAREST) -> Ints:
    """The rows of a bank that are worth embedding with a slower model."""
    sample = images[sample_rows(len(images), 6000)]
    return Shortlist(Cells(sample), concepts, per_centre).at(1.0)
