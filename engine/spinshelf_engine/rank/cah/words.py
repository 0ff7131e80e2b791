"""A paper's feature words, and their vectors as they are kept."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from spinshelf_engine.domain.hashing import hash64
from spinshelf_engine.domain.records import Record
from spinshelf_engine.graph.arrays import Array, largest
from spinshelf_engine.graph.terms import Lexicon, phrase_terms

FEATURE_WORDS = 24
SLOTS = 1 + FEATURE_WORDS
"""The first slot holds the text as a whole, and the others its feature words in order of appearance."""

_WORD = re.compile(r"[^\W_]+")
_LONGEST_TEXT = 1_500
_RARITY_OF_UNSHARED = 0.6
"""A word that no other paper has is often a name or a misprint, so it does not count as the rarest."""


class Passage(NamedTuple):
    text: str
    spans: list[tuple[int, int]]
    """Where each slot's text lies."""
    terms: list[int]
    shares: list[float]


class Encodings(NamedTuple):
    """A row for each text. All but `keys` are texts × slots."""

    keys: Array
    terms: Array
    """The hash of each word, or 0."""
    shares: Array
    """The attention that each slot starts with: half for the whole text, half by TF-IDF, 0 for an empty slot."""
    vectors: Array
    """Directions, at a byte for each dimension."""

    @classmethod
    def joined(cls, parts: Sequence["Encodings"]) -> "Encodings":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def take(self, rows: Array) -> "Encodings":
        return Encodings(*(array[rows] for array in self))


def text_of(record: Record) -> str:
    return f"{record.title}. {record.abstract}"[:_LONGEST_TEXT]


def key_of(record: Record) -> int:
    return hash64(text_of(record))


def passage(record: Record, lexicon: Lexicon) -> Passage:
    text = text_of(record)
    counts: Counter[int] = Counter()
    first: dict[int, tuple[int, int]] = {}
    for word in _WORD.finditer(text):
        if len(found := phrase_terms(word[0])) == 1:
            counts[found[0]] += 1
            first.setdefault(found[0], word.span())
    terms, spans = list(first), list(first.values())
    in_title = np.array([start < len(record.title) for start, _ in spans], bool)
    weights = (
        (1 + np.log(np.array(list(counts.values())) + in_title)) * _rarity(terms, lexicon) * (1 + in_title)
    )
    chosen = np.sort(largest(weights, FEATURE_WORDS))
    return Passage(
        text,
        [(0, len(text)), *(spans[place] for place in chosen)],
        [0, *(terms[place] for place in chosen)],
        [0.5, *(0.5 * weights[chosen] / weights[chosen].sum())],
    )


def _rarity(terms: list[int], lexicon: Lexicon) -> Array:
    unshared = _RARITY_OF_UNSHARED * lexicon.rarity.max(initial=1)
    columns = lexicon.columns(terms)
    rarity = np.full(len(terms), unshared)
    rarity[columns >= 0] = lexicon.rarity[columns[columns >= 0]]
    return rarity
