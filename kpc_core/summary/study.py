"""One album with one bank: what is worked out once, so that K and q answer at once."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import cached_property, lru_cache, partial
from numbers import Integral
from weakref import WeakKeyDictionary, proxy

import numpy as np

from kpc_core.album import display_path
from kpc_core.arrays import Floats, Ints, Mask, blocks, sample_rows
from kpc_core.encoder import phrase_vectors
from kpc_core.errors import KpcError
from kpc_core.prepare import Prepared
from kpc_core.solve import ADAPTERS, DefaultSolver, PaperSolver, Solution
from kpc_core.solve.generality import Q_GRID, entropy, generality_ranks, kept_count
from kpc_core.solve.one_core import one_core
from kpc_core.summary.placing import Placing, place
from kpc_core.summary.result import METHODS, Curve, Group, Steering, Summary
from kpc_core.summary.steering import Choice, anchors, merged_groups, moved_images, pin_as_needed
from kpc_core.summary.wording import Wording

SAMPLE = 6000  # concepts are chosen on at most this many images; all are then assigned
MOST_K = 200
KEPT = 100  # solutions and summaries: enough for every position of both sliders
KEPT_ROWS = 8_000_000  # summaries are kept while they hold at most this many images in all: 270 MB
K_GRID = (1, 2, 4, 6, 9, 12, 16, 22, 30, 40)
LONG_BANK = 5000  # the paper renames only where 50 concepts are a small part of the bank


class Study:
    """Threads may share one: at worst, two of them work out the same thing."""

    def __init__(self, prepared: Prepared) -> None:
        self._prepared = prepared
        self.album, self.bank = prepared.album, prepared.bank
        self.concept_vectors = prepared.concept_vectors
        self.partial = prepared.partial or self.album.partial
        if not len(self.album):
            raise KpcError("There are no images to summarise; choose a folder that has some.")
        self.sample = sample_rows(len(self.album), SAMPLE)
        self.max_k = min(MOST_K, len(self.album), len(self.bank))
        # Through a proxy, or a dropped study would keep its vectors until a full collection.
        this, kept = proxy(self), min(max(KEPT_ROWS // len(self.album), 1), KEPT)
        self._solve = lru_cache(KEPT)(partial(Study._solve_afresh, this))
        self._summary = lru_cache(kept)(partial(Study._summarize_afresh, this))
        self._solutions = WeakKeyDictionary[Summary, Solution]()

    def subset(self, rows: Ints | Mask | Sequence[int]) -> "Study":
        return Study(replace(self._prepared, album=self.album.subset(rows)))

    @cached_property
    def images(self) -> Floats:
        """The vectors of the sample."""
        return self.album.vectors[self.sample]

    @cached_property
    def default(self) -> DefaultSolver:
        return DefaultSolver(self.images, self.concept_vectors)

    @cached_property
    def paper(self) -> PaperSolver:
        return PaperSolver(self.images, self.concept_vectors)

    @cached_property
    def _wording(self) -> Wording:
        return Wording(self.bank, self.concept_vectors, self.default)

    @property
    def suggested_k(self) -> int:
        return min(self.default.suggested_k, self.max_k)

    @cached_property
    def generality(self) -> Floats:
        """(concepts,): the least q that keeps each."""
        return (generality_ranks(self.concept_vectors) + 1) / len(self.bank)

    @cached_property
    def fit(self) -> Floats:
        """(concepts,): each one's mean cosine to the part of the album that it suits best."""
        centres = self.default.cells.centres
        parts = (self.concept_vectors[block] @ centres.T for block in blocks(len(self.bank)))
        return np.concatenate([part.max(1) for part in parts])

    def summarize(
        self,
        k: int | None = None,
        q: float | None = None,
        method: str = "default",
        steering: Steering = Steering(),
        *,
        adapter: str = "tuned",
        rename: bool = True,
    ) -> Summary:
        """`adapter` is the paper's Tip-Adapter. Without `rename`, each name is the concept."""
        check_choices(k, q, method, adapter)
        adapter = adapter if method == "paper" else "none"
        return self._summary(k or self.suggested_k, q, method, steering, adapter, rename)

    @one_core()
    def _summarize_afresh(
        self, k: int, q: float | None, method: str, steering: Steering, adapter: str, rename: bool
    ) -> Summary:
        k, stages, notes = self._feasible(k, steering)
        if q is None:
            q = self.entropy_curve(k, method).peak if method == "paper" else 1.0
        if kept_count(len(self.bank), q, 0) < k <= len(self.bank):
            notes.append(f"q = {q:g} leaves too few concepts, so the {k} most specific were kept.")

        def choose(pins: tuple[str, ...]) -> Choice:
            found = self._solve(k, q, method, adapter, steering.banned, pins)
            concepts = self._wording.concepts(found.rows, found.labels, pins, steering.banned)
            return Choice(found, tuple(concepts), pins)

        choice = pin_as_needed(choose, stages)
        kept, joined = merged_groups(steering, choice.concepts)
        moved = moved_images(steering, self.album, dict(zip(choice.concepts, joined, strict=True)))
        placing = place(self.album.vectors, self.sample, choice.solution, joined, moved)
        concepts = [kept[group] for group in placing.order]
        renaming = rename and (method != "paper" or len(self.bank) >= LONG_BANK)
        as_they_are = set(choice.pins) & set(steering.pinned) if renaming else set(concepts)
        groups = self._groups(
            placing, concepts, steering, as_they_are, renaming and method == "paper"
        )

        settings = {
            "folder": display_path(self.album.folder),
            "model": self.album.model.name,
            "precision": self.album.model.precision,
            "bank": self.bank.name,
            "concepts": len(self.bank),
            "prompt": self.bank.prompt,
            "k": k,
            "q": q,
            "method": method,
            **({"adapter": adapter} if method == "paper" else {}),
            "rename": rename,
            "edits": asdict(steering),
        }
        summary = Summary(
            self.album,
            groups,
            placing.labels,
            placing.scores,
            placing.confidence,
            placing.runner_up,
            placing.misfit,
            q=q,
            method=method,
            bank=self.bank.name,
            entropy=entropy(placing.labels),
            explained=self.default.cells.explained(placing.labels[self.sample]),
            partial=self.partial,
            notes=tuple(notes),
            settings=settings,
        )
        self._solutions[summary] = choice.solution
        return summary

    def _groups(
        self,
        placing: Placing,
        concepts: list[str],
        steering: Steering,
        as_they_are: set[str],
        abstract: bool,
    ) -> tuple[Group, ...]:
        """A person's name for a group comes first, then its concept if that is to stay."""
        given = dict(steering.names)
        own = {concept for concept in concepts if not self.bank.rows([concept])}
        given = {concept: concept for concept in (as_they_are | own) - set(given.values())} | given
        named = {number: given[c] for number, c in enumerate(concepts) if c in given}
        taken = (*steering.banned, *named.values())
        words = self._wording.words(
            placing.labels[self.sample],
            len(concepts),
            without=taken,
            named=named,
            concepts=() if abstract else concepts,
            abstract=abstract,
        )
        used = set(named.values())
        for number, concept in enumerate(concepts):
            if number in named:
                words[number] = (named[number], *words[number][:-1])
                continue
            name, *others = words[number] or (concept,)
            if name in used:  # a short bank has run out of words
                name = f"{name} ({number})"
            used.add(name)
            words[number] = (name, *others)
        return tuple(
            Group(n, words[n][0], concepts[n], rows, len(rows) / len(self.album), words[n][1:])
            for n, rows in enumerate(placing.members())
        )

    @one_core()
    def gap(self, summary: Summary) -> float | None:
        """The most by which a summary's concepts can fall short of the best on the shortlist."""
        return self._solutions[summary].gap()

    def names_for(self, labels: Ints) -> list[str]:
        """Name any groups. `labels` has one entry an image: its group from 0, or -1 for none."""
        rows = np.flatnonzero(labels >= 0)
        rows = rows[sample_rows(len(rows), SAMPLE)]
        found = self._wording.words(labels[rows], labels.max() + 1, images=self.album.vectors[rows])
        return [words[0] for words in found]

    def solutions_by_q(self, k: int, method: str) -> list[Solution]:
        """One for each of `Q_GRID`, with no edits and no adapter."""
        k = min(k, self.max_k)
        return [self._solve(k, q, method, "none", (), ()) for q in Q_GRID]

    def entropy_curve(self, k: int, method: str = "default") -> Curve:
        """How even the concepts make the groups at each q, before any refinement or adapter."""
        if method == "paper":
            found = [solution.labels for solution in self.solutions_by_q(k, method)]
        else:
            found = self.default.first_labels(min(k, self.max_k), Q_GRID)
        y = tuple(map(entropy, found))
        return Curve(Q_GRID, y, Q_GRID[int(np.argmax(y))])

    @one_core()
    def explained_curve(self, q: float = 1.0) -> Curve:
        """The variation explained at a few values of K, the suggested one among them."""
        ks = tuple(k for k in sorted({*K_GRID, self.suggested_k}) if k <= self.max_k)
        found = (self._solve(k, q, "default", "none", (), ()).labels for k in ks)
        return Curve(ks, tuple(map(self.default.cells.explained, found)), self.suggested_k)

    def _feasible(self, k: int, steering: Steering) -> tuple[int, list[list[str]], list[str]]:
        """The nearest K that can be had, the stages of `pin_as_needed`, and notes."""
        needed = anchors(steering, k)[: min(len(self.album), MOST_K)]
        banned = set(self.bank.rows(steering.banned))
        added = [c for c in needed if banned.issuperset(self.bank.rows([c]))]
        stages = [added, [c for c in needed if c in steering.pinned], needed]
        words = len(self.bank) - len(banned) + len(added)
        if not words:
            raise KpcError("Every concept of this bank is banned; allow one again, or add another.")
        most, cause = min(
            (len(self.album), "the number of images"),
            (words, "the number of concepts"),
            (MOST_K, "the most that kpc makes"),
        )
        if k > most:
            return most, stages, [f"K was lowered from {k} to {most}, {cause}."]
        if k < len(needed):
            return len(needed), stages, [f"K was raised to {len(needed)}, to keep your edits."]
        return int(k), stages, []

    def _solve_afresh(
        self,
        k: int,
        q: float,
        method: str,
        adapter: str,
        banned: tuple[str, ...],
        pins: tuple[str, ...],
    ) -> Solution:
        pinned = np.array([self._vector(pin) for pin in pins], np.float32)
        pinned = pinned.reshape(len(pins), self.images.shape[1])
        barred = np.array(self.bank.rows((*banned, *pins)), int)
        if method == "paper":
            return self.paper.solve(k, q, pinned, barred, adapter)
        return self.default.solve(k, q, pinned, barred)

    def _vector(self, concept: str) -> Floats:
        if rows := self.bank.rows([concept]):
            return self.concept_vectors[rows[0]]
        return phrase_vectors([self.bank.prompt.replace("{}", concept)], self.album.model)[0]


def check_choices(k: int | None, q: float | None, method: str, adapter: str = "tuned") -> None:
    if k is not None and not (isinstance(k, Integral) and k >= 1):
        raise KpcError(f"K is the number of groups, so it cannot be {k}; give 1 or more.")
    if q is not None and not 0 <= q <= 1:
        raise KpcError(f"q is a share of the bank, so it cannot be {q}; give a number from 0 to 1.")
    if method not in METHODS:
        raise KpcError(f"There is no method {method!r}; use {' or '.join(METHODS)}.")
    if adapter not in ADAPTERS:
        raise KpcError(f"There is no adapter {adapter!r}; use one of {', '.join(ADAPTERS)}.")
