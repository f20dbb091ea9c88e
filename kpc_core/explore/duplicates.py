"""Sets of files that are exact copies, resized or recompressed copies, or similar shots."""

import itertools
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from kpc_core.album import Album, large_view, thumbnails
from kpc_core.arrays import Ints, blocks, sample_rows
from kpc_core.explore import pixels
from kpc_core.explore.pairs import close_pairs
from kpc_core.progress import Meter, Report, ignore
from kpc_core.threads import threaded

KINDS = EXACT, COPY, SIMILAR = "exact", "copy", "similar"
SIGNATURE_COSINE = 0.98
PHOTO_PIXELS, PAGE_PIXELS = 192, 1_024  # how finely two of each are compared
# Similar shots are this much closer than two images of the album usually are, within these bounds
# on 1 - cosine. Tiny or plain images all lie close together, so no fixed distance would do.
SIMILAR_SHARE = 0.15
SIMILAR_BOUNDS = (0.02, 0.08)
_CHUNK, _BATCH = 2_048, 64
_THREADS = 3  # more would only wait for Python's lock

_known_copies: WeakKeyDictionary[Album, Ints] = WeakKeyDictionary()  # the slow part


@dataclass(frozen=True, eq=False)
class Duplicates:
    """One entry for each file that has a twin: set by set, and in a set the most pixels first."""

    rows: Ints
    sets: Ints  # from 1
    kinds: tuple[str, ...]  # the closest tie that the file has to another in its set

    @property
    def sentence(self) -> str:
        if not self.kinds:
            return "No duplicates were found."
        counts, sets = Counter(self.kinds), int(self.sets[-1])
        words = {EXACT: "exact", COPY: "resized or recompressed", SIMILAR: "only similar"}
        listed = ", ".join(f"{counts[kind]:,} {words[kind]}" for kind in KINDS if counts[kind])
        return f"{len(self.rows):,} files have a twin, in {sets:,} set{'s' * (sets > 1)}: {listed}."


class _Likely(NamedTuple):
    pair: list[int]
    side: int  # the longer one, of the smaller picture
    one: bytes
    other: bytes


def find_duplicates(
    album: Album, *, similar: bool = False, progress: Report | None = None
) -> Duplicates:
    """Works on thumbnails, but for documents. Similar shots are left out unless asked for.

    Ready vectors have no thumbnails: equal ones count as exact, and other copies as similar.
    """
    first_row: dict[str, int] = {}
    original = np.array([first_row.setdefault(d, row) for row, d in enumerate(album.digests)])
    repeats = np.flatnonzero(original != np.arange(len(album)))
    if album.indexed and album not in _known_copies:
        distinct = np.array(list(first_row.values()))
        _known_copies[album] = _copies(album, distinct, progress or ignore)
    ties = [
        np.column_stack([original[repeats], repeats]),
        _known_copies.get(album, np.empty((0, 2), int)),
    ]
    if similar:
        ties.append(_similar_shots(album))
    return _sets(album, ties)


def _copies(album: Album, rows: Ints, report: Report) -> Ints:
    """(m, 2) pairs among `rows` that show the same picture: enough of them to join each set."""
    from scipy.cluster.hierarchy import DisjointSet

    meter = Meter("Looking for copies", len(rows), "images")
    mosaics = np.empty((len(rows), pixels.MOSAIC, pixels.MOSAIC, 3), np.uint8)
    made = threaded(pixels.mosaic, _thumbnails(album, rows), threads=_THREADS, batch=_BATCH)
    for block in blocks(len(rows), _CHUNK):
        mosaics[block] = list(itertools.islice(made, _CHUNK))
        report(meter.at(block.stop))

    pairs = close_pairs(pixels.signatures(mosaics), SIGNATURE_COSINE)
    pairs = rows[pairs[pixels.could_match(mosaics, album.sizes[rows], pairs)]]
    sides = album.sizes[pairs].max(2).min(1)
    meter = Meter("Comparing likely copies", len(pairs), "pairs")
    joined = DisjointSet(np.unique(pairs).tolist())
    page = lru_cache(256)(partial(large_view, album))

    def unsettled() -> Iterator[_Likely]:
        jpegs = _thumbnails(album, pairs.ravel())
        for done, likely in enumerate(map(_Likely, pairs.tolist(), sides, jpegs, jpegs), 1):
            if not joined.connected(*likely.pair):
                yield likely
            report(meter.at(done))

    def confirmed(likely: _Likely) -> _Likely | None:
        same = pixels.same_picture(likely.one, likely.other, min(likely.side, PHOTO_PIXELS))
        return likely if same else None

    copies = []
    for pair, side, one, _ in filter(None, threaded(confirmed, unsettled(), threads=_THREADS)):
        if joined.connected(*pair):
            continue
        if side > 2 * PHOTO_PIXELS and pixels.is_page(one):  # one at a time: originals are large
            first, second = map(page, pair)
            if not pixels.same_picture(first, second, min(side, PAGE_PIXELS)):
                continue
        joined.merge(*pair)
        copies.append(pair)
    return np.array(copies, dtype=int).reshape(-1, 2)


def _thumbnails(album: Album, rows: Ints) -> Iterator[bytes]:
    for block in blocks(len(rows), _CHUNK):
        yield from thumbnails(album, rows[block])


def _similar_shots(album: Album) -> Ints:
    centre = album.vectors[sample_rows(len(album), _CHUNK)].mean(0)
    usual_distance = 1 - centre @ centre
    return close_pairs(album.vectors, 1 - np.clip(SIMILAR_SHARE * usual_distance, *SIMILAR_BOUNDS))


def _sets(album: Album, ties: list[Ints]) -> Duplicates:
    """`ties` holds the pairs of each kind, in the order of KINDS."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    closest = np.full(len(album), len(KINDS))
    for kind, pairs in reversed(list(enumerate(ties))):
        closest[pairs] = kind
    ends = np.concatenate(ties).T
    graph = coo_array((np.ones(ends.shape[1], bool), tuple(ends)), (len(album), len(album)))
    component = connected_components(graph, directed=False)[1]
    rows = np.flatnonzero(closest < len(KINDS))
    rows = rows[np.lexsort((-album.sizes[rows].prod(1, dtype=float), component[rows]))]
    sets = np.unique(component[rows], return_inverse=True)[1] + 1
    return Duplicates(rows, sets, tuple(KINDS[kind] for kind in closest[rows]))
