"""What joins a bank from outside its branch of WordNet."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler

from kpc_core.bank import Harm, resolve_bank, wordnet
from kpc_core.bank.kinds import chances
from kpc_core.bank.lexicon import TABLE, read_table
from kpc_core.bank.vectors import vectors
from kpc_core.errors import KpcError
from scripts.fit_members import fitted


@pytest.mark.parametrize(
    ("attribute", "members", "strays"),
    [
        ("desserts", "cake, pie", "soup, beef"),
        ("songbirds", "sparrow, finch, warbler", "penguin, dog"),
        ("camping equipment", "tent, sleeping bag", "piano, microscope"),
        ("dogs", "beagle", "wolf, fox, coyote, jackal"),
        ("cat breeds", "tabby", "lion, tiger, leopard"),
        ("women", "bridesmaid", "man, husband"),
    ],
)
def test_a_bank_gains_its_members_and_not_their_neighbours(attribute, members, strays):
    concepts = set(resolve_bank(attribute).concepts)
    assert set(members.split(", ")) <= concepts
    assert not set(strays.split(", ")) & concepts


def test_no_candidate_is_offensive_or_a_sensitive_word_for_people():
    net, table = wordnet(), vectors()
    of_people = net.in_categories(table.senses, ["person", "group", "body", "state", "act"])
    for word, sense, strict in zip(table.words, table.senses, of_people, strict=True):
        assert word in net.lemmas(sense, Harm.NONE if strict else Harm.SENSITIVE)


def test_the_vectors_belong_to_their_senses_and_words():
    net, table = wordnet(), vectors()
    assert len(table.gloss) == len(net)
    violin, cello, carrot = (table.gloss[net.senses(w)[0]] for w in ("violin", "cello", "carrot"))
    assert violin @ cello > violin @ carrot + 0.3
    assert table.gloss_of("violins") @ violin > 0.5
    assert table.word_usage[table.words.index("cello")] @ table.usage_of("Violins") > 0.5
    assert not table.usage_of("xqzzy").any()


def test_under_marks_what_descendants_lists():
    net = wordnet()
    for sense in (net.senses("animal")[0], *np.random.default_rng(0).choice(len(net), 30).tolist()):
        assert set(np.flatnonzero(net.under([sense]))) == {sense, *net.descendants(sense)}
    assert not net.under([]).any()


@pytest.mark.parametrize(
    "learners",
    [[LogisticRegression()], [MLPClassifier((4,), random_state=seed) for seed in range(2)]],
)
def test_a_stored_scorer_agrees_with_its_learners(learners):
    values = np.random.default_rng(0).normal(3, 2, (200, 5))
    scorer = fitted([(values, values[:, 0] > values[:, 1], np.ones(200))], learners)
    shares = [each.predict_proba(StandardScaler().fit_transform(values)) for each in learners]
    mean = np.exp(np.log(shares).mean(0))
    np.testing.assert_allclose(chances(scorer, values), mean[:, 1] / mean.sum(1), atol=1e-4)


def test_a_table_of_another_version_is_refused():
    with pytest.raises(KpcError, match="install kpc again"):
        read_table(TABLE, 0)
