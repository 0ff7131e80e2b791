"""The meta-paths, and the neighbours that random walks along them find (equation 10)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from spinshelf_engine.domain.preferences import Facet
from spinshelf_engine.domain.ranking import Kind
from spinshelf_engine.graph.arrays import Array, Matrix, places_in_rows
from spinshelf_engine.graph.spin import Spin, degrees_at

_WALKS = 128
_NEIGHBOURS = 32
_CHUNK = 4_096


@dataclass(frozen=True)
class MetaPath:
    name: str
    label: str
    kind: Kind
    route: str
    steps: Callable[[Spin], tuple[Matrix, ...]]
    """From a paper to papers. The reader's own step, to their library, comes before these."""
    facet: Facet | None
    link: str
    """As in "it shares an author with that paper"."""
    start: float
    """Its share of the attention across meta-paths before any training."""


AUTHORS = MetaPath(
    "author-circle",
    "its authors",
    Kind.AUTHOR,
    "U-P-A-P",
    lambda spin: (spin.authors.forward, spin.authors.backward),
    Facet.AUTHOR,
    "shares an author with",
    start=0.125,
)
VENUES = MetaPath(
    "venue-circle",
    "its venue",
    Kind.VENUE,
    "U-P-V-P",
    lambda spin: (spin.venues.forward, spin.venues.backward),
    Facet.VENUE,
    "shares its venue with",
    start=0.01,
)
CITATIONS = MetaPath(
    "citation-circle",
    "its citations",
    Kind.CITATION,
    "U-P-P",
    lambda spin: (spin.citations.either_way,),
    None,
    "is linked by a citation to",
    start=0.78,
)
TAGS = MetaPath(
    "tag-circle",
    "its tags",
    Kind.TAG,
    "U-P-T-P",
    lambda spin: (spin.tags.forward, spin.tags.backward),
    Facet.TAG,
    "shares a tag with",
    start=0.085,
)
META_PATHS = (AUTHORS, VENUES, CITATIONS, TAGS)
"""The first two are the paper's UPU and UPVPU."""


class Neighbours(NamedTuple):
    """Both are meta-paths × papers × places."""

    papers: Array
    visits: Array
    """How many walks ended there; 0 for an empty place."""

    def without(self, papers: Array) -> "Neighbours":
        return Neighbours(self.papers, self.visits * ~np.isin(self.papers, papers))


def neighbours(spin: Spin, paths: Sequence[MetaPath]) -> Neighbours:
    """For each paper and meta-path, the other papers on which its walks end most often."""
    shape, random = (len(paths), len(spin), _NEIGHBOURS), np.random.default_rng(0)
    found = Neighbours(np.zeros(shape, np.int32), np.zeros(shape, np.int16))
    for number, path in enumerate(paths):
        for first in range(0, len(spin), _CHUNK):
            starts = np.arange(first, min(first + _CHUNK, len(spin))).repeat(_WALKS)
            starts, ends = _walk(path.steps(spin), starts, random)
            pairs, visits = np.unique((starts * len(spin) + ends)[starts != ends], return_counts=True)
            starts, ends = np.divmod(pairs, len(spin))
            order = np.lexsort((random.random(len(pairs)) - visits, starts))
            places = places_in_rows(np.bincount(starts - first))
            kept, places = order[places < _NEIGHBOURS], places[places < _NEIGHBOURS]
            found.papers[number, starts[kept], places] = ends[kept]
            found.visits[number, starts[kept], places] = visits[kept]
    return found


def _walk(steps: Sequence[Matrix], starts: Array, random: np.random.Generator) -> tuple[Array, Array]:
    """Each step goes to a neighbour of the next kind, all equally likely. A walk that finds none is dropped."""
    nodes = starts
    for edges in steps:
        degrees = degrees_at(edges, nodes)
        starts, nodes = starts[degrees > 0], nodes[degrees > 0]
        nodes = edges.indices[edges.indptr[nodes] + random.integers(degrees[degrees > 0])]
    return starts, nodes
