"""Groups of a library's papers that are about one thing."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import hstack

from spinshelf_engine.graph.arrays import Array, Matrix, incidence, largest
from spinshelf_engine.rank.model import Corpus
from spinshelf_engine.rank.naming import Namer, without_parts
from spinshelf_engine.rank.reader import Reader
from spinshelf_engine.rank.schema import NodeKind

_SMALLEST = 5
_MOST = 8
_RESTARTS = 5
_ROUNDS = 20


class Cluster(NamedTuple):
    name: str
    papers: Array


def clusters(corpus: Corpus, reader: Reader) -> list[Cluster]:
    """Spherical k-means on words and tags, the largest cluster first, each named by what sets it apart."""
    words = corpus.spin.words[reader.papers]
    count = min(round((len(reader.papers) / 10) ** 0.5), _MOST)
    if count < 2:
        return []
    tags = reader.tags.holders[reader.papers]
    rows = hstack([words, tags * (0.5 / np.sqrt(np.maximum(tags.sum(axis=1), 1)))[:, None]], format="csr")
    rows = rows[:, np.flatnonzero(np.bincount(rows.indices) > 1)]
    random = np.random.default_rng(0)
    _, labels = max((_k_means(rows, count, random) for _ in range(_RESTARTS)), key=lambda result: result[0])

    found = []
    for label in np.argsort(-np.bincount(labels[labels >= 0], minlength=count), kind="stable"):
        members = np.flatnonzero(labels == label)
        if len(members) >= _SMALLEST and (name := _name(corpus, reader, words, members)):
            found.append(Cluster(name, reader.papers[members]))
    return found


def _k_means(rows: Matrix, count: int, random: np.random.Generator) -> tuple[float, Array]:
    """How tight the clusters are, and each row's cluster; -1 for a row that shares nothing with any."""
    everyone, labels = np.arange(rows.shape[0]), random.integers(count, size=rows.shape[0])
    # Starting from single papers separates subjects; a random partition would give near-equal centres.
    likeness = (rows @ rows[random.choice(everyone, count, replace=False)].T).toarray()
    labels = np.where(likeness.any(axis=1), likeness.argmax(axis=1), labels)
    for _ in range(_ROUNDS):
        centres = (incidence(labels, everyone, (count, len(everyone))) @ rows).toarray()
        likeness = rows @ (centres / np.maximum(np.linalg.norm(centres, axis=1, keepdims=True), 1e-9)).T
        labels = likeness.argmax(axis=1)
    return float(likeness.max(axis=1).sum()), np.where(likeness.any(axis=1), labels, -1)


def _name(corpus: Corpus, reader: Reader, words: Matrix, members: Array) -> str:
    inside = words[members]
    terms = largest(inside.mean(axis=0) - words.mean(axis=0), 8)
    holders = reader.papers[members[inside[:, terms].toarray().argmax(axis=0)]].tolist()
    namer = Namer(corpus.spin, reader, corpus.records(holders))
    names = [
        namer.name(NodeKind.WORD, term, paper) or ""
        for term, paper in zip(terms.tolist(), holders, strict=True)
    ]
    return ", ".join(without_parts([name for name in names if name])[:3]).capitalize()
