"""How good a paper is for a reader, whatever the model and the other candidates.

A paper's level is 1 if it fits the reader's papers as well as each of those usually fits the others.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from spinshelf_engine.domain.ranking import Strength
from spinshelf_engine.graph.arrays import Array, Matrix, evenly, largest, owners, with_values
from spinshelf_engine.graph.spin import Spin, degrees_at
from spinshelf_engine.rank.reader import Reader
from spinshelf_engine.rank.traits import Traits, traits_of, usual_traits

FAIR, STRONG = 0.62, 1.05
"""The least level of each."""

_MEASURES = np.array([0.7, 0.3])
"""Likeness to the library tells its field from others. Traits that it favours tell its subject from the field."""
_ADDED = 2.5
_NOTABLY = 0.05
_OF_ITSELF = 0.1
"""A paper's fit with itself counts this much in the usual fit, so that a few unlike seeds still set a standard."""
_TIGHTEST = 0.15
"""Papers that are more alike than this, pair by pair, set no higher standard for the traits that they favour: few
others could meet it. What every paper has, such as a stock phrase, is still held to their own."""
_LIBRARY_SAMPLE, _USUAL_SAMPLE = 1_000, 200
_FEWEST_TERMS = 4
"""A paper with fewer terms that any other has is mostly about something else. An author, tag or citation
in common with the reader's papers counts as two."""
_PER_CITATION = 0.21
"""The least level for each citation to or from the reader's papers: three make a paper fair, and five strong."""
_CLOSEST, _CLOSE = 25, 0.1
"""The papers closest to a text stand in for it, and in full if they are this like it."""
_STAND_IN_FIT = 1.8


def strength_of(level: float) -> Strength:
    return Strength.STRONG if level >= STRONG else Strength.FAIR if level >= FAIR else Strength.WEAK


class _Standard(NamedTuple):
    ours: Traits
    size: int
    per_fit: Array
    """What one unit of each fit adds to a level."""
    trust: float
    is_ours: Array
    """1 for each paper that the standard stands on."""


@dataclass(frozen=True)
class StrengthScale:
    spin: Spin
    reader: Reader

    def levels(self, papers: Array) -> Array:
        standard = self._standard
        if standard is None:
            return np.zeros(len(papers))
        rows = traits_of(self.spin, papers)
        fits = self._fits(rows, standard.ours, standard.size)
        is_shared_link = (rows.indices >= 2 * self.spin.words.shape[1]) & (
            standard.ours.counts[rows.indices] > 0
        )
        clues = degrees_at(self.spin.words, papers) + 2 * np.bincount(
            owners(rows), is_shared_link, len(papers)
        )
        links = self.spin.citations.forward[papers] + self.spin.citations.backward[papers]
        cited = np.minimum(_PER_CITATION * (links.sign() @ standard.is_ours), STRONG + 1e-6) + 1e-6
        # Stand-ins for a text fit each other however little they fit the text.
        fit = np.minimum(fits @ standard.per_fit, _STAND_IN_FIT if self.reader.about else np.inf)
        fit = np.where(clues < _FEWEST_TERMS, np.minimum(fit, clues / _FEWEST_TERMS), fit)
        levels: Array = np.maximum(standard.trust * fit, cited)
        return levels

    @cached_property
    def _standard(self) -> _Standard | None:
        papers, trust = evenly(self.reader.papers, _LIBRARY_SAMPLE), 1.0
        if self.reader.about and len(papers) < _CLOSEST:
            alike = self.spin.relevance(self.reader.about)
            closest = largest(alike, _CLOSEST - len(papers))
            closest = closest[alike[closest] > 0]
            known = self.spin.lexicon.share_known(self.reader.about)
            closeness = np.append(np.ones(len(papers)), np.minimum(alike[closest] / _CLOSE, 1) * known)
            papers, trust = np.union1d(papers, closest), float(closeness.sum() / max(len(closeness), 1))
        if not len(papers):
            return None
        rows = traits_of(self.spin, papers)
        ours, sample = Traits.of(rows), rows[evenly(np.arange(len(papers)), _USUAL_SAMPLE)]
        with_others, with_all = (self._fits(sample, ours, len(papers), alone) for alone in (True, False))
        usual = np.median(with_others + _OF_ITSELF * (with_all - with_others), axis=0)
        per_likeness, per_favour = _MEASURES / np.maximum(usual[:2], 1e-9)
        eased = max(1, usual[0] / (_TIGHTEST * len(papers)))
        per_fit = np.array([per_likeness, eased * per_favour, (eased - 1) * per_likeness])
        is_ours = np.zeros(len(self.spin))
        is_ours[papers], is_ours[self.reader.papers] = trust, 1
        return _Standard(ours, len(papers), per_fit, trust, is_ours)

    def _fits(self, rows: Matrix, ours: Traits, size: int, without_itself: bool = False) -> Array:
        """For each paper: the two `_MEASURES`, and the part of the first that comes from favoured traits."""
        likeness = ours.weights[rows.indices] - without_itself * rows.data
        counts = ours.counts[rows.indices] - without_itself
        expected = usual_traits(self.spin).counts[rows.indices] * (size - without_itself)
        favour = np.maximum(np.log((counts + _ADDED) / (expected + _ADDED)), 0)
        sums: list[Array] = [
            with_values(rows, rows.data * each).sum(axis=1)
            for each in (likeness, favour, likeness * (favour > _NOTABLY))
        ]
        return np.stack(sums, axis=1)
