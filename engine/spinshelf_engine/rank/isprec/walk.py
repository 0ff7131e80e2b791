"""The three-step walk with restart, split by meta-path, and its gradient.

A walker on a paper takes an edge with probability θ[type] / Z, where Z adds θ up over all of that paper's
edges. From any other node, each edge is as likely as the next. A citation is an edge both ways.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from spinshelf_engine.graph.arrays import Array, Matrix
from spinshelf_engine.graph.spin import Spin, degrees
from spinshelf_engine.rank.reader import Reader

ALPHA = 0.8
EDGE_TYPES = ("colleague", "same-author", "same-venue", "shared-tag", "cited-by-yours")
"""Paper to reader, author, venue, tag and paper, each under the name of the path that it begins."""
CITATION = 4

_TWO_STEPS, _THREE_STEPS = ALPHA**2 * (1 - ALPHA), ALPHA**3


class _Bridge(NamedTuple):
    """The nodes of one type that lie between papers."""

    from_library: Matrix
    to_papers: Matrix
    """Papers × nodes."""
    spread: Array
    """1 / each node's degree."""


@dataclass(frozen=True)
class Network:
    """The SPIN as one reader's walk sees it."""

    spin: Spin
    library: Array
    bridges: list[_Bridge]
    edge_counts: Array
    """Papers × edge types."""

    @classmethod
    def of(cls, spin: Spin, reader: Reader) -> "Network":
        library, read_by = reader.papers, reader.colleagues.read_by
        others = np.arange(read_by.forward.shape[1]) != reader.colleagues.me
        shown_tags = reader.tags.as_keywords[library]
        # The reader's own tags are edges too, although the graph leaves them out.
        own_tags: Array = shown_tags.sum(axis=0) - spin.tags.forward[library].sum(axis=0)
        bridges = [
            _Bridge(
                read_by.forward[library], read_by.forward, others * _reciprocal(degrees(read_by.backward))
            ),
            _Bridge(
                spin.authors.forward[library],
                spin.authors.forward,
                _reciprocal(degrees(spin.authors.backward)),
            ),
            _Bridge(
                spin.venues.forward[library], spin.venues.forward, _reciprocal(degrees(spin.venues.backward))
            ),
            _Bridge(shown_tags, spin.tags.forward, _reciprocal(degrees(spin.tags.backward) + own_tags)),
        ]
        counts = [degrees(bridge.to_papers) for bridge in bridges]
        counts.append(degrees(spin.citations.either_way))
        edge_counts = np.stack(counts, axis=1).astype(float)
        if reader.colleagues.me >= 0:
            edge_counts[read_by.backward[[reader.colleagues.me]].indices, 0] -= 1
        edge_counts[library, 0] += 1
        edge_counts[library, 3] = degrees(shown_tags)
        return cls(spin, library, bridges, edge_counts)

    def starts(self, theta: Array) -> Array:
        """For each library paper, the chance of being on it after one step, over its Z."""
        return _reciprocal(self.edge_counts[self.library] @ theta) / len(self.library)

    def split(self, theta: Array) -> dict[str, Array]:
        """Every paper's score, by meta-path. For a paper outside the library the parts add up to r(3)."""
        starts, citations = self.starts(theta), self.spin.citations
        parts = {
            name: _THREE_STEPS
            * weight
            * (bridge.to_papers @ (bridge.spread * (bridge.from_library.T @ starts)))
            for name, weight, bridge in zip(EDGE_TYPES, theta, self.bridges, strict=False)
        }
        linked, cited = citations.either_way[self.library], citations.forward[self.library]
        parts["cited-by-yours"] = _TWO_STEPS * theta[CITATION] * (cited.T @ starts)
        parts["cites-yours"] = _TWO_STEPS * theta[CITATION] * ((linked - cited).T @ starts)
        onward = (linked.T @ starts) * _reciprocal(self.edge_counts @ theta)
        parts["two-citations-away"] = _THREE_STEPS * theta[CITATION] ** 2 * (citations.either_way @ onward)
        return parts


class Sample:
    """The scores of a few papers as a function of θ, cheap enough to evaluate many times."""

    def __init__(self, network: Network, papers: Array) -> None:
        library = network.library
        near = network.spin.citations.either_way[papers]
        self._reach: list[Array] = [
            _THREE_STEPS * ((bridge.to_papers[papers] * bridge.spread) @ bridge.from_library.T).toarray()
            for bridge in network.bridges
        ]
        self._reach.append(_TWO_STEPS * near[:, library].toarray())
        from_library = network.spin.citations.either_way[library]
        between = np.intersect1d(near.indices, from_library.indices)
        self._inward, self._outward = from_library[:, between].T, _THREE_STEPS * near[:, between]
        self._library_edges, self._between_edges = network.edge_counts[library], network.edge_counts[between]

    def scores_and_gradient(self, theta: Array) -> tuple[Array, Array]:
        """The scores, and papers × edge types. Each Z depends on θ, which the paper's equation 5 leaves out."""
        starts: Array = _with_gradient(self._library_edges, theta) / len(self._library_edges)
        total: Array = np.zeros((len(self._reach[0]), 1 + len(theta)))
        for edge_type, reach in enumerate(self._reach):
            reached = reach @ starts
            total += theta[edge_type] * reached
            total[:, 1 + edge_type] += reached[:, 0]

        arrived = np.asarray(self._inward @ starts)
        leaving = _with_gradient(self._between_edges, theta)
        passed = arrived * leaving[:, :1]
        passed[:, 1:] += arrived[:, :1] * leaving[:, 1:]
        reached = self._outward @ passed
        total += theta[CITATION] ** 2 * reached
        total[:, 1 + CITATION] += 2 * theta[CITATION] * reached[:, 0]
        return total[:, 0], total[:, 1:]


def _with_gradient(edge_counts: Array, theta: Array) -> Array:
    """1 / Z for each paper, followed by its derivatives."""
    inverse = _reciprocal(edge_counts @ theta)[:, None]
    return np.hstack([inverse, -edge_counts * inverse**2])


def _reciprocal(values: Array) -> Array:
    inverse: Array = np.divide(1, values, out=np.zeros(len(values)), where=values > 0)
    return inverse
