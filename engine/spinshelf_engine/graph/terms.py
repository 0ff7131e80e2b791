"""Text as terms: words and pairs of neighbouring words, weighted by TF-IDF."""

import re
from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise, starmap

import numpy as np
from scipy.sparse import csr_array

from spinshelf_engine.domain.hashing import hash64
from spinshelf_engine.domain.records import Record
from spinshelf_engine.domain.stop_words import STOP_WORDS, WORKFLOW_TAGS
from spinshelf_engine.domain.terms import UNSPACED, stem, words
from spinshelf_engine.domain.text import fold
from spinshelf_engine.graph.arrays import (
    Array,
    Matrix,
    Ragged,
    locate,
    mixed,
    mixed_pair,
    owners,
    places_in_rows,
)

_PUNCTUATION = re.compile(r"[.,;:!?()]")
_TERMS_PER_PAPER, _TERMS_IN_A_LARGE_POOL, _LARGE_POOL = 256, 96, 100_000
"""A large pool keeps only each paper's weightiest terms, to save memory and time."""
_SAMPLE = 60_000
_CHUNK = 5_000


def text_of(record: Record) -> str:
    return f"{record.title}. {record.abstract}"


def _tokens(text: str) -> list[str]:
    """Its words, and a number for each punctuation mark, since no pair reaches across either."""
    return words(_PUNCTUATION.sub(" 0 ", text))


@lru_cache(maxsize=1 << 17)
def _word_hash(word: str) -> int:
    """0 for what is no term and also ends a pair: a number, a single letter or a stop word."""
    if word in STOP_WORDS or word.isdigit() or (len(word) < 2 and not UNSPACED.match(word)):
        return 0
    return hash64(stem(word))


@lru_cache(maxsize=1 << 17)
def tag_hash(tag: str) -> int:
    """The same for every spelling of a tag, and 0 for one such as "to read" or a star."""
    folded = fold(tag)
    return 0 if not folded or folded.isdigit() or folded in WORKFLOW_TAGS else hash64(folded)


@lru_cache(maxsize=1 << 16)
def phrase_terms(phrase: str) -> tuple[int, ...]:
    """The terms that a text must have to hold this phrase; none if terms cannot tell."""
    hashes = list(map(_word_hash, _tokens(phrase)))
    if not all(hashes):
        return ()
    return tuple(hashes if len(hashes) == 1 else starmap(mixed_pair, pairwise(hashes)))


def word_terms(text: str) -> list[int]:
    """Its terms of one word, each once."""
    return list(dict.fromkeys(filter(None, map(_word_hash, words(text)))))


class Spellings:
    """Finds how one text spells a term."""

    def __init__(self, text: str) -> None:
        self._text = text.lower()
        tokens = _tokens(text)
        hashes = np.fromiter(map(_word_hash, tokens), np.int64, len(tokens))
        self._terms: list[int] = hashes.tolist() + mixed(hashes[:-1], hashes[1:]).tolist()
        accented = {fold(word): word for word in re.findall(r"\w+", self._text) if not word.isascii()}
        self._tokens: list[str] = [accented.get(token, token) for token in tokens]

    def of(self, term: int) -> str | None:
        if term not in self._terms:
            return None
        is_pair, place = divmod(self._terms.index(term), len(self._tokens))
        if not is_pair:
            return self._tokens[place]
        pair = self._tokens[place : place + 2]
        return next(
            (joined for gap in (" ", "-", "") if (joined := gap.join(pair)) in self._text), " ".join(pair)
        )


class _Numbering(dict[str, int]):
    """Numbers tokens as they come, so that a million texts can wait for the lexicon as 4 bytes a word."""

    def __init__(self) -> None:
        self.hashes = array("q", [0])

    def __missing__(self, token: str) -> int:
        word = _word_hash(token)
        if word:
            self.hashes.append(word)
        self[token] = len(self.hashes) - 1 if word else 0
        return self[token]


class Texts:
    """Texts, cut into words and waiting to be counted."""

    def __init__(self, *, with_pairs: bool = True) -> None:
        self._with_pairs = with_pairs
        self._numbering = _Numbering()
        self._words = array("i")
        self._starts = array("q", [0])

    def __len__(self) -> int:
        return len(self._starts) - 1

    def add(self, texts: Iterable[str]) -> None:
        for text in texts:
            self._words.extend(map(self._numbering.__getitem__, _tokens(text)))
            self._words.append(0)
            self._starts.append(len(self._words))

    def terms(self, rows: Array) -> tuple[Array, Array]:
        """Every occurrence of a term in these texts: (place in `rows`, term)."""
        chosen = Ragged(np.frombuffer(self._words, np.int32), np.frombuffer(self._starts, np.int64)).take(
            rows
        )
        hashes, holders = np.frombuffer(self._numbering.hashes, np.int64)[chosen.values], chosen.owners
        real = hashes != 0
        pairs = np.flatnonzero(real[:-1] & real[1:] & self._with_pairs)
        terms = np.concatenate([hashes[real], mixed(hashes[pairs], hashes[pairs + 1])])
        return np.concatenate([holders[real], holders[pairs]]), terms


@dataclass(frozen=True)
class Lexicon:
    """The terms that at least two papers share."""

    terms: Array
    rarity: Array
    """Inverse document frequency."""
    terms_per_paper: int

    @classmethod
    def fit(cls, texts: Texts) -> "Lexicon":
        sample = np.arange(0, len(texts), 1 + len(texts) // _SAMPLE)
        found = [np.zeros(0, np.int64)]
        for rows in _chunks(sample):
            holders, terms = texts.terms(rows)
            found.append(terms[np.unique(mixed(terms, holders.astype(np.int64)), return_index=True)[1]])
        terms, papers = np.unique(np.concatenate(found), return_counts=True)
        shared = papers > 1
        rarity = (1 + np.log((1 + len(sample)) / (1 + papers[shared]))).astype(np.float32)
        return cls(
            terms[shared], rarity, _TERMS_PER_PAPER if len(texts) < _LARGE_POOL else _TERMS_IN_A_LARGE_POOL
        )

    def columns(self, terms: Iterable[int]) -> Array:
        return locate(self.terms, np.fromiter(terms, np.int64))

    def shares(self, columns: Array) -> Array:
        """The share of papers that have each term."""
        found: Array = np.exp(1 - self.rarity[columns])
        return found

    def of_text(self, text: str) -> Array:
        """As a dense row."""
        texts = Texts()
        texts.add([text])
        return self.weigh(texts).toarray().ravel()

    def weigh(self, texts: Texts) -> Matrix:
        """A row of unit length for each text, holding its weightiest terms."""
        # Stacking the parts at the end would hold all of them twice.
        values, columns, lengths = array("f"), array("i"), [np.zeros(1, np.int32)]
        for rows in _chunks(np.arange(len(texts))):
            part = self._weigh(texts, rows)
            values.frombytes(part.data.tobytes())
            columns.frombytes(part.indices.astype(np.int32).tobytes())
            lengths.append(np.diff(part.indptr))
        starts = np.cumsum(np.concatenate(lengths), dtype=np.int32)
        entries = np.frombuffer(values, np.float32), np.frombuffer(columns, np.int32), starts
        return csr_array(entries, shape=(len(texts), len(self.terms)))

    def _weigh(self, texts: Texts, rows: Array) -> Matrix:
        holders, terms = texts.terms(rows)
        # Looking up in sorted order is several times faster than in the order of the text.
        distinct, inverse = np.unique(terms, return_inverse=True)
        columns = locate(self.terms, distinct).astype(np.int32)[inverse]
        known = columns >= 0
        counts = np.ones(known.sum(), np.float32), (holders[known], columns[known])
        matrix = csr_array(counts, shape=(len(rows), len(self.terms)))
        matrix.data = (1 + np.log(matrix.data)) * self.rarity[matrix.indices]

        lengths, row_of = np.diff(matrix.indptr), owners(matrix)
        by_weight = np.argsort(row_of + 1 / (1 + matrix.data.astype(np.float64)), kind="stable")
        matrix.data[by_weight[places_in_rows(lengths) >= self.terms_per_paper]] = 0
        matrix.data /= np.sqrt(np.bincount(row_of, matrix.data**2, len(rows)))[row_of]
        matrix.eliminate_zeros()
        return matrix


def _chunks(rows: Array) -> Iterator[Array]:
    return (rows[start : start + _CHUNK] for start in range(0, len(rows), _CHUNK))
