"""Walks that start from a text: to the papers closest to it, and on to what those are linked to."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from spinshelf_engine.domain.ranking import Evidence, Kind, Reason
from spinshelf_engine.domain.wording import listed, quoted
from spinshelf_engine.graph.arrays import Array, Matrix, largest
from spinshelf_engine.graph.spin import Links, Spin, degrees, degrees_at
from spinshelf_engine.graph.terms import Spellings
from spinshelf_engine.rank.explain.generic_words import is_generic
from spinshelf_engine.rank.explain.naming import without_parts
from spinshelf_engine.rank.model import Corpus
from spinshelf_engine.rank.paths.adjustments import SHORTLIST
from spinshelf_engine.rank.paths.features import concave, peak
from spinshelf_engine.rank.reader import Reader

_CLOSEST = 100
_COUNTS_AS = 5
"""The text counts as much as this many of the reader's papers."""
_ABSTRACT_TERMS = 30
_SHOWN = 5

Ties = Callable[[Spin, Array, Array], Matrix]
"""Some papers × the closest papers: how strongly each two are linked."""


def _sharing(links: Callable[[Spin], Links]) -> Ties:
    def ties(spin: Spin, papers: Array, closest: Array) -> Matrix:
        theirs, ours = (links(spin).forward[each] for each in (papers, closest))
        for rows in (theirs, ours):
            sizes = np.repeat(degrees(rows), degrees(rows)) * degrees_at(links(spin).backward, rows.indices)
            rows.data = sizes.astype(np.float32) ** -0.25
        return theirs @ ours.T

    return ties


class TextPath(NamedTuple):
    name: str
    label: str
    kind: Kind
    route: str
    weights: tuple[float, float]
    """Of its value and of the concave form, fitted on the `about` tasks that `bench cut` makes."""
    ties: Ties | None = None
    verb: str = ""


_MATCHES = TextPath("matches-text", "matches your text", Kind.WORDS, "Q-W-P", (1.5, 1.2))
TEXT_PATHS = (
    TextPath(
        "cited-by-closest",
        "cited by the closest papers",
        Kind.CITATION,
        "Q-W-P-P",
        (0, 1.2),
        lambda spin, papers, closest: spin.citations.backward[papers][:, closest],
        "is cited by",
    ),
    TextPath(
        "cites-closest",
        "cites the closest papers",
        Kind.CITATION,
        "Q-W-P-P",
        (0.1, 0.7),
        lambda spin, papers, closest: spin.citations.forward[papers][:, closest],
        "cites",
    ),
    TextPath(
        "references-of-closest",
        "references of the closest papers",
        Kind.NEIGHBOUR,
        "Q-W-P-R-P",
        (0, 0.6),
        _sharing(lambda spin: spin.references),
        "shares references with",
    ),
    TextPath(
        "cited-with-closest",
        "cited with the closest papers",
        Kind.NEIGHBOUR,
        "Q-W-P-P-P",
        (0, 0.9),
        _sharing(lambda spin: Links(spin.citations.backward, spin.citations.forward)),
        "has been cited together with",
    ),
    TextPath(
        "authors-of-closest",
        "authors of the closest papers",
        Kind.AUTHOR,
        "Q-W-P-A-P",
        (0, 0.45),
        _sharing(lambda spin: spin.authors),
        "shares an author with",
    ),
    TextPath(
        "tags-of-closest",
        "tags of the closest papers",
        Kind.TAG,
        "Q-W-P-T-P",
        (0, 0.65),
        _sharing(lambda spin: spin.tags),
        "shares a tag with",
    ),
)
_ADJUSTMENTS = {"age": -0.35, "citations": 0.65, "recent-citations": 0.3, "venue-citations": 0.25}


def say_of_text(reader: Reader) -> float:
    """Its share of the score, from 0 to 1."""
    return _COUNTS_AS / (_COUNTS_AS + len(reader.papers)) if reader.about else 0


def closest_of(relevance: Array) -> Array:
    closest = largest(relevance, _CLOSEST)
    return closest[relevance[closest] > 0]


class FromText:
    def __init__(self, spin: Spin, text: str) -> None:
        self._spin, self._text, self._relevance = spin, text, spin.relevance(text)
        self._closest = closest_of(self._relevance)
        self._says = (self._relevance[self._closest] / self._relevance.max(initial=1e-9)) ** 3

    def adjustments(self, names: list[str]) -> Array:
        """Their weights. A few words match many subjects, so fame must not decide among those."""
        terms = self._spin.lexicon.of_text(self._text).nnz
        return np.array([_ADJUSTMENTS.get(name, 0) * min(terms / _ABSTRACT_TERMS, 1) for name in names])

    def promising(self, eligible: Array, count: int) -> Array:
        """The best first."""
        candidates = np.flatnonzero(eligible)
        alike, cited = (
            self._relevance[candidates],
            (self._spin.citations.forward[self._closest].T @ self._says)[candidates],
        )
        promise = alike / (peak(alike) + 1e-30) + cited / (peak(cited) + 1e-30)
        found: Array = candidates[largest(promise, count)]
        return found

    def features(self, papers: Array) -> Array:
        """Papers × `_MATCHES` and `TEXT_PATHS` × the two forms. The first `SHORTLIST` papers set the scales."""
        reached = np.stack(
            [self._relevance[papers], *(self._ties(path, papers) @ self._says for path in TEXT_PATHS)]
        )
        scaled = (reached / (peak(reached[:, :SHORTLIST])[:, None] + 1e-30)).T.astype(float)
        return np.stack([scaled, concave(scaled)], axis=-1)

    def contributions(self, papers: Array) -> Array:
        found: Array = (self.features(papers) * [path.weights for path in (_MATCHES, *TEXT_PATHS)]).sum(
            axis=-1
        )
        return found

    def _ties(self, path: TextPath, papers: Array) -> Array:
        assert path.ties
        ties: Array = path.ties(self._spin, papers, self._closest).toarray() * (
            papers[:, None] != self._closest
        )
        return ties

    def reasons(self, corpus: Corpus, paper: int, contributions: Array) -> Iterator[Reason]:
        for path, value in zip((_MATCHES, *TEXT_PATHS), contributions.tolist(), strict=True):
            if value:
                text, evidence = (
                    (self._words(paper), ()) if path is _MATCHES else self._links(corpus, path, paper)
                )
                yield Reason(path.name, path.label, path.kind, value, text, evidence, route=path.route)

    def _words(self, paper: int) -> str:
        lexicon, spellings = self._spin.lexicon, Spellings(self._text)
        shared = self._spin.words[[paper]].multiply(lexicon.of_text(self._text)).tocsr()
        terms = lexicon.terms[shared.indices[largest(shared.data, 2 * _SHOWN)]].tolist()
        words = without_parts([word for word in map(spellings.of, terms) if word and not is_generic(word)])
        return (
            f"It shares {listed([quoted(word) for word in words[:3]]) or 'only common words'} with your text."
        )

    def _links(self, corpus: Corpus, path: TextPath, paper: int) -> tuple[str, tuple[Evidence, ...]]:
        ties = self._ties(path, np.array([paper]))[0] * self._says
        count = int(np.count_nonzero(ties))
        strongest = self._closest[largest(ties, min(count, _SHOWN))]
        records = corpus.records(strongest.tolist())
        evidence = tuple(
            Evidence(paper_id, records[at].title, None)
            for at, paper_id in zip(strongest.tolist(), self._spin.ids(strongest), strict=True)
            if at in records
        )
        named = f"{', including' if count > 1 else ':'} {quoted(evidence[0].title)}" if evidence else ""
        return (
            f"It {path.verb} {count} of the {len(self._closest)} papers closest to your text{named}.",
            evidence,
        )
