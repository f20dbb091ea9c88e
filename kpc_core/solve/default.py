"""The default method: facility location on centred vectors, refined by a Gaussian mixture."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kpc_core.arrays import Floats, Ints, unit
from kpc_core.solve import facility
from kpc_core.solve.cells import Cells
from kpc_core.solve.crowding import Crowding
from kpc_core.solve.knee import suggest_k
from kpc_core.solve.mixture import Fit, Mixture, evening
from kpc_core.solve.one_core import one_core
from kpc_core.solve.polish import polish
from kpc_core.solve.shortlist import Shortlist
from kpc_core.solve.solution import Solution, distinct_best

EVENING, EVENING_WHEN_LOPSIDED = 0.45, 0.5
CONCEPT_CENTRING = 0.8  # short of 1, so that a group that is the whole album gets a true concept
FEWEST_IMAGES = 5  # in a suggested group, on average


@dataclass(frozen=True, eq=False)
class Problem:
    """One weighting of the cells, as an instance of facility location."""

    weights: Floats  # (cells,), summing to one
    power: float  # given to `evening`
    scales: Floats  # (words,), from `evening`
    gains: Floats  # (cells, words)


class DefaultSolver:
    @one_core()
    def __init__(self, images: Floats, concepts: Floats) -> None:
        self._concepts = concepts
        self.cells = Cells(images)
        self.shortlist = Shortlist(self.cells, concepts)
        self._even = self.cells.sizes / len(images)

    @one_core()
    def solve(self, k: int, q: float, pinned: Floats, barred: Ints) -> Solution:
        """`pinned` (p, d) are among the k; the bank rows in `barred` cannot be chosen."""
        cells, pins = self.cells, len(pinned)
        rows = np.setdiff1d(self.shortlist.at(q, k + len(barred)), barred)
        words = self._words(rows, pinned)
        cosines, mixture = cells.centres @ words.T, Mixture(cells, words, pins)
        problems = (
            self._problem(cosines, self._even, EVENING),
            self._problem(cosines, self._crowding.weights(k), EVENING_WHEN_LOPSIDED),
        )
        starts = [facility.narrow_search(problem.gains, k, range(pins)) for problem in problems]
        fits = [self._fit(mixture, *pair) for pair in zip(problems, starts, strict=True)]
        problem, fit = max(zip(problems, fits, strict=True), key=lambda pair: pair[1].merit)
        fit = polish(mixture, fit)

        members = cells.members(fit.shares.argmax(0), k)[pins:] + 1e-6
        fitting = members @ cosines / members.sum(1, keepdims=True)
        fitting = (fitting - CONCEPT_CENTRING * problem.weights @ cosines) * problem.scales
        chosen = distinct_best(fitting[:, pins:])
        weights, power = problem.weights, problem.power

        def gap() -> float | None:
            """The gains are worked out again, since they are too large to keep with a solution."""
            gains = self._problem(cells.centres @ self._words(rows, pinned).T, weights, power).gains
            return facility.gap(gains, np.r_[:pins, pins + chosen]) if k > 1 else None

        return Solution(rows[chosen], fit.logits.T, mixture.logits(fit), gap)

    @cached_property
    @one_core()
    def suggested_k(self) -> int:
        (gains,) = self._gains([1.0])
        return suggest_k(gains, max(len(self.cells.images) // FEWEST_IMAGES, 2))

    @one_core()
    def first_labels(self, k: int, qs: Sequence[float]) -> list[Ints]:
        """For each q, the groups that the best k concepts make before the mixture refines them."""
        return [
            gains[:, facility.narrow_search(gains, k)].argmax(1)[self.cells.of_image]
            for gains in self._gains(qs, k)
        ]

    def _gains(self, qs: Sequence[float], least: int = 1) -> Iterator[Floats]:
        """Neighbouring values of q share most of their words."""
        shortlists = [self.shortlist.at(q, least) for q in qs]
        rows = np.unique(np.concatenate(shortlists))
        cosines = self.cells.centres @ self._words(rows).T
        for shortlist in shortlists:
            own = cosines.take(np.searchsorted(rows, shortlist), axis=1)
            yield self._problem(own, self._even, EVENING).gains

    @cached_property
    def _crowding(self) -> Crowding:
        return Crowding(self.cells, self._words(self.shortlist.at(1.0)))

    def _words(self, rows: Ints, *before: Floats) -> Floats:
        return unit(np.vstack([*before, self._concepts[rows]]) - self.shortlist.mean)

    def _problem(self, cosines: Floats, weights: Floats, power: float) -> Problem:
        """Gains are centred on the album: what all its images share tells no group apart."""
        lengths = np.linalg.norm(self.cells.centres - weights @ self.cells.centres, axis=1)
        gains = (cosines - weights @ cosines) / np.sqrt(lengths + 1e-3)[:, None]
        scales = evening(weights @ gains**2, power)
        gains *= weights[:, None]
        gains *= scales
        return Problem(weights, power, scales, gains)

    def _fit(self, mixture: Mixture, problem: Problem, chosen: Ints) -> Fit:
        labels = problem.gains[:, chosen].argmax(1)[self.cells.of_image]
        return mixture.fit(np.eye(len(chosen), dtype=np.float32)[:, labels])
