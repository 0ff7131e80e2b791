"""What two papers have in common, whoever the reader is."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from spinshelf_engine.domain.preferences import Facet
from spinshelf_engine.domain.records import Record
from spinshelf_engine.domain.stop_words import STOP_WORDS
from spinshelf_engine.domain.terms import stem, words
from spinshelf_engine.domain.wording import quoted
from spinshelf_engine.graph.arrays import Array, row
from spinshelf_engine.graph.namesakes import is_doubtful
from spinshelf_engine.identity import titles
from spinshelf_engine.identity.likeness import same_authors, years_apart
from spinshelf_engine.rank.explain.generic_words import is_generic
from spinshelf_engine.rank.explain.naming import facet_names
from spinshelf_engine.rank.explain.phrases import WORTH_NAMING, as_written, vocabulary_of
from spinshelf_engine.rank.likeness import by_words_to
from spinshelf_engine.rank.model import Corpus

_KEPT = 10_000
_TITLE = 68
_MOST_AUTHORS = 12
_ALIKE = 0.25
_YEARS_BETWEEN_VERSIONS = 4


class Wording(NamedTuple):
    """The one or two phrases that best say what two papers share."""

    phrases: list[str]
    weight: float
    is_subject: bool


class Pairs:
    """It remembers its answers, because a list after a rating asks nearly what the list before it did."""

    def __init__(self, corpus: Corpus) -> None:
        self.spin, self.corpus = corpus.spin, corpus
        remembered = lru_cache(_KEPT)
        self.record, self.title = remembered(self._record), remembered(self._title)
        self.names, self.wording = remembered(self._names), remembered(self._wording)
        self.nearest, self.beyond_doubt = remembered(self._nearest), remembered(self._beyond_doubt)
        self.siblings, self.are_versions = remembered(self._siblings), remembered(self._are_versions)

    def _record(self, paper: int) -> Record:
        return self.corpus.records([paper]).get(paper, Record())

    def _title(self, paper: int) -> str:
        record = self.record(paper)
        return quoted(record.title or record.doi or "Untitled", _TITLE)

    def _names(self, facet: Facet, paper: int) -> dict[int, str]:
        return facet_names(self.spin, facet, paper, self.record(paper))

    def _nearest(self, paper: int, others: tuple[int, ...]) -> int:
        """The one whose words are most like this paper's."""
        return others[int(by_words_to(self.spin, paper, np.array(others)).argmax())]

    def _wording(self, paper: int, other: int) -> Wording | None:
        records = self.record(paper), self.record(other)
        shared = vocabulary_of(self.spin).shared(*records)
        best = ([phrase for phrase in shared if phrase.is_subject] or shared)[:2]
        best = [phrase for phrase in best if phrase.weight >= WORTH_NAMING * best[0].weight]
        if not best:
            return None
        weight = best[0].weight + sum(phrase.weight for phrase in best[1:]) / 3
        return Wording([as_written(each.text, *records) for each in best], weight, best[0].is_subject)

    def _beyond_doubt(self, author: int, paper: int, others: tuple[int, ...]) -> tuple[int, ...]:
        """Those of an author's papers that cannot well be by a namesake of this paper's author."""

        def signed(each: int) -> tuple[str, Record]:
            return self.names(Facet.AUTHOR, each).get(author, ""), self.record(each)

        sure: list[int] = []
        for other in others:
            if not is_doubtful(*signed(paper), *signed(other)):
                sure.append(other)
            # Beside several papers that are surely theirs, one signed with an initial is no longer in doubt.
            if len(sure) >= min(max(len(others) / 2, 2), 4):
                return others
        return tuple(sure)

    def _siblings(self, paper: int) -> Array:
        """The papers that have half of its authors and many of its words, the most alike first."""
        authors = row(self.spin.authors.forward, paper)[:_MOST_AUTHORS].tolist()
        written = [row(self.spin.authors.backward, author) for author in authors]
        others, shared = np.unique(np.concatenate([[paper], *written]), return_counts=True)
        others = others[(shared >= len(authors) / 2) & (others != paper)]
        likeness = by_words_to(self.spin, paper, others)
        siblings: Array = others[np.argsort(-likeness)[: (likeness > _ALIKE).sum()]]
        return siblings

    def _are_versions(self, paper: int, sibling: int) -> bool:
        """A conference paper often has another title in its journal, but seldom another subject in its title."""
        a, b = self.record(paper), self.record(sibling)
        ours, theirs = (
            {stem(word): word for word in words(each.title) if word not in STOP_WORDS} for each in (a, b)
        )
        return (
            len(ours.keys() & theirs.keys()) >= max(0.7 * min(len(ours), len(theirs)), 3)
            and sum(not is_generic((ours | theirs)[key]) for key in ours.keys() ^ theirs.keys()) <= 1
            and same_authors(a, b)
            and (years_apart(a, b) or 0) <= _YEARS_BETWEEN_VERSIONS
            and not titles.are_siblings(a.title, b.title)
        )
