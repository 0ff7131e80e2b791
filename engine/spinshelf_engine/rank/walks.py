"""Path-constrained walks, by sparse products. Walks that begin alike share that work."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csc_array, csr_array

from spinshelf_engine.domain.preferences import Leaning
from spinshelf_engine.graph.arrays import Array, Matrix, among_largest, evenly, locate, owners, pattern
from spinshelf_engine.graph.spin import Spin, degrees_at
from spinshelf_engine.rank.likeness import Meaning
from spinshelf_engine.rank.reader import NOBODY, Reader
from spinshelf_engine.rank.schema import AUTHORS_READING, CLOSE_IN_MEANING, Edges, NodeKind, Relation, Step

Walk = tuple[Step, ...]

_WIDTH = 2_000
"""After its first step, a walk goes on from this many nodes at most, so that its cost does not grow with the pool."""
_REGRESSED = 200
_COMPARED = 500
"""Meaning is compared with this many of the starting papers at most."""
_BY_CHANCE = 4
"""A lift is measured as if the library also held this many papers drawn at random."""


class Frontier(NamedTuple):
    nodes: Array
    """Rising."""
    values: Array
    """A row for each weighting of the starting papers. The first covers every node that the others do."""

    def take(self, places: Array) -> "Frontier":
        return Frontier(self.nodes[places], self.values.take(places, 1))


class Walker:
    def __init__(self, spin: Spin, reader: Reader, starts: Array, meaning: Meaning | None = None) -> None:
        self.spin, self.reader, self.meaning = spin, reader, meaning
        self._reached = {Walk(): Frontier(reader.papers, starts.astype(np.float32))}
        self._leaving: dict[Walk, Frontier] = {}
        self._rows_from: dict[Walk, Matrix] = {}
        self._rows_into: dict[Relation, tuple[Array, Matrix]] = {}
        self._compared = NOBODY.copy(), NOBODY
        self._closed = _closed_nodes(reader)

    def edges(self, step: Step) -> Edges:
        return step.relation.edges(self.spin, self.reader)

    def reach(self, walk: Walk) -> Frontier:
        """All that a walk reaches."""
        if walk not in self._reached:
            self._reached[walk] = self._lifted(walk) if walk[-1].lift else self._arrived(walk)
        return self._reached[walk]

    def _arrived(self, walk: Walk) -> Frontier:
        forward, backward = self.edges(walk[-1])
        leaving = self.leaving(walk)
        if walk[-1].relation is CLOSE_IN_MEANING:
            assert self.meaning
            arrived = np.array([self.meaning.to_centre(leaving.nodes, each) for each in leaving.values])
        elif forward is None:
            assert backward is not None
            arrived = _scan(backward, self._outset(walk, backward.shape[1]))
        elif len(walk) > 1 and len(leaving.nodes) > _WIDTH:
            strengths = _reciprocal_peaks(leaving.values) @ leaving.values
            nodes, values = leaving.take(among_largest(strengths, _WIDTH))
            arrived = _times(forward[nodes].T, values)
        else:
            arrived = _times(self.rows_from(walk).T, leaving.values)
        nodes = np.flatnonzero(arrived[0] != 0)
        return Frontier(nodes, _discounted(arrived.take(nodes, 1), backward, nodes, walk[-1].arrive))

    def at(self, walk: Walk, papers: Array) -> Array:
        """How strongly a walk reaches these papers. Its last step is taken for them alone."""
        step = walk[-1]
        if not self.leads_anywhere(walk):
            return np.zeros((len(self._reached[()].values), len(papers)), np.float32)
        if step.relation is CLOSE_IN_MEANING:
            starts, likeness = self.by_meaning(papers)
            return starts.values @ likeness.T ** np.float32(step.power)
        into = self._into(step, papers)
        arrived = _times(into, self._outset(walk, into.shape[1]))
        if self.reader.are_candidates and len(walk) == 2:
            rest = arrived - self._echo(walk, papers, into)
            arrived = np.where(rest > 1e-4 * arrived, rest, 0)
        return _discounted(arrived, self.edges(step).backward, papers, step.arrive)

    def leads_anywhere(self, walk: Walk) -> bool:
        if walk[0].relation is CLOSE_IN_MEANING:
            return self.meaning is not None and bool(self.meaning.known[self.reader.papers].any())
        return self.rows_from(walk[:1]).nnz > 0

    def by_meaning(self, papers: Array) -> tuple[Frontier, Array]:
        """Starting papers that are encoded, and the likeness of these papers × those."""
        assert self.meaning
        starts = self._reached[()].take(
            evenly(np.flatnonzero(self.meaning.known[self.reader.papers]), _COMPARED)
        )
        if self._compared[0] is not papers:
            self._compared = papers, self.meaning.between(papers, starts.nodes)
        return starts, self._compared[1]

    def _echo(self, walk: Walk, papers: Array, into: Matrix) -> Array:
        """What each starting paper sends to itself, on a walk that goes to a node and back along the same link."""
        there, back = walk
        starts, sent = self.leaving(walk[:1])
        places = locate(starts, papers)
        own = np.flatnonzero(places >= 0)
        links = into[own]
        nodes = links.indices
        returned = links.data**2 * (locate(self.leaving(walk).nodes, nodes) >= 0)
        returned = _discounted(returned, self.edges(there).backward, nodes, there.arrive)
        returned = _discounted(returned, self.edges(back).forward, nodes, back.leave)
        if back.recent:
            returned = returned * self.spin.statistics.recency[nodes]
        echo = np.zeros((len(sent), len(papers)), np.float32)
        echo[:, own] = sent[:, places[own]] * np.bincount(owners(links), returned, len(own))
        return echo

    def _outset(self, walk: Walk, size: int) -> Array:
        """`leaving`, with a column for every node."""
        nodes, values = self.leaving(walk)
        dense = np.zeros((len(values), size), np.float32)
        for whole, part in zip(dense, values, strict=True):
            whole[nodes] = part
        return dense

    def _lifted(self, walk: Walk) -> Frontier:
        step, values = walk[-1], self.leaving(walk).values
        rows = self.rows_from(walk)
        counts = _times(pattern(rows).T, values)
        nodes = np.flatnonzero(counts[0] != 0)
        if step.relation.shares:
            shares = step.relation.shares(self.spin, nodes)
        else:
            backward = self.edges(step).backward
            assert isinstance(backward, csr_array)
            shares = degrees_at(backward, nodes).astype(np.float32) / len(self.spin)
        lifts = log_lift(counts.take(nodes, 1), values.sum(axis=1, keepdims=True), shares, step.lift)
        return Frontier(nodes, np.maximum(lifts, 0))

    def rows_from(self, walk: Walk) -> Matrix:
        """The nodes that set out on a walk's last step × targets."""
        if len(walk) == 1:
            # Every walk sets out from the same papers, whatever its discounts.
            walk = (Step(walk[0].relation),)
        if walk not in self._rows_from:
            forward = self.edges(walk[-1]).forward
            assert forward is not None
            self._rows_from[walk] = forward[self.leaving(walk).nodes]
        return self._rows_from[walk]

    def _into(self, step: Step, targets: Array) -> Matrix:
        """Targets × sources."""
        asked, rows = self._rows_into.get(step.relation, (None, None))
        if rows is None or asked is not targets:
            backward = self.edges(step).backward
            assert backward is not None, "a walk ends with a relation that is stored by its target"
            rows = backward[targets]
            self._rows_into[step.relation] = targets, rows
        return rows

    def leaving(self, walk: Walk) -> Frontier:
        """What sets out on a walk's last step."""
        if walk not in self._leaving:
            step = walk[-1]
            nodes, values = self.reach(walk[:-1])
            closed = self._closed.get(step.relation.source, []) if len(walk) > 1 else []
            if step.relation.source is NodeKind.AUTHOR and any(
                each.relation in AUTHORS_READING for each in walk
            ):
                closed = [*closed, self.reader.hidden_authors]
            if step.outside:
                closed = [*closed, self.reader.papers]
            if closed:
                nodes, values = Frontier(nodes, values).take(_except(nodes, np.concatenate(closed)))
            if step.ridge:
                nodes, values = _shared_out(nodes, values, self.edges(step).forward, step.ridge)
            if step.power != 1:
                values = (values * _reciprocal_peaks(values)[:, None]) ** np.float32(step.power)
            if step.recent:
                values = values * self.spin.statistics.recency[nodes]
            self._leaving[walk] = Frontier(
                nodes, _discounted(values, self.edges(step).forward, nodes, step.leave)
            )
        return self._leaving[walk]


def log_lift(counts: Array, out_of: Array | float, shares: Array, added: float) -> Array:
    """The log of how many times more often than by chance something was counted."""
    lifts: Array = np.log((counts + _BY_CHANCE * shares + added) / ((out_of + _BY_CHANCE) * shares + added))
    return lifts


def _closed_nodes(reader: Reader) -> dict[NodeKind, list[Array]]:
    closed: dict[NodeKind, list[Array]] = {}
    if len(reader.hidden):
        closed[NodeKind.PAPER] = [reader.hidden]
    if reader.colleagues.me >= 0:
        closed[NodeKind.COLLEAGUE] = [np.array([reader.colleagues.me])]
    for preference in reader.preferences:
        if preference.leaning is Leaning.LESS:
            closed.setdefault(NodeKind[preference.facet.name], []).append(np.array([preference.node]))
    return closed


def _except(nodes: Array, closed: Array) -> Array:
    """The places of the nodes that are not closed."""
    passable = np.ones(len(nodes), bool)
    places = locate(nodes, closed)
    passable[places[places >= 0]] = False
    return np.flatnonzero(passable)


def _shared_out(nodes: Array, values: Array, forward: Matrix | None, ridge: float) -> Frontier:
    """The mixture of the strongest nodes' rows that best rebuilds the library, without its negative parts."""
    assert forward is not None
    sizes = degrees_at(forward, nodes)
    strongest = among_largest(values[0] / np.sqrt(sizes + ridge), _REGRESSED)
    rows = forward[nodes[strongest]]
    likeness = (rows @ rows.T).toarray() + ridge * np.eye(len(strongest), dtype=np.float32)
    return Frontier(nodes[strongest], np.maximum(np.linalg.solve(likeness, values[:, strongest].T).T, 0))


def _times(matrix: Matrix | csc_array[np.float32], values: Array) -> Array:
    """The product with each row of values. Taken together, a few take twice as long."""
    return np.array([matrix @ each for each in values])


def _scan(backward: Matrix, sent: Array) -> Array:
    """`_times`, exact for the strongest targets. For speed, the others get a blend of the rows."""
    if len(sent) == 1 or backward.shape[0] <= 2 * _WIDTH:
        return _times(backward, sent)
    sizes = np.array([np.linalg.norm(each) for each in sent], np.float32)
    blended: Array = (1 / np.maximum(sizes, 1e-9) / len(sizes)) @ sent
    blend = backward @ blended
    strongest = among_largest(blend, 2 * _WIDTH)
    arrived: Array = sizes[:, None] * blend
    arrived[:, strongest] = _times(backward[strongest], sent)
    return arrived


def _discounted(values: Array, matrix: object, nodes: Array, exponent: float) -> Array:
    if not exponent:
        return values
    assert isinstance(matrix, csr_array), "degrees are known only on the side by which a relation is stored"
    degrees = np.maximum(degrees_at(matrix, nodes), 1).astype(np.float32)
    discounted: Array = values * degrees ** np.float32(-exponent)
    return discounted


def _reciprocal_peaks(values: Array) -> Array:
    reciprocals: Array = 1 / values.max(axis=1, initial=1e-30)
    return reciprocals
