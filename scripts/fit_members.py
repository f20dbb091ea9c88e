"""Fit the two scorers of `kpc_core.bank.kinds`, in kpc_core/assets/member-scorers.npz.

    python -m scripts.fit_members

They learn from the development attributes of benchmarks/expected_members.toml and from
further_members.toml; any other noun counts as a stray. They see the evidence for a noun, never its
name. Raise `kinds.VERSION` after a new fit.
"""

import tomllib
import warnings
from functools import cache
from pathlib import Path

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler

from benchmarks.members import EXPECTED, forms, missing
from kpc_core.bank import kinds
from kpc_core.bank.evidence import about_candidates
from kpc_core.bank.meanings import meanings
from kpc_core.bank.vectors import vectors
from kpc_core.encoder import Model

FURTHER = Path(__file__).with_name("further_members.toml")
EXPECTED_WEIGHT = 3  # against a member that nobody thought of beforehand
NEAR, FAR = 800, 400  # an attribute's strays: those most like it, and a sample of the rest
NETS, UNITS, PASSES = 4, 16, 15


@cache
def rows_by_form():
    rows = {}
    for row, word in enumerate(vectors().words):
        for form in forms(word):
            rows.setdefault(form, []).append(row)
    return rows


def lessons():
    """Each attribute's meaning and branch, and what each candidate is worth to it: 0 if a stray."""
    further = tomllib.loads(FURTHER.read_text("utf-8"))
    for attribute, words in tomllib.loads(EXPECTED.read_text("utf-8"))["development"].items():
        meaning = next(iter(meanings(attribute)), None)
        if meaning is None:
            continue
        branch = kinds.without_misread(kinds.branch_members(meaning), Model())
        members = dict.fromkeys(further.get(attribute, "").split(", "), 1)
        members |= dict.fromkeys(missing(words.split(", "), branch), EXPECTED_WEIGHT)
        worth = np.zeros(len(vectors().words), np.int8)
        for word, weight in members.items():
            worth[[row for form in forms(word) for row in rows_by_form().get(form, ())]] = weight
        yield meaning, branch, worth


def first_examples(meaning, branch, worth):
    """Evidence, truth and weight."""
    columns = about_candidates(meaning, branch)
    # Members are known by their word, so this rough score also picks the sense that is meant.
    like = sum(columns[f"{a}_{b}"] for a in ("gloss", "usage") for b in ("text", "seeds"))
    rough = like + 0.2 * (columns["ease"].clip(max=3.5) + columns["same_category"])
    ranked = kinds.shortlist(meaning, branch, rough, len(rough))
    members, strays = ranked[worth[ranked] > 0], ranked[worth[ranked] == 0]
    far = np.random.default_rng(0).choice(strays[NEAR:], FAR, replace=False)
    rows = np.r_[members, strays[:NEAR], far]
    weights = np.r_[worth[members], np.ones(NEAR), np.full(FAR, (len(strays) - NEAR) / FAR)]
    return kinds.matrix(columns, rows), worth[rows] > 0, weights


def second_examples(meaning, branch, worth, first):
    rows, values = kinds.shortlisted(meaning, branch, first, Model())
    return values, worth[rows] > 0, np.maximum(worth[rows], 1)


def fitted(examples, learners):
    """The layers of one scorer that gives the mean of the learners' log odds."""
    values, truth, weights = map(np.concatenate, zip(*examples, strict=True))
    scaler = StandardScaler().fit(values)
    with warnings.catch_warnings(category=ConvergenceWarning, action="ignore"):
        for learner in learners:
            learner.fit(scaler.transform(values), truth, sample_weight=weights)
    if isinstance(learners[0], LogisticRegression):
        layers = [np.r_[learners[0].coef_.T, [learners[0].intercept_]]]
    else:
        hidden = [np.r_[net.coefs_[0], [net.intercepts_[0]]] for net in learners]
        bias = sum(net.intercepts_[1] for net in learners)
        output = np.vstack([*(net.coefs_[1] for net in learners), bias])
        layers = [np.hstack(hidden), output / len(learners)]
    layers[0][:-1] /= scaler.scale_[:, None]
    layers[0][-1] -= scaler.mean_ @ layers[0][:-1]
    return [layer.astype(np.float32) for layer in layers]


def nets():
    options = {"alpha": 0.3, "batch_size": 512, "learning_rate_init": 0.004, "max_iter": PASSES}
    return [MLPClassifier((UNITS,), random_state=seed, **options) for seed in range(NETS)]


def main():
    known = list(lessons())
    first = fitted((first_examples(*each) for each in known), [LogisticRegression(max_iter=500)])
    second = fitted((second_examples(*each, first) for each in known), nets())
    stages = {"first": first, "second": second}
    layers = {f"{name}{n}": layer for name in stages for n, layer in enumerate(stages[name])}
    np.savez(kinds.SCORERS, format=kinds.FORMAT, **layers)


if __name__ == "__main__":
    main()
