"""WordNet's nouns, from the table that scripts/build_wordnet.py derives.

A *sense* is a synset's row. An *entry* is one word in one sense; entries are stored sense by sense.
"""

from bisect import bisect_left, bisect_right
from collections import Counter, deque
from collections.abc import Callable, Iterable, Sequence
from enum import IntEnum
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from kpc_core.arrays import Ints, Mask
from kpc_core.errors import KpcError

ASSETS = Path(__file__).parent.parent / "assets"
TABLE = ASSETS / "wordnet.npz"
FORMAT = 1
CATEGORIES = (
    *("Tops", "act", "animal", "artifact", "attribute", "body", "cognition", "communication"),
    *("event", "feeling", "food", "group", "location", "motive", "object", "person", "phenomenon"),
    *("plant", "possession", "process", "quantity", "relation", "shape", "state", "substance"),
    "time",
)
PLURAL_ENDINGS = (("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("men", "man"))


class Harm(IntEnum):
    NONE = 0
    SENSITIVE = 1  # a real person, or says something of origin, faith, sexuality, illness or crime
    OFFENSIVE = 2


class _Lists:
    """One list of numbers for each sense, stored end to end."""

    def __init__(self, items: Ints, sizes: Ints) -> None:
        self.items = items
        self.starts = np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)])

    def __getitem__(self, sense: int) -> list[int]:
        return self.items[self.starts[sense] : self.starts[sense + 1]].tolist()

    def owners(self, positions: Ints) -> Ints:
        return np.searchsorted(self.starts, positions, side="right") - 1


def read_table(file: Path, version: int) -> dict[str, np.ndarray]:
    with np.load(file) as stored:
        table = dict(stored)
    if table["format"] != version:
        raise KpcError(f"{file.name} belongs to another version of kpc; install kpc again.")
    return table


class WordNet:
    def __init__(self) -> None:
        self._table = table = read_table(TABLE, FORMAT)
        self._words = table["words"].tobytes().decode().split("\n")
        self._entries = _Lists(np.arange(len(self._words)), table["word_sizes"])
        self._parents, self._children, self._related, self._defined_by = (
            _Lists(table[name], table[f"{name}_sizes"])
            for name in ("parents", "children", "related", "defined_by")
        )

    def __len__(self) -> int:
        return len(self._table["categories"])

    def lemmas(self, sense: int, allow: Harm = Harm.OFFENSIVE) -> list[str]:
        """The words for a sense, the usual one first, without those more harmful than `allow`."""
        return [self._words[e] for e in self._entries[sense] if self._table["harm"][e] <= allow]

    def harm(self, sense: int) -> Harm:
        """The harm of the mildest word for a sense."""
        return Harm(self._table["harm"][self._entries[sense]].min())

    def category(self, sense: int) -> str:
        """One of `CATEGORIES`."""
        return CATEGORIES[self._table["categories"][sense]]

    def in_categories(self, senses: Sequence[int], categories: Sequence[str]) -> Mask:
        """For many senses at once. A sense of -1 is in none."""
        rows, wanted = np.array(senses, int), [CATEGORIES.index(name) for name in categories]
        return np.isin(self._table["categories"][rows], wanted) & (rows >= 0)

    @property
    def categories(self) -> Ints:
        """Each sense's place in `CATEGORIES`."""
        return self._table["categories"]

    def is_instance(self, sense: int) -> bool:
        return bool(self._table["instances"][sense])

    def is_part(self, sense: int) -> bool:
        return bool(self._table["parts"][sense])

    def descendant_count(self, sense: int) -> int:
        return int(self._table["descendants"][sense])

    def parents(self, sense: int) -> list[int]:
        return self._parents[sense]

    def children(self, sense: int) -> list[int]:
        return self._children[sense]

    def related(self, sense: int) -> list[int]:
        """Its members, what is made of it, and the terms that have it as their topic."""
        return self._related[sense]

    def defined_with(self, senses: Iterable[int]) -> list[int]:
        """The senses whose definition uses a word that mainly means one of `senses`."""
        found = np.flatnonzero(np.isin(self._defined_by.items, list(senses)))
        return np.unique(self._defined_by.owners(found)).tolist()

    def ancestors(self, sense: int) -> dict[int, int]:
        """Every sense above this one, nearest first, with the steps to it."""
        return reach(sense, self.parents)

    def descendants(self, sense: int) -> dict[int, int]:
        """Every kind and instance of this sense, nearest first, with the steps to it."""
        return reach(sense, self.children)

    def under(self, senses: Iterable[int]) -> Mask:
        """For every sense, whether it is one of these, or a kind or an instance of one."""
        children, parents = self.links
        found, count = np.zeros(len(self), bool), 0
        found[list(senses)] = True
        while count < (count := int(found.sum())):
            found[children[found[parents]]] = True
        return found

    @cached_property
    def links(self) -> tuple[Ints, Ints]:
        """The whole hierarchy, as senses and a parent of each."""
        parents = self._parents.items
        return self._parents.owners(np.arange(len(parents))), parents

    def path_similarity(self, first: int, second: int) -> float:
        """1 / (1 + the steps between two senses through a common ancestor)."""
        up, down = {first: 0, **self.ancestors(first)}, {second: 0, **self.ancestors(second)}
        return 1 / (1 + min(up[common] + down[common] for common in up.keys() & down.keys()))

    def senses(self, word: str) -> list[int]:
        """The senses of a word as it is spelled, in any case, in WordNet's order."""
        return self._entries.owners(self._find(word)).tolist()

    def sense_counts(self, word: str) -> list[int]:
        """How often each of `senses(word)` was seen in WordNet's tagged texts."""
        return self._table["counts"][self._find(word)].tolist()

    def base_forms(self, word: str) -> list[str]:
        """The nouns that `word` is the plural of, then itself if it is a noun."""
        word = word.lower()
        head, of, rest = word.partition(" of ")  # "bodies of water"
        start, space, last = head.rpartition(" ")
        stems = [
            last.removesuffix(end) + stem for end, stem in PLURAL_ENDINGS if last.endswith(end)
        ]
        forms = [
            start + space + stem + of + rest for stem in (*self._plurals.get(last, ()), *stems)
        ]
        return [form for form in dict.fromkeys([*forms, word]) if self.senses(form)]

    def singular(self, text: str) -> str:
        """`text` with its last word in the singular, if that is a known noun."""
        start, space, last = text.rpartition(" ")
        return start + space + next(iter(self.base_forms(last)), last)

    def compounds(self, first: str) -> list[str]:
        """The nouns of several words that begin with this one, in lower case."""
        entries = self._between(first + " ", first + "!")
        return list(dict.fromkeys(self._words[entry].lower() for entry in entries))

    def familiarity(self, word: str) -> float | None:
        """The stored Zipf frequency of a noun."""
        found = self._find(word)
        return self._table["zipf"][found[0]] / 100 if len(found) else None

    def entries(self, chosen: Mask) -> tuple[list[str], Ints]:
        """The words and senses of some of all entries."""
        rows = np.flatnonzero(chosen)
        return [self._words[row] for row in rows.tolist()], self._entries.owners(rows)

    def objects(self) -> tuple[list[str], list[int]]:
        """Each harmless sense's usual word, once, with the sense most likely meant of a photo."""
        entries = self._table["objects"]
        return [self._words[e] for e in entries.tolist()], self._entries.owners(entries).tolist()

    @cached_property
    def usual_senses(self) -> dict[str, int]:
        return {word.lower(): sense for word, sense in zip(*self.objects(), strict=True)}

    @cached_property
    def _plurals(self) -> dict[str, list[str]]:
        lines = map(str.split, self._table["plurals"].tobytes().decode().split("\n"))
        return {plural: singulars for plural, *singulars in lines}

    def _find(self, word: str) -> Ints:
        word = word.lower().replace("_", " ")
        return self._between(word, word)

    def _between(self, first: str, last: str) -> Ints:
        order = self._table["alphabetical"]

        def key(entry: int) -> str:
            return self._words[entry].lower()

        return order[bisect_left(order, first, key=key) : bisect_right(order, last, key=key)]


def reach(start: int, neighbours: Callable[[int], list[int]]) -> dict[int, int]:
    steps, waiting = {start: 0}, deque([start])
    while waiting:
        sense = waiting.popleft()
        for other in neighbours(sense):
            if other not in steps:
                steps[other] = steps[sense] + 1
                waiting.append(other)
    del steps[start]
    return steps


@cache
def wordnet() -> WordNet:
    return WordNet()


def familiarity(word: str) -> float:
    """A word's Zipf frequency: about 5 for "dog", 3 for "beagle", 0 for a word never met.

    Several words score a little below the rarest of them, however rare the phrase is.
    """
    stored = wordnet().familiarity(word)
    if stored is not None:
        return float(stored)
    from wordfreq import zipf_frequency

    return zipf_frequency(word, "en")


def plainness(word: str, zipf: float) -> float:
    """What banks are ordered by: the Zipf frequency, less 1.5 for each word after the first."""
    return zipf - 1.5 * (word.count(" ") + word.count("-"))


def likely_senses(words: Sequence[str]) -> list[int]:
    """The sense that each word has in this company ("boxer" among dogs), or -1."""
    net = wordnet()
    usual = net.usual_senses
    if len(words) > 5000:
        return [usual.get(word.lower(), -1) for word in words]
    options = [net.senses(word) for word in words]
    votes = Counter(c for senses in options for c in {net.category(sense) for sense in senses})
    theme = {category for category, count in votes.items() if count > 0.6 * sum(map(bool, options))}

    def pick(word: str, senses: list[int]) -> int:
        liked = usual.get(word.lower())
        return max(senses, key=lambda s: (net.category(s) in theme, s == liked), default=-1)

    return list(map(pick, words, options))
