"""Finding the papers behind each part of a cosine."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from spinshelf_engine.graph.arrays import Array, largest
from spinshelf_engine.rank.cah.index import Index, Parts

SHOWN = 3
_CLOSE = 0.2
"""Below this cosine, two texts are not called close."""


class Tie(NamedTuple):
    """How a meta-path ties a paper to one of the reader's. Both are rows of the index."""

    yours: int
    between: int | None = None
    by_meaning: bool = False
    """The paper in between resembles the reader's, and is not linked to it."""


class Findings(NamedTuple):
    nearest: list[int]
    ties: list[list[Tie]]
    """For each meta-path."""

    def rows(self) -> Iterator[int]:
        yield from self.nearest
        for ties in self.ties:
            for tie in ties:
                yield from (tie.yours,) if tie.between is None else (tie.yours, tie.between)


class Tracer:
    def __init__(self, index: Index, parts: Parts, library: Array, present: Array) -> None:
        """`present` is a mask of the rows that the graph still has."""
        self._index, self._parts, self._library, self._present = index, parts, library, present
        self._texts = index.text[library]
        self._is_yours = np.zeros(len(index.text), bool)
        self._is_yours[library] = True
        self._pointing = [links[library].T.tocsr() for links in index.links]

    def findings(self, paper: int) -> Findings:
        ties = [
            self._ties(path, paper) if self._parts.values[1 + path, paper] > 0 else []
            for path in range(len(self._index.shares))
        ]
        return Findings(self._nearest(paper, SHOWN), ties)

    def _ties(self, path: int, paper: int) -> list[Tie]:
        attention = self._index.attention[path, paper]
        around = self._index.neighbours[path, paper]
        real = (attention > 0) & self._present[around]
        around, attention = around[real], attention[real]
        presence = attention / (np.sqrt(2) * np.linalg.norm(attention) or 1)
        given = attention * self._parts.pulls[path, around] + presence * self._parts.reach[path, around]
        best = around[largest(given, int((given > 0).sum()))].tolist()
        direct = [*(row for row in best if self._is_yours[row]), *self._pointing_at(path, paper)]
        if direct:
            return [Tie(yours) for yours in dict.fromkeys(direct)][:SHOWN]
        return [tie for between in best[:SHOWN] for tie in self._through(path, between)]

    def _through(self, path: int, between: int) -> list[Tie]:
        linked = [Tie(yours, between) for yours in self._pointing_at(path, between)[:1]]
        return linked or [Tie(yours, between, by_meaning=True) for yours in self._nearest(between, 1)]

    def _pointing_at(self, path: int, paper: int) -> list[int]:
        """The reader's papers that have this one as a neighbour, the most attentive first."""
        pointing = self._pointing[path]
        entries = slice(pointing.indptr[paper], pointing.indptr[paper + 1])
        found: list[int] = self._library[
            pointing.indices[entries][largest(pointing.data[entries], SHOWN)]
        ].tolist()
        return found

    def _nearest(self, paper: int, count: int) -> list[int]:
        likeness = self._texts @ self._index.text[paper]
        return [int(self._library[place]) for place in largest(likeness, count) if likeness[place] >= _CLOSE]
