"""Groups of papers that are about one thing."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack, vstack
from scipy.sparse.linalg import eigsh

from spinshelf_engine.graph.arrays import Array, Matrix, incidence, owners
from spinshelf_engine.rank.model import Corpus
from spinshelf_engine.rank.reader import Reader
from spinshelf_engine.rank.subjects.names import names_of

_SMALLEST = 5
_MOST = 12
_NEIGHBOURS = 10
_ROWS_AT_ONCE = 500
_RESTARTS = 4
_ROUNDS = 15
_FINENESS = 1.5
"""Plain modularity would rather join two small subjects than keep them apart."""
_AT_HOME = 0.5
"""A paper belongs to a group that has this share of its likeness to its neighbours."""
_FAINT = 0.35
"""One that is this much less like its neighbours than the usual paper belongs nowhere."""


class Cluster(NamedTuple):
    name: str
    papers: Array
    """The most typical first."""


def neighbours(corpus: Corpus, reader: Reader, papers: Array) -> Matrix:
    """How alike each of these papers and its nearest others are, in words, tags, citations and authors."""
    spin = corpus.spin
    itself = incidence(np.arange(len(papers)), papers, (len(papers), len(spin)))
    parts = (
        (1.0, spin.words[papers]),
        (0.5, spin.titles[papers]),
        (0.25, _by_rarity(reader.tags.holders[papers])),
        (0.25, _by_rarity(spin.tags.forward[papers])),
        (0.5, _by_rarity(spin.citations.either_way[papers] + itself)),
        (0.1, _by_rarity(spin.authors.forward[papers])),
    )
    rows = hstack([share**0.5 * part for share, part in parts], format="csr")
    nearest = []
    for start in range(0, len(papers), _ROWS_AT_ONCE):
        alike = (rows[start : start + _ROWS_AT_ONCE] @ rows.T).toarray()
        np.fill_diagonal(alike[:, start:], 0)
        last = min(_NEIGHBOURS, len(papers))
        alike[alike < np.partition(alike, -last, axis=1)[:, [-last]]] = 0
        nearest.append(csr_array(alike))
    found = vstack(nearest, format="csr")
    return csr_array((found + found.T) / 2)


def clusters(corpus: Corpus, reader: Reader, papers: Array, alike: Matrix | None = None) -> list[Cluster]:
    """The largest first, each named by what sets it apart. A paper that fits nowhere is in none."""
    if len(papers) < 2 * _SMALLEST:
        return []
    alike = neighbours(corpus, reader, papers) if alike is None else alike
    ties: Array = alike.sum(axis=1)
    if not ties.any():
        return []
    labels = _labels(alike, ties)
    at_home = (alike @ _members(labels))[np.arange(len(labels)), labels]
    fits = (at_home >= _AT_HOME * ties) & (ties > _FAINT * np.median(ties))
    order = np.argsort(-at_home, kind="stable")
    groups = [papers[order[(fits & (labels == label))[order]]] for label in np.unique(labels)]
    groups = sorted((group for group in groups if len(group) >= _SMALLEST), key=len, reverse=True)
    named = zip(names_of(corpus, reader, groups), groups, strict=True)
    return [Cluster(name, group) for name, group in named if name]


def _by_rarity(links: Matrix) -> Matrix:
    """Rows of at most unit length. What many of the papers have counts little, even if it is all that one has."""
    weighed = links.astype(np.float32)
    holders = np.bincount(weighed.indices, minlength=1)[weighed.indices]
    weighed.data = np.log(1 + links.shape[0] / holders).astype(np.float32)
    rows = owners(weighed)
    weighed.data /= np.sqrt(np.bincount(rows, weighed.data**2) + 2 * np.log(1 + links.shape[0]) ** 2)[rows]
    return weighed


def _labels(alike: Matrix, ties: Array) -> Array:
    """Spectral clustering, into the number of groups that has the highest modularity."""
    random, most = np.random.default_rng(0), min(_MOST, len(ties) // _SMALLEST)
    # Without the added constant, a pair of papers that resemble only each other would take a whole group.
    scale = 1 / np.sqrt(ties + ties.mean() / 4)
    evened = (alike * scale[:, None] * scale).astype(np.float64)
    axes = eigsh(evened, most, which="LA", v0=random.random(len(ties)), tol=1e-5)[1][:, ::-1]

    def modularity(labels: Array) -> float:
        members = _members(labels)
        inside = (members * (alike @ members)).sum()
        return float(inside / ties.sum() - _FINENESS * ((ties @ members / ties.sum()) ** 2).sum())

    tried = (_k_means(axes[:, :count], random) for count in range(2, most + 1) for _ in range(_RESTARTS))
    return max(tried, key=modularity)


def _k_means(points: Array, random: np.random.Generator) -> Array:
    points = points / np.maximum(np.linalg.norm(points, axis=1, keepdims=True), 1e-9)
    centres = points[[random.integers(len(points))]]
    while len(centres) < points.shape[1]:
        far = np.maximum(1 - (points @ centres.T).max(axis=1), 1e-6) ** 2
        centres = np.vstack([centres, points[random.choice(len(points), p=far / far.sum())]])
    for _ in range(_ROUNDS):
        labels: Array = (points @ centres.T).argmax(axis=1)
        centres = _members(labels).T @ points
        centres /= np.maximum(np.linalg.norm(centres, axis=1, keepdims=True), 1e-9)
    return labels


def _members(labels: Array) -> Array:
    return np.asarray(labels[:, None] == np.arange(labels.max() + 1), np.float32)
