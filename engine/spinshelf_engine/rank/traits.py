"""A paper as one sparse row of its traits: words, tags, references, citing papers and authors.

The product of two rows says how alike two papers are, on a scale that owes nothing to any other candidate.
"""

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from scipy.sparse import csr_array, hstack

from spinshelf_engine.graph.arrays import Array, Matrix, evenly, incidence
from spinshelf_engine.graph.spin import Spin, degrees, degrees_at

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
            owners = np.repeat(np.arange(len(papers)), degrees(rows))
            values /= np.sqrt(np.bincount(owners, values**2))[owners]
        blocks.append(csr_array((np.float32(weight) * values, rows.indices, rows.indptr), shape=rows.shape))
    return hstack(blocks, format="csr")


class Traits(NamedTuple):
    """Over some papers, for each column."""

    weights: Array
    counts: Array

    @classmethod
    def of(cls, rows: Matrix, each: float = 1) -> "Traits":
        """Their sums, with each paper counting `each`."""
        ones = csr_array((np.ones(rows.nnz, np.float32), rows.indices, rows.indptr), rows.shape)
        return cls(*(matrix.T @ np.full(rows.shape[0], each, np.float32) for matrix in (rows, ones)))


_usual: WeakKeyDictionary[Spin, Traits] = WeakKeyDictionary()


def usual_traits(spin: Spin) -> Traits:
    """Those of the average paper."""
    if spin not in _usual:
        sample = evenly(np.arange(len(spin)), _SAMPLE)
        _usual[spin] = Traits.of(traits_of(spin, sample), 1 / len(sample))
    return _usual[spin]


def trait_at(spin: Spin, columns: Array) -> Iterator[tuple[Trait, int]]:
    """What each column stands for: a kind of trait, and a node of that kind."""
    starts = np.cumsum([0, *(forward.shape[1] for _, forward, _ in _blocks(spin))])
    for column, block in zip(columns, np.searchsorted(starts, columns, "right") - 1, strict=True):
        yield list(Trait)[block], int(column - starts[block])
