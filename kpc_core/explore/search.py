"""Rank an album by words or by an image, and tell good matches from merely the least bad."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from kpc_core.album import Album
from kpc_core.arrays import Floats, Ints, Mask, sample_rows, top, unit
from kpc_core.bank import Bank, resolve_bank
from kpc_core.encoder import Model, phrase_vectors
from kpc_core.errors import KpcError
from kpc_core.progress import Report

COMMON_WORDS = 500
GOOD_BY_WORDS = 3.0
GOOD_BY_IMAGE = 0.3
CENTRING = 0.9  # short of 1, so that an album of one scene still matches itself


@dataclass(frozen=True, eq=False)
class Matches:
    album: Album
    scores: Floats  # (n,) higher is better
    good_from: float  # lower scores are weak matches

    def best(self, count: int) -> Ints:
        return top(self.scores, count)

    @property
    def weak(self) -> Mask:
        return self.scores < self.good_from

    @property
    def good(self) -> int:
        return int(np.count_nonzero(~self.weak))

    @property
    def sentence(self) -> str:
        if not (good := self.good):
            return "No good match was found; any that are listed are weak."
        return f"{good:,} good match{'es' * (good > 1)} among {len(self.album):,} images."


def search(album: Album, text: str, *, progress: Report | None = None) -> Matches:
    """An image scores by how much better it fits `text` than it fits common words.

    Plain cosines would favour the images that lie close to all text, and their scale differs
    between models. So the unit is the standard deviation of an image's fit to those words.
    """
    if not text.strip():
        raise KpcError("There is nothing to search for; type a few words, such as “red car”.")
    (query,) = phrase_vectors(Bank.of("search", [text]).phrases, album.model, progress=progress)
    words = _common_words(album.model)
    spread = np.median((album.vectors[sample_rows(len(album), 200)] @ words.T).std(1))
    return Matches(album, album.vectors @ ((query - words.mean(0)) / spread), GOOD_BY_WORDS)


def search_like(album: Album, vector: Floats) -> Matches:
    """Score by likeness to an `image_vector`, a row of `album.vectors` or a mean of some.

    It is the cosine once what the whole album shares is taken out. Plain cosines are high between
    any two small images, or any two dogs, so that no one limit would suit every album.
    """
    centre = CENTRING * album.vectors[sample_rows(len(album), 2_000)].mean(0)
    query = unit(vector - centre)
    lengths = np.sqrt(1 - 2 * (album.vectors @ centre) + centre @ centre)
    return Matches(album, (album.vectors @ query - centre @ query) / lengths, GOOD_BY_IMAGE)


@cache
def _common_words(model: Model) -> Floats:
    return phrase_vectors(resolve_bank("objects").subset(range(COMMON_WORDS)).phrases, model)
