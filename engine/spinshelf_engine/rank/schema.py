"""The SPIN's schema: kinds of node, the relations between them, and steps along those."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from spinshelf_engine.graph.arrays import Array, Matrix
from spinshelf_engine.graph.spin import Links, Spin
from spinshelf_engine.rank.reader import Reader


class NodeKind(Enum):
    """The values are the letters of a meta-path, as in U-P-A-P."""

    PAPER = "P"
    AUTHOR = "A"
    TAG = "T"
    VENUE = "V"
    WORK = "R"
    WORD = "W"
    COLLEAGUE = "U"
    LABEL = "L"
    """A tag as the reader's library spells it."""


class Edges(NamedTuple):
    """A relation's matrix, sources × targets, and its transpose. A large one is kept one way only."""

    forward: Matrix | None
    backward: "Matrix | Mentions | None"


@dataclass(frozen=True)
class Mentions:
    """Papers × the library's tags that their text holds as phrases, computed for the rows that are asked for."""

    spin: Spin
    terms: Matrix

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.spin), self.terms.shape[1]

    def __getitem__(self, papers: Array) -> Matrix:
        words = self.spin.words[papers]
        weights = csr_array(words @ self.terms)
        found = csr_array(words.sign() @ self.terms)
        needed = np.bincount(self.terms.indices, minlength=self.terms.shape[1])[found.indices]
        # Both products have one pattern, so their entries line up.
        weights.data *= (found.data == needed) / needed
        weights.eliminate_zeros()
        return weights


@dataclass(frozen=True, eq=False)
class Relation:
    name: str
    source: NodeKind
    target: NodeKind
    edges: Callable[[Spin, Reader], Edges]

    def __call__(
        self,
        *,
        leave: float = 0,
        arrive: float = 0,
        power: float = 1,
        recent: bool = False,
        outside: bool = False,
    ) -> "Step":
        return Step(self, leave, arrive, power, recent, outside)


class Step(NamedTuple):
    relation: Relation
    leave: float
    """Hubs are discounted: what leaves a node is divided by its degree to this power."""
    arrive: float
    """Likewise for what arrives at one."""
    power: float
    """Above 1, the few nodes that were reached most strongly count for more than the many reached weakly."""
    recent: bool
    """Leave newer papers with more weight."""
    outside: bool
    """Leave only from outside the library: not from its papers, or not from the authors of the first step."""


def _both_ways(
    there: str, back: str, kind: NodeKind, links: Callable[[Spin, Reader], Links]
) -> tuple[Relation, Relation]:
    def outward(spin: Spin, reader: Reader) -> Edges:
        return Edges(links(spin, reader).forward, links(spin, reader).backward)

    def homeward(spin: Spin, reader: Reader) -> Edges:
        return Edges(links(spin, reader).backward, links(spin, reader).forward)

    return Relation(there, NodeKind.PAPER, kind, outward), Relation(back, kind, NodeKind.PAPER, homeward)


P = NodeKind.PAPER
CITES, CITED_BY = _both_ways("cites", "cited by", P, lambda spin, _: spin.citations)
WRITTEN_BY, WROTE = _both_ways("written by", "wrote", NodeKind.AUTHOR, lambda spin, _: spin.authors)
PUBLISHED_IN, PUBLISHED = _both_ways("published in", "published", NodeKind.VENUE, lambda spin, _: spin.venues)
REFERS_TO, REFERRED_BY = _both_ways(
    "refers to", "referred by", NodeKind.WORK, lambda spin, _: spin.references
)
CITED_BY_AUTHOR, HAS_CITED = _both_ways(
    "cited by author", "has cited", NodeKind.AUTHOR, lambda spin, _: spin.citers
)
KNOWS = Relation(
    "has cited or written",
    NodeKind.AUTHOR,
    P,
    lambda spin, _: Edges(spin.readers.backward, spin.readers.forward),
)
READ_BY, READ = _both_ways("read by", "read", NodeKind.COLLEAGUE, lambda _, reader: reader.colleagues.read_by)
HAS_TAG = Relation("has tag", P, NodeKind.TAG, lambda _, reader: Edges(reader.tags.as_keywords, None))
TAG_OF = Relation("tag of", NodeKind.TAG, P, lambda spin, _: Edges(spin.tags.backward, spin.tags.forward))
HAS_WORD = Relation("has word", P, NodeKind.WORD, lambda spin, _: Edges(spin.words, None))
WORD_OF = Relation("word of", NodeKind.WORD, P, lambda spin, _: Edges(None, spin.words))
HAS_TITLE_WORD = Relation("has title word", P, NodeKind.WORD, lambda spin, _: Edges(spin.titles, None))
TITLE_WORD_OF = Relation("title word of", NodeKind.WORD, P, lambda spin, _: Edges(None, spin.titles))
LABELLED = Relation("labelled", P, NodeKind.LABEL, lambda _, reader: Edges(reader.tags.holders, None))
MENTIONED_IN = Relation(
    "mentioned in", NodeKind.LABEL, P, lambda spin, reader: Edges(None, Mentions(spin, reader.tags.terms))
)
LINKED_BY_CITATION = Relation(
    "cites or cited by", P, P, lambda spin, _: Edges(*[spin.citations.either_way] * 2)
)

AUTHORS_READING = (CITED_BY_AUTHOR, HAS_CITED, KNOWS)
