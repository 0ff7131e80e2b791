"""Every paper's finished vector, and its cosine with a reader's (equation 19), split into parts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, eye_array

from spinshelf_engine.graph.arrays import Array, Matrix, locate, owners, with_values
from spinshelf_engine.graph.spin import Spin
from spinshelf_engine.rank.cah.metapaths import MetaPath

MEANING, MEANING_LABEL = "similar-meaning", "similar meaning"
STARTING_GATES = (0.4, 0.6, 0.68)
"""How much of a paper's vector is its text, its neighbours' text, and their identities."""


class Parts(NamedTuple):
    values: Array
    """The text and then each meta-path × papers. A column adds up to the cosine."""
    pulls: Array
    """Meta-paths × papers: what each paper, as a neighbour, passes on for its text."""
    reach: Array
    """Likewise, for being in or near the library."""


@dataclass(frozen=True)
class Index:
    """Papers are known by their row: their position in the graph as it was when this was made."""

    papers: Array
    text: Array
    terms: Array
    word_attention: Array
    neighbours: Array
    attention: Array
    shares: Array
    gates: Array
    lengths: Array

    def rows(self, spin: Spin) -> Array:
        """For each paper of a graph that may have changed since, its row or -1."""
        rows = locate(self.papers["id"], spin.papers["id"])
        # After a backup is restored, an id may have passed to another paper.
        return np.where(self.papers["work"][rows] == spin.papers["work"], rows, -1)

    @cached_property
    def links(self) -> list[Matrix]:
        """For each meta-path, the attention that each paper pays to each."""
        matrices = []
        for neighbours, attention in zip(self.neighbours, self.attention, strict=True):
            rows, places = np.nonzero(attention)
            entries = attention[rows, places], (rows, neighbours[rows, places])
            matrices.append(csr_array(entries, shape=(len(self.text), len(self.text))))
        return matrices

    @cached_property
    def circles(self) -> list[Matrix]:
        """For each meta-path, who is around each paper: half itself, half its neighbours, at unit length."""
        itself = eye_array(len(self.text), dtype=np.float32)
        return [_unit_rows(csr_array(_unit_rows(links) + itself)) for links in self.links]

    def parts(self, library: Array, interest: Array) -> Parts:
        """The reader's vector is the sum of these rows' unit vectors, each weighted by its interest."""
        own, around, present = self.gates**2
        weights = (interest / self.lengths[library]).astype(np.float32)
        text = weights @ self.text[library]
        spread = [
            share * weights @ links[library] for share, links in zip(self.shares, self.links, strict=True)
        ]
        context = np.sum(spread, axis=0) @ self.text
        reached = np.array([weights @ circles[library] for circles in self.circles])
        length = np.sqrt(
            own * text @ text + around * context @ context + present * self.shares @ (reached**2).sum(axis=1)
        )
        pulls = around * self.shares[:, None] * (self.text @ context)
        reach = present * self.shares[:, None] * reached
        by_path = [self.links[n] @ pulls[n] + self.circles[n] @ reach[n] for n in range(len(self.shares))]
        values = np.array([own * (self.text @ text), *by_path], float) / (self.lengths * length)
        return Parts(values, pulls, reach)


def named_weights(paths: Sequence[MetaPath], shares: Array, gates: Array) -> dict[str, float]:
    """How much of the vectors the gates give to the text and to each meta-path. They add up to 1."""
    own = float(gates[0] ** 2 / (gates**2).sum())
    return {MEANING: own} | {
        path.name: (1 - own) * float(share) for path, share in zip(paths, shares, strict=True)
    }


def _unit_rows(matrix: Matrix) -> Matrix:
    lengths = np.maximum(np.sqrt(matrix.power(2).sum(axis=1)), 1e-12, dtype=np.float32)
    return with_values(matrix, matrix.data / lengths[owners(matrix)])
