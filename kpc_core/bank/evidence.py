"""The evidence that a noun outside an attribute's branch is one of its members.

Each function gives named columns, with a row a noun. scripts/fit_members.py learns their weights.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from kpc_core.arrays import Floats, Ints, Mask, top, unit
from kpc_core.bank.lexicon import CATEGORIES, wordnet
from kpc_core.bank.meanings import THINGS, Meaning, Members, ease, is_thing
from kpc_core.bank.model import PROMPT
from kpc_core.bank.vectors import vectors
from kpc_core.encoder import Model, phrase_vectors
from kpc_core.progress import Report

SEEDS = 100  # members that stand for a whole branch
LEADERS = 30  # of a shortlist, those that stand for what it has found

Columns = dict[str, np.ndarray]


def about_candidates(meaning: Meaning, branch: Members) -> Columns:
    """For every candidate of `vectors()`."""
    table, categories = vectors(), wordnet().categories
    by_sense = _by_gloss(meaning, branch) | _by_hierarchy(meaning, branch)
    by_sense["thing"] = np.isin(categories, [CATEGORIES.index(name) for name in THINGS])
    for name in ("animal", "artifact"):
        by_sense[name] = categories == CATEGORIES.index(name)
    of_attribute = {
        "branch_size": np.log1p(len(branch)),
        "familiar_members": np.log1p(sum(ease(*seed) > 2.5 for seed in _seeds(branch).items())),
        "of_things": is_thing(meaning.homes[0]),
        "has_root": bool(meaning.roots),
        "is_phrase": " " in meaning.text,
    }
    return {
        **table.traits,
        **_by_word(meaning, branch),
        **{name: values[table.senses] for name, values in by_sense.items()},
        **{name: np.full(len(table.senses), value) for name, value in of_attribute.items()},
    }


def about_shortlist(
    meaning: Meaning,
    branch: Members,
    rows: Ints,
    chances: Floats,
    model: Model,
    progress: Report | None = None,
) -> Columns:
    """For some of the candidates, given each one's chance by `about_candidates`."""
    net, table, seeds = wordnet(), vectors(), _seeds(branch)
    senses = table.senses[rows]
    # In the singular, or the model finds every other plural alike.
    texts = (*(table.words[row] for row in rows), *seeds, net.singular(meaning.text))
    seen = whitened_words(texts, model, progress)
    look, topic = seen[-1], meaning.text.split()[0]
    spaces = {
        "gloss": (table.gloss[senses], table.gloss[list(seeds.values())], table.gloss_of(topic)),
        "usage": (table.word_usage[rows], _usage(seeds), table.usage_of(topic)),
        "look": (seen[: len(rows)], seen[len(rows) : -1], look),
    }
    columns = {"chance": np.log(chances), "look_text": seen[: len(rows)] @ look}
    leaders = top(chances, LEADERS)
    votes = chances[leaders] * (np.arange(len(rows))[:, None] != leaders)  # none for itself
    for name, (own, known, target) in spaces.items():
        likeness = own @ own[leaders].T
        columns[f"{name}_leaders"] = (likeness * votes).sum(1) / votes.sum(1)
        columns[f"{name}_nearest_leaders"] = _nearest(likeness * np.sqrt(votes))
        columns[f"{name}_nearest_seeds"] = _nearest(own @ known.T)
        # A branch that is tight, and true to its name, sets a high bar: pears are no citrus.
        tight = _nearest(known @ known.T - np.eye(len(known)))[:LEADERS]
        for bar, values in (("tightness", tight), ("fit", known[:LEADERS] @ target)):
            columns[f"{name}_branch_{bar}"] = np.full(len(rows), values.sum() / (len(values) + 2))
        apart = _centre(known - chances @ own / chances.sum())
        columns[f"{name}_sets_branch_apart"] = own @ apart

    # "Boater" reads like a boat, but lives among hats.
    parents = np.array([(net.parents(sense) or [sense])[0] for sense in senses])
    families = {
        "siblings": parents[:, None] == parents,
        "children": senses[:, None] == parents,
        "parent": parents[:, None] == senses,
        "synonyms": senses[:, None] == senses,
        "category": net.categories[senses][:, None] == net.categories[senses],
    }
    for name, family in families.items():
        others = family & ~np.eye(len(rows), dtype=bool)
        columns[f"chance_of_{name}"] = others @ chances / (others.sum(1) + 1)
    columns["category_share"] = families["category"][:, leaders].mean(1)
    return columns


def whitened_words(words: Sequence[str], model: Model, progress: Report | None) -> Floats:
    """The model's vectors, without what all share and with the strongest directions damped."""
    found = phrase_vectors([PROMPT.format(word) for word in words], model, progress=progress)
    centred = found - found.mean(0)
    variances, axes = np.linalg.eigh(centred.T @ centred)
    return unit(centred @ (axes / np.sqrt(np.maximum(variances, 0) + variances.mean())))


def _by_gloss(meaning: Meaning, branch: Members) -> Columns:
    """For every sense: what its definition is like, and which words it uses."""
    net, table = wordnet(), vectors()
    modifier, head = _split(meaning)
    seeds = list(_seeds(branch).values())
    typed = table.gloss_of(meaning.text)
    targets = {
        "text": typed,
        "modifier": table.gloss_of(modifier or head),
        "head": table.gloss_of(head),
        "root": unit(table.gloss[list(meaning.roots)].sum(0)) if meaning.roots else typed,
        "seeds": _centre(table.gloss[seeds]),
    }
    columns = {f"gloss_{name}": table.gloss @ target for name, target in targets.items()}
    columns["gloss_both"] = np.minimum(columns["gloss_modifier"], columns["gloss_head"])
    children, parents = net.links
    for name in ("text", "head"):
        columns[f"parent_gloss_{name}"] = np.zeros(len(net))
        columns[f"parent_gloss_{name}"][children] = columns[f"gloss_{name}"][parents]
    related = [sense for root in meaning.roots for sense in net.related(root)]
    return columns | {
        "defined_by_text": _marked([*net.defined_with(_senses(meaning.text)), *related]),
        "defined_by_modifier": _marked(net.defined_with(_senses(modifier))),
        "defined_by_head": _marked(net.defined_with(_senses(head))),
        "defined_by_seed": _marked(net.defined_with(seeds)),
    }


def _by_hierarchy(meaning: Meaning, branch: Members) -> Columns:
    """For every sense: where it stands to the attribute."""
    net = wordnet()
    wider = [] if meaning.among is None else [meaning.among]
    parents = [parent for root in meaning.roots for parent in net.parents(root)]
    shared = np.full(len(net), len(net))  # the size of the least branch that holds both
    for above in {s for home in meaning.homes for s in (home, *net.ancestors(home))}:
        inside = net.under([above])
        shared[inside] = np.minimum(shared[inside], inside.sum())
    counts = np.bincount(net.categories[net.under(meaning.homes)], None, len(CATEGORIES))
    return {
        "in_branch": net.under(meaning.roots),
        "in_wider": net.under(wider),
        "in_any_meaning": net.under(_senses(meaning.text)),
        "in_head": net.under(_senses(_split(meaning)[1])),
        "sister": _marked(child for parent in parents for child in net.children(parent)),
        "above_member": _marked(s for sense in branch.values() for s in net.parents(sense)),
        "shared_branch": np.log(shared),
        "same_category": np.sqrt(counts / counts.sum())[net.categories],
    }


def _by_word(meaning: Meaning, branch: Members) -> Columns:
    """For every candidate: how its word is used and spelled."""
    table = vectors()
    modifier, head = _split(meaning)
    in_head = np.flatnonzero(wordnet().under(_senses(head))[table.senses])
    familiar = (table.traits["ease"] * table.traits["sense_share"])[in_head]
    targets = {
        "text": table.usage_of(meaning.text),
        "modifier": table.usage_of(modifier or head),
        "head": table.usage_of(head),
        "seeds": _centre(_usage(_seeds(branch))),
        "kinds_of_head": _centre(table.word_usage[in_head[np.argsort(-familiar)[:SEEDS]]]),
    }
    columns = {f"usage_{name}": table.word_usage @ target for name, target in targets.items()}
    compound = table.first != table.last

    def named(places: Ints, words: Iterable[str]) -> Mask:
        return np.isin(places, [row for word in words for row in table.rows(word)[-1:] if row >= 0])

    return columns | {
        "head_fits_its_kinds": np.full(len(compound), targets["head"] @ targets["kinds_of_head"]),
        "usage_both": np.minimum(columns["usage_modifier"], columns["usage_head"]),
        "ends_in_head": named(table.last, [head]),  # "floor lamp"
        "begins_with_head": named(table.first, [head]),  # "dog flea"
        "begins_with_modifier": named(table.first, [modifier]),
        "ends_a_member": named(table.last, branch) & ~compound,
        "ends_like_a_member": named(table.last, branch) & compound,
    }


def _split(meaning: Meaning) -> tuple[str, str]:
    """ "farm" and "animals"."""
    modifier, _, head = meaning.text.rpartition(" ")
    return modifier, head


def _senses(text: str) -> list[int]:
    net = wordnet()
    return [sense for form in net.base_forms(text) for sense in net.senses(form)]


def _seeds(branch: Members) -> Members:
    return dict(list(branch.items())[:SEEDS])


def _usage(words: Iterable[str]) -> Floats:
    table = vectors()
    return np.reshape([table.usage_of(word) for word in words], (-1, table.usage.shape[1]))


def _marked(senses: Iterable[int]) -> Mask:
    return np.isin(np.arange(len(wordnet())), list(senses))


def _centre(ranked: Floats) -> Floats:
    """Their direction, the first counting most. It is shorter where only a few give it."""
    weights = 1 / (10 + np.arange(len(ranked), dtype=np.float32))
    return (unit(weights @ ranked) * len(ranked) / (len(ranked) + 3)).astype(np.float32)


def _nearest(likeness: Floats) -> Floats:
    return np.sort(likeness)[:, -3:].sum(1) / 3
