"""Following a walk backwards, to find the actual links behind a path's score."""

from typing import NamedTuple

import numpy as np

from spinshelf_engine.graph.arrays import Array, Ragged, locate, places_in_rows
from spinshelf_engine.rank.walks import Walk, Walker

_BRANCHES = {1: (5,), 2: (2, 3), 3: (2, 1, 1), 4: (2, 1, 1, 1)}
"""By a walk's length: how many ways back are followed at each of its steps."""


class Trails(NamedTuple):
    """A row for each trail. Those to one paper are together, the strongest first."""

    owners: Array
    """The place of the trail's end among the papers that were traced."""
    nodes: Array
    """From the reader's paper to that end."""
    starts: Array
    """How many of the reader's papers lead to the trail's second node."""


def trace(walker: Walker, walk: Walk, papers: Array, mix: Array) -> Trails:
    """The strongest trails to each paper. `mix` weighs the walker's columns."""
    owners, chain, counts = np.arange(len(papers)), [papers], np.zeros(len(papers), np.int64)
    for depth in range(len(walk), 0, -1):
        targets, inverse = np.unique(chain[0], return_inverse=True)
        sources, linked = _sources(walker, walk[:depth], targets, mix, _BRANCHES[len(walk)][depth - 1])
        branches = sources.take(inverse)
        parents = branches.owners
        owners, counts = owners[parents], linked[inverse][parents]
        chain = [branches.values, *(nodes[parents] for nodes in chain)]
    return Trails(owners, np.stack(chain, axis=1), counts)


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
    rows, real = np.repeat(np.arange(len(targets)), np.diff(edges.indptr)), np.flatnonzero(places >= 0)
    rows, places = rows[real], places[real]
    linked = np.bincount(rows, minlength=len(targets))

    sent = edges.data[real] * (values.take(places, 0) @ mix).astype(np.float64)
    order = np.argsort(rows - sent / (2 * sent.max(initial=1e-30)), kind="stable")
    best = order[places_in_rows(linked) < most]
    best = best[sent[best] > 0]
    return Ragged.of(nodes[places[best]], np.bincount(rows[best], minlength=len(targets))), linked
