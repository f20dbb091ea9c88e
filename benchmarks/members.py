"""How many of the members that a person expects of an attribute are in its bank.

    python -m benchmarks.members

The baseline is WordNet's hyponym tree of the word's first sense. The expected members are
model-labelled; expected_members.toml holds them.
"""

import tomllib
from collections.abc import Iterable
from pathlib import Path

from kpc_core.bank import resolve_bank, wordnet
from kpc_core.bank.meanings import plain
from kpc_core.bank.resolve import UnknownAttribute

EXPECTED = Path(__file__).with_name("expected_members.toml")


def forms(word: str) -> set[str]:
    spellings = (word.lower(), *wordnet().base_forms(word))
    return {form.replace(" ", "").replace("-", "") for form in spellings}


def missing(expected: list[str], concepts: Iterable[str]) -> list[str]:
    """Only the word itself counts, in the singular or the plural; a synonym does not."""
    held = {form for concept in concepts for form in forms(concept)}
    return [word for word in expected if not forms(word) & held]


def our_bank(attribute: str) -> tuple[str, ...]:
    try:
        return resolve_bank(attribute).concepts
    except UnknownAttribute:
        return ()


def hyponym_tree(attribute: str) -> list[str]:
    net = wordnet()
    first = [sense for form in net.base_forms(plain(attribute)) for sense in net.senses(form)][:1]
    return [net.lemmas(kind)[0] for root in first for kind in net.descendants(root)]


def main() -> None:
    for part, attributes in tomllib.loads(EXPECTED.read_text("utf-8")).items():
        if not attributes:
            continue
        total = ours = baseline = 0
        for attribute, words in attributes.items():
            expected, concepts = words.split(", "), our_bank(attribute)
            absent = missing(expected, concepts)
            total += len(expected)
            ours += len(expected) - len(absent)
            baseline += len(expected) - len(missing(expected, hyponym_tree(attribute)))
            print(f"  {attribute:20} {len(concepts):5} concepts, not: {', '.join(absent) or '-'}")
        print(
            f"{part}: {ours / total:.1%} of {total} found; "
            f"one hyponym tree {baseline / total:.1%}; ratio {ours / baseline:.2f}"
        )


if __name__ == "__main__":
    main()
