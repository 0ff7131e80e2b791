"""What the networks learn from: sets of papers that belong together, all found in the pool itself."""

from typing import NamedTuple

import numpy as np

from spinshelf_engine.graph.arrays import Array, largest, row
from spinshelf_engine.graph.spin import Spin, degrees

_SHORTEST_LIST = 4
_FEWEST_READERS, _MOST_READERS = 30, 500
_ALIKE = 8
_MOST_ALIKE_GROUPS = 4_000


class Lessons(NamedTuple):
    groups: list[Array]
    """For the text network: a paper with its references, or with the papers that share most of its words."""
    readers: Array
    """Papers whose references stand in for a library, for the graph network. No group is made of those."""
    libraries: list[Array]
    years: Array
    """Of every paper, or 0."""

    def out_of_reach(self, readers: Array, papers: Array) -> Array:
        """Readers × papers: the reader itself, and what came too late for it to cite."""
        years = self.years[readers, None]
        barred: Array = (readers[:, None] == papers) | ((years > 0) & (self.years[papers] >= years))
        return barred


def lessons(spin: Spin) -> Lessons:
    random, references = np.random.default_rng(0), spin.citations.forward
    readers = _readers(spin, random)
    citing = np.setdiff1d(np.flatnonzero(degrees(references)), readers)
    groups = [np.append(row(references, paper), paper) for paper in citing]
    # The fewer papers cite, the more their words must teach.
    alike = min(max(len(spin) // 3, len(spin) - len(citing)), _MOST_ALIKE_GROUPS)
    groups += _alike(spin, random.permutation(len(spin))[:alike])
    return Lessons(groups, readers, [row(references, paper) for paper in readers], spin.papers["year"])


def _readers(spin: Spin, random: np.random.Generator) -> Array:
    """Recent papers, because a reader too looks back on the pool."""
    able = np.flatnonzero(degrees(spin.citations.forward) >= _SHORTEST_LIST)
    recent = able[largest(spin.papers["year"][able].astype(np.int64), len(able) // 3 + 1)]
    chosen = random.permutation(recent)[: min(len(recent) // 3, _MOST_READERS)]
    return chosen if len(chosen) >= _FEWEST_READERS else chosen[:0]


def _alike(spin: Spin, papers: Array) -> list[Array]:
    by_word, groups = spin.words.T.tocsr(), []
    for paper in papers:
        likeness = spin.words[[paper]] @ by_word
        groups.append(likeness.indices[largest(likeness.data, _ALIKE)])
    return [group for group in groups if len(group) > 1]
