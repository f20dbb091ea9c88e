"""What an attribute, as a person types it, can mean in WordNet."""

import difflib
import math
import re
from dataclasses import dataclass

from kpc_core.bank.builtin import nouns_for
from kpc_core.bank.lexicon import Harm, familiarity, plainness, wordnet

KINDS = r"(?:kind|type|sort|breed|variet(?:y|ie)|specie|model|make|style|categor(?:y|ie))s?"
WRAPPING = re.compile(
    rf"^(?:(?:the|all|different|various|by|my) )*(?:{KINDS} of )?|(?<=\w) {KINDS}$"
)
AND = re.compile(" (?:and|&) ", re.IGNORECASE)
THINGS = {"animal", "plant", "food", "artifact", "object", "body", "substance", "Tops"}
NOT_PEOPLE = {"animal", "plant", "food", "object", "time", "artifact", "substance"}
FAMILIAR = 1.4  # the least ease of a synonym
FEW = 8  # a sense with fewer kinds than this borrows them from a wider one

Members = dict[str, int]  # word -> sense
Option = tuple[float, tuple[int, ...], int | None]  # a Meaning's weight, roots and among


@dataclass(frozen=True)
class Meaning:
    spec: str  # what asks for this meaning again: "plant#2"
    label: str  # "plant (building complex)"
    text: str  # the attribute, as the model should read it
    roots: tuple[int, ...]  # senses whose kinds are all members
    among: int | None = None  # if the roots say too little: the sense to pick members from
    weight: float = 1.0  # how likely it is meant, before any album is seen

    @property
    def homes(self) -> tuple[int, ...]:
        return self.roots if self.among is None else (*self.roots, self.among)


def plain(text: str) -> str:
    """ "Kinds of Dogs" and "dog-breeds" without their wrapping."""
    return WRAPPING.sub(
        "", " ".join(re.sub(r"[_\-]", " ", text.casefold()).strip(" .?!\"'").split())
    )


def meanings(text: str) -> list[Meaning]:
    """Every meaning with something to offer, the likeliest first. Empty for an unknown word."""
    net, word = wordnet(), plain(text)
    if nouns := nouns_for(word):
        return [Meaning(f"{word}#1", word, word, tuple(net.senses(noun)[0] for noun in nouns))]
    spellings = (word, word.replace(" ", "-"), word.replace(" ", ""), text.casefold())
    found = next(filter(None, map(_weighted_senses, spellings)), {})
    options = _of_noun(word, found) if found else _of_phrase(word)
    options.sort(key=lambda option: -option[0])
    return [
        Meaning(
            f"{word}#{n}", _label(word, roots[0] if roots else among), word, roots, among, weight
        )
        for n, (weight, roots, among) in enumerate(options, 1)
    ]


def _of_noun(word: str, weights: dict[int, float]) -> list[Option]:
    options: list[Option] = [(w, (sense,), _wider(sense, word)) for sense, w in weights.items()]
    if not any(is_thing(s) or wordnet().descendant_count(s) >= FEW for s in weights):
        # "Electronics" is a science, but electronic devices and electronic equipment are meant.
        things = tuple(filter(is_thing, _headings(word.removesuffix("s"))))
        options += [(2 * max(weights.values()), things, None)] if things else []
    return options


def _of_phrase(phrase: str) -> list[Option]:
    """Words that are no noun together: "writing tools", "tropical fruit"."""
    modifier, _, last = phrase.rpartition(" ")
    if not modifier or AND.search(phrase) or min(map(familiarity, phrase.split())) <= 2.5:
        return []
    net = wordnet()
    heads = {net.senses(noun)[0]: 1.0 for noun in nouns_for(last)[:1]} or _weighted_senses(last)
    reworded = tuple(  # "writing implement", "stringed instrument"
        sense
        for sense in (*_headings(modifier), *_headings(modifier + "ed"))
        if any(net.path_similarity(sense, head) >= 0.25 for head in heads)
        and not any(sense in net.ancestors(head) for head in heads)  # "natural event" is too wide
    )
    if reworded:
        return [(1, reworded, None)]
    wide: list[Option] = [(weight, (), head) for head, weight in heads.items() if _roomy(head)]
    narrow: list[Option] = [
        (weight, (head,), None)
        for head, weight in heads.items()
        if net.descendant_count(head) >= FEW
    ]
    return wide or narrow or [(1, (), head) for head in net.senses(net.singular(last))[:1]]


def _headings(first: str) -> list[int]:
    """The nouns that begin with this word and have several kinds."""
    net = wordnet()
    senses = dict.fromkeys(net.senses(noun)[0] for noun in net.compounds(first))
    return [sense for sense in senses if net.descendant_count(sense) >= FEW]


def spelling_suggestions(text: str, names: list[str]) -> list[str]:
    """The known attributes and nouns nearest in spelling, those with many kinds first."""
    net, word = wordnet(), plain(text)[:60]
    pool = {w for w in net.usual_senses if abs(len(w) - len(word)) <= 3} | set(names)
    near = difflib.get_close_matches(word, pool - {word}, n=20, cutoff=0.72)

    def promise(other: str) -> float:
        kinds = 1000 if other in names else max(map(net.descendant_count, net.senses(other)))
        return difflib.SequenceMatcher(None, word, other).ratio() + 0.03 * math.log1p(kinds)

    return sorted(near, key=promise, reverse=True)[:3]


def harm_allowed(sense: int) -> Harm:
    """ "Arabian" is harmless among horses, though not among people."""
    return Harm.SENSITIVE if wordnet().category(sense) in NOT_PEOPLE else Harm.NONE


def words_of(sense: int, allow: Harm) -> list[str]:
    """A sense's usual word, and its familiar synonyms ("gym shoe", "sneaker")."""
    net = wordnet()
    words = net.lemmas(sense, allow)
    own = (word for word in words[1:] if word.islower() and len(word) > 2)
    synonyms = sorted(((ease(word, sense), word) for word in own), reverse=True)
    return words[:1] + [word for score, word in synonyms[:4] if score >= FAMILIAR]


def ease(word: str, sense: int) -> float:
    """How familiar a word is in this sense: "stock" and "glad" are no familiar flowers."""
    net = wordnet()
    senses, zipf = net.senses(word), familiarity(word)
    if not net.sense_counts(word)[senses.index(sense)]:
        zipf = min(zipf, 8 - zipf)  # frequent, yet never met in this sense
    usual = {senses[0], net.usual_senses.get(word.lower(), sense)}
    elsewhere = net.category(sense) not in map(net.category, usual)
    return plainness(word, zipf) - elsewhere


def is_ambiguous(word: str, sense: int) -> bool:
    """Whether this is a frequent word that mainly means something else."""
    return " " not in word and familiarity(word) > 3 and wordnet().senses(word)[0] != sense


def is_thing(sense: int) -> bool:
    return wordnet().category(sense) in THINGS


def _weighted_senses(word: str) -> dict[int, float]:
    """Senses that are used often, can be photographed and have many kinds weigh most."""
    net = wordnet()
    weights: dict[int, float] = {}
    forms = net.base_forms(word)
    for form in forms:
        for sense, count in zip(net.senses(form), net.sense_counts(form), strict=True):
            seen, kinds = is_thing(sense), net.descendant_count(sense)
            if net.harm(sense) == Harm.OFFENSIVE or net.is_instance(sense):
                continue
            if kinds or seen:
                weight = (1 + count) ** 0.5 * math.log(3 + kinds) ** 2 * (3 if seen else 1)
                # "clothes" and "glasses" are nouns of their own, not just plurals
                weights.setdefault(sense, weight * (8 if form == word != forms[0] and count else 1))
    return weights


def _wider(sense: int, word: str) -> int | None:
    net = wordnet()
    if net.descendant_count(sense) >= FEW or not is_thing(sense):
        return None
    above = net.ancestors(sense)
    head = word.split()[-1]
    named = [s for form in net.base_forms(head) for s in net.senses(form) if s in above]
    return next(filter(_roomy, (*named, *above)), None)


def _roomy(sense: int) -> bool:
    return wordnet().descendant_count(sense) >= 100


def _label(word: str, sense: int | None) -> str:
    net = wordnet()
    above = () if sense is None else net.ancestors(sense)
    names = (name for other in above for name in net.lemmas(other, Harm.NONE)[:1])
    return f"{word} ({next(names, 'thing')})"
