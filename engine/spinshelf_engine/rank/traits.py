"""A paper as one sparse row of its traits: words, tags, references, citing papers and authors.

The product of two rows says how alike two papers are, on a scale that owes nothing to any other candidate.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack

from spinshelf_engine.graph.arrays import Array, Matrix, incidence
from spinshelf_engine.graph.spin import Links, Spin, degrees, degrees_at


class Trait(NamedTuple):
    name: str
    weight: float
    rows: Callable[[Spin, Array], Matrix]
    """Of unit length."""


def _by_rarity(links: Links, papers: Array, with_itself: bool = False) -> Matrix:
    rows = links.forward[papers]
    if with_itself:
        rows = rows + incidence(np.arange(len(papers)), papers, rows.shape)
    holders = degrees_at(links.backward, rows.indices)
    values = np.log1p(links.forward.shape[0] / (1 + holders)).astype(np.float32)
    owners = np.repeat(np.arange(len(papers)), degrees(rows))
    values /= np.sqrt(np.bincount(owners, values**2))[owners]
    return csr_array((values, rows.indices, rows.indptr), shape=rows.shape)


TRAITS = (
    Trait("word", 1, lambda spin, papers: spin.words[papers]),
    Trait("tag", 0.35, lambda spin, papers: _by_rarity(spin.tags, papers)),
    # A paper counts among its own references and citers, so that one is like another which it cites.
    Trait("reference", 0.3, lambda spin, papers: _by_rarity(spin.references, papers, True)),
    Trait(
        "citer",
        0.3,
        lambda spin, papers: _by_rarity(Links(spin.citations.backward, spin.citations.forward), papers, True),
    ),
    Trait("author", 0.2, lambda spin, papers: _by_rarity(spin.authors, papers)),
)


def traits_of(spin: Spin, papers: Array) -> Matrix:
    return hstack([np.float32(trait.weight) * trait.rows(spin, papers) for trait in TRAITS], format="csr")
