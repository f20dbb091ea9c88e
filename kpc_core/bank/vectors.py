"""What nouns mean and how words are used, from the table of scripts/build_wordnet_vectors.py.

A *gloss* vector is a sentence model's reading of a sense's definition, or of a bare word. A *usage*
vector says in what company a word is met. A *candidate* is a word, in one sense, that is familiar
and harmless enough to be added to a bank.
"""

from functools import cache

import numpy as np

from kpc_core.arrays import Floats, unit
from kpc_core.bank.lexicon import ASSETS, read_table, wordnet

VECTORS = ASSETS / "wordnet-vectors.npz"
FORMAT = 1


class Vectors:
    def __init__(self) -> None:
        table = read_table(VECTORS, FORMAT)
        self.gloss = unit(table["sense_gloss"].astype(np.float32))  # a row a sense; 0 if rare
        # A row a word of the vocabulary, and a last one of zeros for any other.
        self.usage = unit(table["word_usage"].astype(np.float32))
        self._word_gloss = table["word_gloss"]
        vocabulary = table["vocabulary"].tobytes().decode().split("\n")
        self._rows = {word: row for row, word in enumerate(vocabulary)}

        # A row a candidate.
        self.words, self.senses = wordnet().entries(table["candidates"])
        self.first, self.last = table["ends"]  # its first and last word's place in the vocabulary
        self.word_usage = unit(self.usage[self.first] + self.usage[self.last])
        self.traits = {
            name.removeprefix("trait_"): values / np.float32(10)
            for name, values in table.items()
            if name.startswith("trait_")
        }

    def rows(self, text: str) -> list[int]:
        """Each word's place in the vocabulary, or -1."""
        net, words = wordnet(), text.lower().replace("-", " ").split()
        return [self._rows.get(net.singular(word), self._rows.get(word, -1)) for word in words]

    def usage_of(self, text: str) -> Floats:
        return unit(self.usage[self.rows(text)].sum(0))

    def gloss_of(self, text: str) -> Floats:
        return unit(unit(self._word_gloss[self.rows(text)].astype(np.float32)).sum(0))


@cache
def vectors() -> Vectors:
    return Vectors()
