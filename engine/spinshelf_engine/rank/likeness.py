"""How alike a text or a paper is to other papers: by their words, and by their meaning where they are encoded."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from scipy.sparse import csr_array

from spinshelf_engine.domain.records import Record
from spinshelf_engine.graph.arrays import Array, largest, ranges
from spinshelf_engine.graph.spin import Spin, degrees_at
from spinshelf_engine.graph.terms import phrase_terms, word_terms

UNRELATED = 0.2
"""Two texts whose vectors have a smaller cosine have nothing to do with each other."""
CLOSE = 0.155
"""With a cosine this far above that, they are close. Few questions come as close to any paper of another field."""

_PEAK = 10
_CLOSEST, _FAR, _FALL = 50, 100, 4.5
"""The papers closest to a text stand in for it. Their say falls by e⁻⁴·⁵ from the first paper to the hundredth."""
_LUCK = 0.7
"""The top of a list is taken by papers that lie above the line. So a guess does too, by this share of their scatter."""
_ABSTRACT = 35
"""A text with this many different words is halfway between a question and an abstract."""
_SENTENCE_END = re.compile(r"(?<=[^A-Z][.?!])\s+(?=[A-Z(©])")
_MOST_SENTENCES = 20


def peak(values: Array) -> Array:
    """The mean of the ten largest values along the last axis. It is never 0, so that it can serve as a scale."""
    if values.shape[-1] > _PEAK:
        values = np.partition(values, -_PEAK)[..., -_PEAK:]
    mean: Array = values.sum(-1) / np.float32(max(values.shape[-1], 1)) + np.float32(1e-30)
    return mean


def by_words(spin: Spin, papers: Array, others: Array) -> Array:
    """Papers × others: from 0, no term in common, to 1."""
    found: Array = (spin.words[papers] @ spin.words[others].T).toarray()
    return found


def words_of(spin: Spin, paper: int) -> Array:
    """Its weight for every term."""
    words = spin.words
    its, dense = slice(*words.indptr[paper : paper + 2]), np.zeros(words.shape[1], np.float32)
    dense[words.indices[its]] = words.data[its]
    return dense


def by_words_to(spin: Spin, paper: int, others: Array) -> Array:
    """`by_words` for one paper. Slicing a sparse matrix would take ten times as long."""
    words, lengths = spin.words, degrees_at(spin.words, others)
    entries = ranges(words.indptr[others], lengths)
    products = words.data[entries] * words_of(spin, paper)[words.indices[entries]]
    return np.bincount(np.repeat(np.arange(len(others)), lengths), products, len(others))


def having(spin: Spin, phrase: str) -> Array:
    """A mask of the papers whose title or abstract has a word or phrase, in any of its forms."""
    columns = spin.lexicon.columns(phrase_terms(phrase) or word_terms(phrase))
    if not len(columns) or (columns < 0).any():
        return np.zeros(len(spin), bool)
    found: Array = spin.words[:, columns].sign().sum(axis=1) == len(columns)
    return found


def abstractness(text: str) -> float:
    """From 0, for a question, to 1."""
    return 1 - 1 / (1 + (len(word_terms(text)) / _ABSTRACT) ** 4)


def likeliest(spin: Spin, library: Array, matches: list[Array], most: int) -> Array:
    """The library, and then the papers whose words are most like it or best match some text. Of equals, the newer."""
    alike = [spin.words @ spin.words[library].sum(axis=0), *matches]
    chances = np.max([each / peak(each) for each in alike], axis=0) + spin.statistics.recency / 100
    chances[library] = np.inf
    return largest(chances, most)


class Meaning:
    """The vectors of a graph's papers. One that waits to be encoded, or is in an unknown language, has zeros."""

    def __init__(self, vectors: Array, rows: Array, encode: Callable[[str], Array]) -> None:
        """`rows` has each paper's place among the vectors."""
        self._vectors, self._rows, self._encode = vectors, rows, lru_cache(64)(encode)
        self.known: Array = np.einsum("ij,ij->i", vectors, vectors)[rows] > 0

    def understands(self, text: str) -> bool:
        return bool(self.known.any() and self._encode(text).any())

    def to_text(self, text: str) -> Array:
        """For every paper, how far its cosine with the text is above `UNRELATED`."""
        return self._to(self._encode(text))

    def between(self, papers: Array, others: Array) -> Array:
        """The same for papers × others. No paper is like itself."""
        cosines = self._vectors[self._rows[papers]] @ self._vectors[self._rows[others]].T
        found: Array = np.maximum(cosines - UNRELATED, 0) * (papers[:, None] != others)
        return found

    def to_centre(self, papers: Array, weights: Array) -> Array:
        """The same for every paper, with the mean of these."""
        # As a sparse row, the weights take their sum without a copy of each vector.
        row = csr_array((weights, self._rows[papers], [0, len(papers)]), (1, len(self._vectors)))
        return self._to((row @ self._vectors)[0] / max(weights @ self.known[papers], 1e-9))

    def closest_sentence(self, record: Record, start: str | int) -> str:
        """Of the abstract, the one that is closest to a text, or to the paper at a position. "" without one."""
        vector = self._encode(start) if isinstance(start, str) else self._vectors[self._rows[start]]
        sentences = _SENTENCE_END.split(record.abstract)[:_MOST_SENTENCES]
        return max(sentences, key=lambda sentence: float(self._encode(sentence) @ vector))

    def _to(self, vector: Array) -> Array:
        found: Array = np.maximum(self._vectors @ vector.astype(np.float32) - UNRELATED, 0)[self._rows]
        return found


def guessed(meaning: Array, words: Array, known: Array, usual: slice = slice(None)) -> Array:
    """Likeness by meaning, in which a paper that has none is given what others with its likeness by words have.

    The line is fitted on the `usual` papers, above all on those most alike, since they compete for the top.
    """
    most = words[usual].max(initial=0)
    if known.all() or not most:
        return meaning
    seen = known[usual] & (words[usual] > 0)
    # Two further points set the line while few papers are encoded.
    x = np.append(words[usual][seen] / most, [0, 1])
    y = np.append(meaning[usual][seen], [0, meaning[usual].max()])
    says = np.maximum(x, 0.1) ** 2
    slope, level = np.polyfit(x, y, 1, w=says)
    level += _LUCK * np.sqrt(np.average((y - level - slope * x) ** 2, weights=says**2))
    return np.where(known | (words == 0), meaning, np.maximum(level + max(slope, 0) * words / most, 0))


@dataclass(frozen=True)
class ToText:
    """Each paper's likeness to one text."""

    words: Array
    """On the scale of BM25."""
    meaning: Array
    """How far the cosine is above `UNRELATED`, or `guessed`. All are 0 if the text cannot be encoded."""
    known: Array
    """A mask of the papers whose meaning is not guessed."""

    @classmethod
    def of(cls, spin: Spin, text: str, words: Array, meaning: Meaning | None) -> "ToText":
        """From BM25. That counts each word of the text once, so an abstract is compared as a paper is."""
        if (share := abstractness(text)) > 0.05:
            cosines = spin.words @ spin.lexicon.of_text(text)
            words = (1 - share) * words + share * cosines / peak(cosines) * peak(words)
        if meaning is None or not meaning.understands(text):
            return cls(words, np.zeros_like(words), np.zeros(len(words), bool))
        return cls(words, guessed(meaning.to_text(text), words, meaning.known), meaning.known)

    @cached_property
    def is_close(self) -> Array:
        """A mask of the papers that are close in meaning."""
        found: Array = self.known & (self.meaning >= CLOSE)
        return found

    @cached_property
    def both(self) -> Array:
        found: Array = self.words / peak(self.words) + self.meaning / peak(self.meaning)
        return found

    def closest(self, without: Array) -> tuple[Array, Array]:
        """The papers that stand in for the text, rising, and the say of each."""
        both = self.both.copy()
        both[without] = 0
        best = largest(both, _FAR)
        papers = np.sort(best[both[best] > 0][:_CLOSEST])
        first, last = both[best].max(initial=0), both[best[-1]] if len(best) == _FAR else 0
        return papers, np.exp(_FALL * (both[papers] - first) / max(first - last, 1e-9), dtype=np.float32)
