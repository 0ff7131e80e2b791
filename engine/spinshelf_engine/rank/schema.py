"""The SPIN's schema: kinds of node, the relations between them, and steps along those."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from spinshelf_engine.graph.arrays import Array, Matrix
from spinshelf_engine.graph.spin import Links, Spin
from spinshelf_engine.rank.reader import Reader


class NodeKind(StrEnum):
    """The values are the letters of a meta-path, as in U-P-A-P."""

    PAPER = "P"
    AUTHOR = "A"
    TAG = "T"
    VENUE = "V"
    WORK = "R"
    WORD = "W"
    COLLEAGUE = "U"


class Edges(NamedTuple):
    """A relation's matrix, sources × targets, and its transpose. A large one is kept one way only."""

    forward: Matrix | None
    backward: Matrix | None


@dataclass(frozen=True, eq=False)
class Relation:
    name: str
    source: NodeKind
    target: NodeKind
    edges: Callable[[Spin, Reader], Edges]
    shares: Callable[[Spin, Array], Array] | None = None
    """For targets that are not stored with their papers: the share of all papers that each is linked to."""

    def __call__(self, **options: Any) -> "Step":
        return Step(self, **options)


class Step(NamedTuple):
    relation: Relation
    leave: float = 0
    """Hubs are discounted: what leaves a node is divided by its degree to this power."""
    arrive: float = 0
    """Likewise for what arrives at one."""
    power: float = 1
    """Above 1, the few nodes that were reached most strongly count for more than the many reached weakly."""
    recent: bool = False
    """Leave newer papers with more weight."""
    outside: bool = False
    """Leave only from papers outside the library."""
    lift: float = 0
    """If set, a node counts by the log of how much commoner it is in the library than among all papers.
    This many papers are added to both counts, so that one chance link says little."""
    ridge: float = 0
    """If set, the nodes share out their weight by a ridge regression, so that two alike count little more than one."""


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
READ_BY, READ = _both_ways("read by", "read", NodeKind.COLLEAGUE, lambda _, reader: reader.colleagues.read_by)
HAS_TAG = Relation("has tag", P, NodeKind.TAG, lambda _, reader: Edges(reader.tags.as_keywords, None))
TAG_OF = Relation("tag of", NodeKind.TAG, P, lambda spin, _: Edges(spin.tags.backward, spin.tags.forward))
HAS_WORD = Relation(
    "has word",
    P,
    NodeKind.WORD,
    lambda spin, _: Edges(spin.words, None),
    lambda spin, words: spin.lexicon.shares(words),
)
WORD_OF = Relation("word of", NodeKind.WORD, P, lambda spin, _: Edges(None, spin.words))
HAS_TITLE_WORD = Relation(
    "has title word",
    P,
    NodeKind.WORD,
    lambda spin, _: Edges(spin.titles, None),
    lambda spin, words: spin.statistics.title_shares[words],
)
TITLE_WORD_OF = Relation("title word of", NodeKind.WORD, P, lambda spin, _: Edges(None, spin.titles))
CLOSE_IN_MEANING = Relation("close in meaning", P, P, lambda *_: Edges(None, None))
"""It links any two papers to some degree, so it has no matrix. A walk along it has that one step."""
LINKED_BY_CITATION = Relation(
    "cites or cited by", P, P, lambda spin, _: Edges(*[spin.citations.either_way] * 2)
)

AUTHORS_READING = (CITED_BY_AUTHOR, HAS_CITED)
