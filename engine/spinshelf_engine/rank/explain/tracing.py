"""Following a walk backwards, to find the actual links behind a path's score."""

from typing import NamedTuple

import numpy as np

from spinshelf_engine.graph.arrays import Array, Matrix, Ragged, locate, owners, places_in_rows
from spinshelf_engine.rank.schema import CLOSE_IN_MEANING, NodeKind
from spinshelf_engine.rank.walks import Walk, Walker

_BRANCHES = {1: (5,), 2: (2, 3), 3: (2, 1, 1)}
"""By a walk's length: how many ways back are followed at each of its steps."""
_NEAREST, _WORDS_OF_THE_NEAREST = 3, 3
_BLOCK = 64


class Trails(NamedTuple):
    """A row for each trail. Those to one paper are together, the strongest first."""

    owners: Array
    """The place of the trail's end among the papers that were traced."""
    nodes: Array
    """From the reader's paper to that end."""
    starts: Array
    """How many of the reader's papers lead to the trail's second node."""


def trace(walker: Walker, walk: Walk, papers: Array, mix: Array) -> Trails:
    """The strongest trails to each paper. `mix` weighs the walker's rows."""
    if walk[0].relation is CLOSE_IN_MEANING:
        return _by_meaning(walker, papers)
    ends, chain, counts = np.arange(len(papers)), [papers], np.zeros(len(papers), np.int64)
    while len(chain) <= len(walk):
        depth = len(walk) + 1 - len(chain)
        targets, inverse = np.unique(chain[0], return_inverse=True)
        source, most = walk[depth - 1].relation.source, _BRANCHES[len(walk)][depth - 1]
        if source is NodeKind.WORD:
            sources, linked = _through_words(walker, walk[:depth], targets, mix, is_last=depth == len(walk))
        else:
            sources, linked = _sources(walker, walk[:depth], targets, mix, most)
        branches = sources.take(inverse)
        parents = branches.owners
        ends, counts = ends[parents], linked[inverse][parents]
        chain = [*branches.values.T, *(nodes[parents] for nodes in chain)]
    return Trails(ends, np.stack(chain, axis=1), counts)


def _by_meaning(walker: Walker, papers: Array) -> Trails:
    starts, likeness = walker.by_meaning(papers)
    ends, places = np.nonzero(likeness)
    best = _strongest(ends, likeness[ends, places], _NEAREST)
    nodes = np.stack([starts.nodes[places[best]], papers[ends[best]]], axis=1)
    return Trails(ends[best], nodes, np.ones(len(best), np.int64))


def _sources(walker: Walker, walk: Walk, targets: Array, mix: Array, most: int) -> tuple[Ragged, Array]:
    """For each target, the nodes that sent it most on the walk's last step, and how many lead to it at all."""
    nodes, values = walker.leaving(walk)
    backward = walker.edges(walk[-1]).backward
    if backward is not None:
        edges = backward[targets]
        places = locate(nodes, edges.indices)
    else:
        edges = walker.rows_from(walk)[:, targets].T.tocsr()
        places = edges.indices
    rows, real = owners(edges), np.flatnonzero(places >= 0)
    rows, places = rows[real], places[real]
    linked = np.bincount(rows, minlength=len(targets))

    best = _strongest(rows, edges.data[real] * (mix @ values.take(places, 1)), most)
    return Ragged.of(nodes[places[best], None], np.bincount(rows[best], minlength=len(targets))), linked


def _through_words(
    walker: Walker, walk: Walk, targets: Array, mix: Array, is_last: bool
) -> tuple[Ragged, Array]:
    """Two steps at once: pairs of a paper of the reader's and a word.

    The word that sends most is the library's commonest, for every target. The nearest papers tell more.
    """
    nodes, values = walker.leaving(walk[:-1])
    backward = walker.edges(walk[-1]).backward
    assert backward is not None
    ours, theirs = walker.rows_from(walk[:-1]), backward[targets]
    nearest = np.concatenate(
        [
            _nearest(ours, mix @ values, theirs[start : start + _BLOCK], _NEAREST if is_last else 1)
            for start in range(0, len(targets), _BLOCK)
        ]
    )
    counts = (nearest >= 0).sum(axis=1)
    rows, places = np.repeat(np.arange(len(targets)), counts), nearest[nearest >= 0]

    shared = theirs[rows].multiply(ours[places]).tocsr()
    pairs = owners(shared)
    most = np.where((places_in_rows(counts) == 0) & is_last, _WORDS_OF_THE_NEAREST, 1)
    best = _strongest(pairs, shared.data, most[pairs])
    found = np.stack([nodes[places[pairs[best]]], shared.indices[best]], axis=1)
    return Ragged.of(found, np.bincount(rows[pairs[best]], minlength=len(targets))), np.ones(
        len(targets), np.int64
    )


def _nearest(ours: Matrix, weights: Array, theirs: Matrix, most: int) -> Array:
    """For each of their rows, the places of our most alike, and then -1 if too few share a word with it."""
    # A dense product over their words alone is three times as fast as a sparse one.
    words = np.unique(theirs.indices)
    products = ours[:, words] @ theirs[:, words].T.toarray(order="C")
    likeness = np.multiply(products.T, weights, order="C")
    rows, nearest = np.arange(len(likeness)), []
    for _ in range(most):
        places = likeness.argmax(axis=1)
        nearest.append(np.where(likeness[rows, places] > 0, places, -1))
        likeness[rows, places] = 0
    return np.stack(nearest, axis=1)


def _strongest(rows: Array, strengths: Array, most: Array | int) -> Array:
    """The places of each row's strongest few, row by row. `rows` is rising."""
    order = np.argsort(
        rows - strengths.astype(np.float64) / (2 * strengths.max(initial=1e-30)), kind="stable"
    )
    best: Array = order[places_in_rows(np.bincount(rows)) < most]
    return np.compress(strengths[best] > 0, best)
