"""The members of an attribute: its branch of WordNet, and what WordNet files elsewhere.

Two small fitted scorers weigh the evidence for nouns outside the branch. The first makes a
shortlist of them all; the second also knows what the first found, and how the image model reads it.
"""

import hashlib
import json
from contextlib import suppress
from functools import cache, lru_cache

import numpy as np

from kpc_core.arrays import Floats, Ints, top, unit
from kpc_core.bank.builtin import OBJECTS, builtin_bank
from kpc_core.bank.evidence import Columns, about_candidates, about_shortlist, whitened_words
from kpc_core.bank.lexicon import ASSETS, TABLE, Harm, read_table, wordnet
from kpc_core.bank.meanings import FEW, Meaning, Members, ease, harm_allowed, is_ambiguous, words_of
from kpc_core.bank.model import Bank
from kpc_core.bank.vectors import VECTORS, vectors
from kpc_core.encoder import Model
from kpc_core.errors import KpcError
from kpc_core.progress import Report
from kpc_core.storage import cache_dir, replacing

VERSION = 12
SCORERS = ASSETS / "member-scorers.npz"
FORMAT = 1  # of that file
SHORTLIST = 400
LEAST_CHANCE = 0.08  # a stray costs a moment of review, and a missing member a group's right name
COMPARED = 300  # words of the branch, and of all nouns, that a doubtful word is compared with
OTHER_WAYS = "try another word, look it up on Wikidata, or give a file of words."

Scorer = list[Floats]  # layers, each with its bias as the last row


def kinds_bank(name: str, meaning: Meaning, model: Model, progress: Report | None = None) -> Bank:
    # Every preset shares the quick model's choice, so that a bank is the same under each.
    model = Model() if model.preset else model
    sizes = [table.stat().st_size for table in (TABLE, VECTORS)]
    key = ascii((VERSION, sizes, meaning.text, meaning.roots, meaning.among, model.key))
    file = cache_dir("banks") / f"{hashlib.sha256(key.encode()).hexdigest()[:24]}.json"
    members: Members = {}
    with suppress(FileNotFoundError, ValueError):
        members = json.loads(file.read_bytes())
    if not members:
        branch = without_misread(branch_members(meaning), model, progress)
        members = _familiar_first(_filed_elsewhere(meaning, branch, model, progress) | branch)
        with replacing(file) as draft:
            draft.write_text(json.dumps(members))
    if not members:
        raise KpcError(f'kpc knows no kinds of "{meaning.text}"; {OTHER_WAYS}')
    return Bank.of(name, members, senses=list(members.values()))


@lru_cache(64)
def branch_members(meaning: Meaning) -> Members:
    """The kinds and instances under the meaning's roots, the most familiar first."""
    net = wordnet()
    asked = max((net.harm(root) for root in meaning.roots), default=Harm.NONE)
    members: Members = {}
    for sense in (sense for root in meaning.roots for sense in net.descendants(root)):
        if net.category(sense) == "person" and net.is_instance(sense):
            continue
        # "Catholicism" is harmless when the user asks for religions.
        allow = Harm.SENSITIVE if asked else harm_allowed(sense)
        for word in words_of(sense, allow):
            members.setdefault(word, sense)
    return _familiar_first(members)


def _familiar_first(members: Members) -> Members:
    words = {word.casefold(): word for word in sorted(members)}  # "iris", not "Iris"
    ordered = sorted(words.values(), key=lambda word: -ease(word, members[word]))
    return {word: members[word] for word in ordered}


def without_misread(branch: Members, model: Model, progress: Report | None = None) -> Members:
    """Less the words that the model takes for something else: "tender" among vehicles."""
    doubtful = [word for word, sense in branch.items() if is_ambiguous(word, sense)]
    clear = [word for word, sense in branch.items() if not is_ambiguous(word, sense)][:COMPARED]
    if not doubtful or len(clear) < FEW:
        return branch
    common = builtin_bank(OBJECTS).concepts[:COMPARED]
    seen = whitened_words((*common, *doubtful, *clear), model, progress)
    others, known = seen[: -len(clear)], seen[-len(clear) :]
    likeness = np.sort(others @ known.T)[:, -5:].mean(1) + others @ unit(known.mean(0))
    usual, own = likeness[:COMPARED], likeness[COMPARED:]
    scores = (own - np.median(usual)) / usual.std()
    misread = {word for word, score in zip(doubtful, scores, strict=True) if score < 1.8}
    return {word: sense for word, sense in branch.items() if word not in misread}


def _filed_elsewhere(
    meaning: Meaning, branch: Members, model: Model, progress: Report | None
) -> Members:
    table = vectors()
    rows, values = shortlisted(meaning, branch, _scorer("first"), model, progress)
    scores = chances(_scorer("second"), values)
    if _is_closed(meaning):  # only other names for its own kinds join, and those are no strays
        likely = wordnet().under(meaning.roots)[table.senses[rows]] & (scores >= LEAST_CHANCE / 4)
    else:
        likely = scores >= LEAST_CHANCE
    return {table.words[row]: int(table.senses[row]) for row in rows[likely]}


def _is_closed(meaning: Meaning) -> bool:
    """Just outside the dogs stand the wolves, and just outside the women, the men.

    A looser name for such a branch, as "water birds" is for waterfowl, leaves it open.
    """
    net, home = wordnet(), meaning.homes[0]
    exact = len(meaning.homes) == 1 and net.lemmas(home)[0] in net.base_forms(meaning.text)
    return exact and net.category(home) in ("animal", "person")


def shortlisted(
    meaning: Meaning, branch: Members, first: Scorer, model: Model, progress: Report | None = None
) -> tuple[Ints, Floats]:
    """The candidates that the first scorer likes best, and all the evidence on them."""
    columns = about_candidates(meaning, branch)
    scores = chances(first, matrix(columns))
    rows = shortlist(meaning, branch, scores)
    more = about_shortlist(meaning, branch, rows, scores[rows], model, progress)
    return rows, np.c_[matrix(columns, rows), matrix(more)]


def shortlist(meaning: Meaning, branch: Members, scores: Floats, count: int = SHORTLIST) -> Ints:
    """The best candidates: each word once, and none that is known or names the attribute."""
    net, table = wordnet(), vectors()
    above = {sense for home in meaning.homes for sense in (home, *net.ancestors(home))}
    wider = {word for sense in above for word in net.lemmas(sense)}
    own = (meaning.text, net.singular(meaning.text), net.singular(meaning.text).split()[-1])
    known = {word.casefold() for word in (*branch, *wider, *own)}
    best: dict[str, int] = {}
    for row in top(scores, 4 * count + 2 * len(known)):
        best.setdefault(table.words[row].casefold(), row)
    return np.array([row for word, row in best.items() if word not in known][:count])


def matrix(columns: Columns, rows: Ints | slice = slice(None)) -> Floats:
    return np.array([columns[name][rows] for name in sorted(columns)], np.float32).T


def chances(scorer: Scorer, values: Floats) -> Floats:
    """A perceptron's output for each row; with one layer, a logistic regression's."""
    for layer in scorer[:-1]:
        values = np.maximum(values @ layer[:-1] + layer[-1], 0)
    odds = (values @ scorer[-1][:-1] + scorer[-1][-1])[:, 0]
    return 1 / (1 + np.exp(-odds.clip(-30, 30)))


@cache
def _scorer(stage: str) -> Scorer:
    table = read_table(SCORERS, FORMAT)
    return [table[name] for name in sorted(table) if name.startswith(stage)]
