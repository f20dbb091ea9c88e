"""Build kpc_core/assets/wordnet-vectors.npz, which `kpc_core.bank.vectors` describes.

    python -m scripts.build_wordnet_vectors [/usr/share/wordnet]

Run it after scripts.build_wordnet, and scripts.fit_members after it. It takes about a quarter of an
hour of one core, and needs `transformers`, `spacy` and spaCy's `en_core_web_lg`; kpc does not.
"""

import re

import numpy as np
from sklearn.decomposition import PCA
from wordfreq import zipf_frequency

from kpc_core.arrays import blocks, unit
from kpc_core.bank.lexicon import Harm, familiarity, wordnet
from kpc_core.bank.meanings import ease, harm_allowed
from kpc_core.bank.vectors import FORMAT, VECTORS
from scripts.build_wordnet import text, write_table

SENTENCE_MODEL = "sentence-transformers/all-mpnet-base-v2"
WORD_MODEL = "en_core_web_lg"
WIDTH = 128
LEAST_EASE = 1
COMMON = 3  # the Zipf frequency from which a word is expected in a typed attribute


def read_sentences(texts):
    import torch
    from transformers import AutoModel, AutoTokenizer

    tokenize = AutoTokenizer.from_pretrained(SENTENCE_MODEL)
    model = AutoModel.from_pretrained(SENTENCE_MODEL, dtype=torch.bfloat16, use_kernels=False)
    order = np.argsort(list(map(len, texts)))
    found = np.zeros((len(texts), model.config.hidden_size), np.float32)
    for block in blocks(len(texts), 96):
        some = [texts[row] for row in order[block]]
        batch = tokenize(some, return_tensors="pt", padding=True, truncation=True, max_length=40)
        with torch.inference_mode():
            states = model(**batch).last_hidden_state.float()
        found[order[block]] = (states * batch.attention_mask[..., None]).sum(1).numpy()
    return unit(found)


def read_words(words):
    """Each word with its plural, which is a noun more surely than "saw" or "flood" is."""
    import spacy

    known = spacy.load(WORD_MODEL).vocab.get_vector
    return unit(np.array([unit(known(word)) + unit(known(plural(word))) for word in words]))


def plural(word):
    forms = (word + "s", word + "es", word[:-1] + "ies", word[:-1] + "ves")
    real = (form for form in forms if word in wordnet().base_forms(form))
    return max(real, key=lambda form: zipf_frequency(form, "en"), default=word)


def shrunk(*parts):
    """In `WIDTH` shared dimensions, the strongest damped, and rounded to about two bits each."""
    centred = [part - part.mean(0) for part in parts]
    pca = PCA(WIDTH, svd_solver="covariance_eigh").fit(np.concatenate(centred))
    damped = (unit(pca.transform(part) / pca.explained_variance_**0.25) for part in centred)
    return [np.round(part * WIDTH**0.5).astype(np.int8) for part in damped]


def spread(values, rows, count):
    table = np.zeros((count, WIDTH), np.int8)
    table[rows] = values
    return table


def is_candidate(word, sense):
    net = wordnet()
    harmless = word in net.lemmas(sense, harm_allowed(sense))
    plain = len(word) > 2 and not net.is_instance(sense)
    return harmless and plain and ease(word, sense) >= LEAST_EASE


def traits(word, sense):
    """What makes a word a likely member of anything."""
    net = wordnet()
    senses, counts = net.senses(word), np.add(net.sense_counts(word), 0.5)
    last = word.lower().split()[-1]
    return {
        "ease": ease(word, sense),
        "frequency": familiarity(word),
        "countable": max(-3, zipf_frequency(plural(last), "en") - zipf_frequency(last, "en")),
        "synonym": word != net.lemmas(sense)[0],
        "sense_rank": np.log1p(senses.index(sense)),
        "sense_share": counts[senses.index(sense)] / counts.sum(),
        "senses": np.log(len(senses)),
        "compound": " " in word or "-" in word,
        "capitals": not word.islower(),
        "kinds": np.log1p(net.descendant_count(sense)),
        "most_kinds": np.log1p(max(map(net.descendant_count, senses))),
        "part": net.is_part(sense),
    }


def build(source):
    net = wordnet()
    entries = [(word, sense) for sense in range(len(net)) for word in net.lemmas(sense)]
    chosen = np.array([is_candidate(*entry) for entry in entries])
    candidates = [entries[row] for row in np.flatnonzero(chosen)]
    ends = [re.split("[ -]", word.lower()) for word, _ in candidates]
    typed = (*source.all_lemma_names("n"), *source.all_lemma_names("a"))
    common = sorted({w for w in typed if w.isalpha() and zipf_frequency(w, "en") >= COMMON})
    words = sorted({*common, *(parts[end] for parts in ends for end in (0, -1))})
    usage = read_words(words)
    words = [word for word, known in zip(words, usage.any(1), strict=True) if known]
    row = {word: number for number, word in enumerate(words)}
    common = [word for word in common if word in row]

    glosses = [synset.definition() for synset in source.all_synsets("n")]
    senses = sorted({sense for _, sense in candidates})
    defined = [f"{', '.join(net.lemmas(s, Harm.SENSITIVE)[:2])}: {glosses[s]}" for s in senses]
    sense_gloss, word_gloss = shrunk(read_sentences(defined), read_sentences(common))
    described = [traits(*candidate) for candidate in candidates]
    return {
        "format": np.array(FORMAT),
        "vocabulary": text(words),
        "sense_gloss": spread(sense_gloss, senses, len(net)),
        "word_gloss": spread(word_gloss, [row[word] for word in common], len(words) + 1),
        "word_usage": spread(*shrunk(usage[usage.any(1)]), range(len(words)), len(words) + 1),
        "candidates": chosen,
        "ends": np.array([[row.get(parts[end], -1) for parts in ends] for end in (0, -1)], "i4"),
        **{
            f"trait_{name}": np.round([10 * each[name] for each in described]).astype(np.int8)
            for name in described[0]
        },
    }


if __name__ == "__main__":
    write_table(build, VECTORS)
