"""A paper as one sparse row of its traits: words, tags, references, citing papers and authors.

The product of two rows says how alike two papers are, on a scale that owes nothing to any other candidate.
"""

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

import numpy as np
from scipy.sparse import hstack

from spinshelf_engine.graph.arrays import Array, Matrix, evenly, incidence, owners, pattern, with_values
from spinshelf_engine.graph.spin import Spin, degrees_at

_SAMPLE = 3_000


class Trait(Enum):
    """In the order of their columns."""

    WORD = auto()
    TITLE_WORD = auto()
    TAG = auto()
    REFERENCE = auto()
    CITER = auto()
    AUTHOR = auto()


def _blocks(spin: Spin) -> tuple[tuple[float, Matrix, Matrix | None], ...]:
    """For each trait: its weight, its matrix, and the transpose if its nodes are still to be weighted by rarity."""
    return (
        (1.0, spin.words, None),
        (0.3, spin.titles, None),
        (0.35, spin.tags.forward, spin.tags.backward),
        (0.5, spin.references.forward, spin.references.backward),
        (0.5, spin.citations.backward, spin.citations.forward),
        (0.4, spin.authors.forward, spin.authors.backward),
    )


def _starts(spin: Spin) -> Array:
    """The first column of each trait, and then their number."""
    return np.cumsum([0, *(forward.shape[1] for _, forward, _ in _blocks(spin))])


def traits_of(spin: Spin, papers: Array) -> Matrix:
    blocks = []
    for trait, (weight, forward, backward) in zip(Trait, _blocks(spin), strict=True):
        rows = forward[papers]
        # A paper counts among its own references and citers, so that one is like another which it cites.
        if trait in (Trait.REFERENCE, Trait.CITER):
            rows = rows + incidence(np.arange(len(papers)), papers, rows.shape)
        values = rows.data
        if backward is not None:
            values = np.log1p(len(spin) / (1 + degrees_at(backward, rows.indices))).astype(np.float32)
            row_of = owners(rows)
            values /= np.sqrt(np.bincount(row_of, values**2))[row_of]
        blocks.append(with_values(rows, np.float32(weight) * values))
    return hstack(blocks, format="csr")


class Traits(NamedTuple):
    """Over some papers, for each column."""

    weights: Array
    counts: Array

    @classmethod
    def of(cls, rows: Matrix, each: float = 1) -> "Traits":
        """Their sums, with each paper counting `each`."""
        return cls(*(matrix.T @ np.full(rows.shape[0], each, np.float32) for matrix in (rows, pattern(rows))))


def usual_traits(spin: Spin) -> Traits:
    """Those of the average paper."""
    sample = evenly(np.arange(len(spin)), _SAMPLE)
    return spin.cache.get("usual traits", None, lambda: Traits.of(traits_of(spin, sample), 1 / len(sample)))


def trait_at(spin: Spin, columns: Array) -> Iterator[tuple[Trait, int]]:
    """What each column stands for: a kind of trait, and a node of that kind."""
    starts = _starts(spin)
    for column, block in zip(columns, np.searchsorted(starts, columns, "right") - 1, strict=True):
        yield list(Trait)[block], int(column - starts[block])
