"""How good a paper is for a reader, whatever the model and the other candidates.

A paper's level is 1 if it fits the reader's papers as well as each of those usually fits the others. A text has
a scale of its own, and the better of the two levels counts.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from spinshelf_engine.domain.ranking import Strength
from spinshelf_engine.graph.arrays import Array, Matrix, evenly, largest, owners, with_values
from spinshelf_engine.graph.spin import Spin, degrees_at
from spinshelf_engine.graph.terms import word_terms
from spinshelf_engine.rank.likeness import CLOSE, UNRELATED, ToText, by_words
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
"""A library of near-identical papers would set a standard that no other paper meets. So where its papers are more
alike than this, pair by pair, the traits that set it apart from the pool count for more."""
_LIBRARY_SAMPLE, _USUAL_SAMPLE = 1_000, 200
_FEWEST_TERMS = 4
"""A paper with fewer terms that any other has is mostly about something else. An author, tag or citation
in common with the reader's papers counts as two."""
_PER_CITATION = 0.21
"""The least level for each citation to or from the reader's papers: three make a paper fair, and five strong."""
_COSINES = (UNRELATED, UNRELATED + CLOSE, 0.52, 1)
"""With a text: those of a paper that is unrelated, just fair, just strong, and the text itself."""
_MOST_WORDS = 0.7
"""A paper that has this share of a text's words, by their rarity, is at least fair."""
_ANSWERED = 0.052
"""Where `_answered` is less, no paper is fair by BM25 alone. It is less for nearly all questions from another field."""
_SMALLEST_POOL = 1_000
"""A smaller one may hold only the results of a search for the text, all with its words. So it is taken to have this
many papers, of which the others lack them."""
_BEST = 10


def strength_of(level: float) -> Strength:
    return Strength.STRONG if level >= STRONG else Strength.FAIR if level >= FAIR else Strength.WEAK


class _Standard(NamedTuple):
    ours: Traits
    size: int
    per_fit: Array
    """What one unit of each fit adds to a level."""
    is_ours: Array
    """1 for each paper that the standard stands on."""


@dataclass(frozen=True)
class StrengthScale:
    spin: Spin
    reader: Reader
    to_text: Callable[[str], ToText]

    def levels(self, papers: Array) -> Array:
        levels = self._by_papers(papers)
        return np.maximum(levels, self._text.levels(papers)) if self.reader.about else levels

    @cached_property
    def _text(self) -> "_TextScale":
        return _TextScale(self.spin, self.reader.about, self.to_text(self.reader.about))

    def _by_papers(self, papers: Array) -> Array:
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
        fit = fits @ standard.per_fit
        fit = np.where(clues < _FEWEST_TERMS, np.minimum(fit, clues / _FEWEST_TERMS), fit)
        levels: Array = np.maximum(fit, cited)
        return levels

    @cached_property
    def _standard(self) -> _Standard | None:
        papers = evenly(self.reader.papers, _LIBRARY_SAMPLE)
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
        is_ours[self.reader.papers] = 1
        return _Standard(ours, len(papers), per_fit, is_ours)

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


class _TextScale:
    """By meaning for a paper that is encoded, and otherwise by words."""

    def __init__(self, spin: Spin, text: str, likeness: ToText) -> None:
        self._spin, self._likeness = spin, likeness
        columns = spin.lexicon.columns(word_terms(text))
        self._words = columns[columns >= 0]
        self._padding = np.log(max(1, _SMALLEST_POOL / max(len(spin), 1)))
        self._rarest = 1 + np.log(1 + len(spin) / 2) + self._padding
        rarities = spin.lexicon.rarity[self._words] + self._padding
        self._shares = rarities / max(rarities.sum() + self._rarest * (columns < 0).sum(), 1)
        best = largest(likeness.words, _BEST)
        best = best[likeness.words[best] > 0]
        self._usual = float(likeness.words[best].mean()) if len(best) else 1.0
        self._most = FAIR * np.cbrt(self._answered(best) / _ANSWERED)

    def _answered(self, best: Array) -> float:
        """If a pool speaks of a text, the best matches score well, have its words in their titles, and are alike."""
        in_titles = self._shares @ (self._spin.titles[best][:, self._words].sum(axis=0) > 0)
        pairs = by_words(self._spin, best, best)[np.triu_indices(len(best), 1)]
        score = self._usual + self._padding * self._spin.words[best][:, self._words].nnz / max(len(best), 1)
        return float(score / (self._rarest - 1) * in_titles * pairs.sum() / max(len(pairs), 1))

    def levels(self, papers: Array) -> Array:
        words, meaning, known = (
            each[papers] for each in (self._likeness.words, self._likeness.meaning, self._likeness.known)
        )
        has = self._spin.words[papers][:, self._words].toarray() > 0
        # One word can mean two things, as "tell" does.
        has_several = has.sum(axis=1) > 1
        by_bm25 = np.minimum(STRONG * words / self._usual, np.where(has_several, self._most, FAIR / 2))
        levels = np.where(known, np.interp(meaning + UNRELATED, _COSINES, (0, FAIR, STRONG, 2)), by_bm25)
        levels = np.maximum(levels, FAIR * (has @ self._shares) / _MOST_WORDS)
        # A few typed words have a low cosine even with a paper that is named after them.
        is_its_title = (self._spin.titles[papers][:, self._words].toarray() > 0) @ self._shares > 0.99
        levels = np.maximum(levels, STRONG * is_its_title)
        capped: Array = np.where(has_several, levels, np.minimum(levels, 1))
        return capped
