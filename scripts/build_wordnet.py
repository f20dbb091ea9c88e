"""Build kpc_core/assets/wordnet.npz from WordNet 3.0 (Debian's `wordnet-base`).

    python -m scripts.build_wordnet [/usr/share/wordnet]

The table holds the nouns with their hierarchy, categories and safety marks, and no glosses.
`kpc_core.bank.lexicon` describes its arrays.
"""

import re
import shutil
import sys
import tempfile
from functools import cache
from itertools import pairwise
from pathlib import Path

import nltk
import numpy as np
from nltk.corpus.reader import WordNetCorpusReader
from sklearn.linear_model import RidgeClassifier
from wordfreq import zipf_frequency

from kpc_core.bank.lexicon import CATEGORIES, FORMAT, TABLE, plainness
from kpc_core.bank.model import PROMPT
from kpc_core.encoder import phrase_vectors
from scripts import wordnet_safety as safety


class EnglishReader(WordNetCorpusReader):
    def map_wn(self, version="wordnet"):
        return None  # only other languages need it, and it looks for NLTK's own download


def open_wordnet(source, scratch):
    """NLTK reads only below its data path, and needs a `lexnames` file that Debian leaves out."""
    shutil.copytree(source, scratch, dirs_exist_ok=True)
    names = ["adj.all", "adj.pert", "adv.all", *(f"noun.{name}" for name in CATEGORIES)]
    names += [f"other.{number}" for number in range(len(names), 45)]
    (scratch / "lexnames").write_text("".join(f"{i:02} {n} 0\n" for i, n in enumerate(names)))
    nltk.data.path.append(str(scratch))
    return EnglishReader(str(scratch), None)


def text(lines):
    return np.frombuffer("\n".join(lines).encode(), np.uint8)


def ragged(name, lists):
    flat = [item for items in lists for item in items]
    return {name: np.array(flat, np.int32), f"{name}_sizes": np.array(list(map(len, lists)), "u2")}


def spelled(lemma):
    return lemma.name().replace("_", " ")


def defining_senses(wordnet, synsets):
    """For each synset, the main sense of each noun in its definition."""

    @cache
    def main_sense(word):
        found = wordnet.synsets(word, "n") if len(word) > 2 else []
        return found[0] if found else None

    for synset in synsets:
        words = re.findall(r"[a-z]+", synset.definition().lower())
        pairs = map("_".join, pairwise(words))
        yield {main_sense(word) for word in (*words, *pairs)} - {None, synset}


def picturable(lemma, rank):
    """How likely this sense is the one meant when its word is said of a photo."""
    synset = lemma.synset()
    concrete = safety.category(synset) in safety.THINGS | {"Tops", "person"}
    first = synset.lemmas()[0].name() == lemma.name()
    return (lemma.count() + 1) / (rank + 1) * (4 if concrete else 1) * (3 if first else 1)


def personal_names(wordnet):
    """The given names and surnames of WordNet's real people that mean nothing else."""
    real = (s for s in safety.people(wordnet) if s.instance_hypernyms())
    parts = {part for s in real for name in s.lemma_names() for part in name.split("_")}
    return sorted(
        part
        for part in parts
        if part.isalpha()
        and part.istitle()
        and 2.8 < zipf_frequency(part, "en") < 5.2
        and all(s.instance_hypernyms() for s in wordnet.synsets(part, "n"))
    )


def name_likeness(words, names):
    """About 1 for a word that the default model reads as it does the `names`, and -1 otherwise."""
    vectors = phrase_vectors([PROMPT.format(word) for word in (*words, *names)])
    is_name = np.arange(len(vectors)) >= len(words)
    probe = RidgeClassifier(class_weight="balanced").fit(vectors, is_name)
    return probe.decision_function(vectors[~is_name])


def build(wordnet):
    synsets = list(wordnet.all_synsets("n"))
    row = {synset: number for number, synset in enumerate(synsets)}
    lemmas = [lemma for synset in synsets for lemma in synset.lemmas()]
    words = [spelled(lemma) for lemma in lemmas]
    offensive, sensitive = safety.offensive_senses(wordnet), safety.sensitive_senses(wordnet)
    rules = safety.WordRules(wordnet, offensive, sensitive)
    ranks = [rules.senses(w).index(m.synset()) for w, m in zip(words, lemmas, strict=True)]
    zipf = np.array([zipf_frequency(word, "en") for word in words])

    harm = np.zeros(len(lemmas), np.uint8)
    for entry, (word, lemma) in enumerate(zip(words, lemmas, strict=True)):
        if lemma.synset() in offensive or rules.is_offensive(word):
            harm[entry] = 2
        elif lemma.synset() in sensitive or rules.is_sensitive(word, lemma.synset()):
            harm[entry] = 1

    harmless = np.flatnonzero(harm == 0)
    first = {lemmas[entry].synset(): words[entry].lower() for entry in harmless[::-1]}
    offered = set(first.values()) | {
        words[entry].lower()  # familiar synonyms too: "trumpet" comes after "cornet"
        for entry in harmless
        if ranks[entry] == 0
        and plainness(words[entry], zipf[entry]) >= 3
        and words[entry].islower()
        and len(words[entry]) > 2
        and safety.category(lemmas[entry].synset()) in safety.THINGS | {"Tops", "person"}
        and not lemmas[entry].synset().usage_domains()
    }
    seen = {words[entry].lower() for entry in harmless if lemmas[entry].count()}
    # Letters, and nouns that are mostly read as another word: "are" the unit, "He" the element.
    offered -= {
        w.lower() for w, z in zip(words, zipf, strict=True) if z > 5.3 and w.lower() not in seen
    }
    offered = {word for word in offered if len(word) > 1}
    likeliest = sorted(harmless, key=lambda entry: picturable(lemmas[entry], ranks[entry]))
    objects = {words[e].lower(): e for e in likeliest if words[e].lower() in offered}

    # The model would give a portrait to "john" (a toilet) or "trump" (a card).
    short = [words[e] for e in objects.values() if zipf[e] > 2.3 and " " not in words[e]]
    for word, likeness in zip(short, name_likeness(short, personal_names(wordnet)), strict=True):
        entry = objects[word.lower()]
        lemma = lemmas[entry]
        natural = safety.category(lemma.synset()) in {"animal", "plant", "food", "object"}
        rare_sense = zipf[entry] > 3.5 and lemma.count() < 2 and not natural
        if likeness > (0.2 if rare_sense else 0.55):
            del objects[word.lower()]

    def rarity(entry):
        return -plainness(words[entry], zipf[entry]), words[entry]

    def rows(groups):
        return [sorted(row[s] for s in group if s in row) for group in groups]

    def children(synset):
        return synset.hyponyms() + synset.instance_hyponyms()

    irregular = (Path(wordnet.root.path) / "noun.exc").read_text().replace("_", "-").splitlines()
    return {
        "format": np.array(FORMAT),
        "words": text(words),
        "word_sizes": np.array([len(s.lemmas()) for s in synsets], np.uint8),
        "alphabetical": np.lexsort((ranks, [word.lower() for word in words])).astype(np.int32),
        "counts": np.array([lemma.count() for lemma in lemmas], np.uint16),
        "zipf": np.round(zipf * 100).astype(np.uint16),
        "harm": harm,
        "objects": np.array(sorted(objects.values(), key=rarity), np.int32),
        "plurals": text(irregular),
        "categories": np.array([CATEGORIES.index(safety.category(s)) for s in synsets], np.uint8),
        "instances": np.array([bool(s.instance_hypernyms()) for s in synsets]),
        "parts": np.array([is_part(s) for s in synsets]),
        "descendants": np.array([len(set(s.closure(children))) for s in synsets], np.int32),
        **ragged("parents", rows(s.hypernyms() + s.instance_hypernyms() for s in synsets)),
        **ragged("children", rows(map(children, synsets))),
        **ragged("related", rows(map(related, synsets))),
        **ragged("defined_by", rows(defining_senses(wordnet, synsets))),
    }


def is_part(synset):
    above = {s.name() for s in synset.closure(lambda s: s.hypernyms())}
    return bool(synset.part_holonyms() or any(re.match(r"(\w+_)?part\.n", name) for name in above))


def related(synset):
    """Its members, what is made of it, and the terms that have it as their topic."""
    return {*synset.member_meronyms(), *synset.substance_holonyms(), *synset.in_topic_domains()}


def write_table(make, file):
    """Save what `make` builds from the WordNet folder that the command line names."""
    with tempfile.TemporaryDirectory() as scratch:
        source = sys.argv[1] if len(sys.argv) > 1 else "/usr/share/wordnet"
        table = make(open_wordnet(source, Path(scratch)))
    np.savez_compressed(file, **table)
    print(f"{file}: {file.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    write_table(build, TABLE)
