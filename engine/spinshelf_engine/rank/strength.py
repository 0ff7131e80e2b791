"""How good a paper is for a reader, whatever the model and the other candidates."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, vstack

from spinshelf_engine.domain.ranking import Strength
from spinshelf_engine.graph.arrays import Array, Matrix
from spinshelf_engine.graph.spin import Spin
from spinshelf_engine.rank.reader import Reader
from spinshelf_engine.rank.traits import traits_of

FAIR, STRONG = 0.65, 1.0
"""The least level of each. At 1, a paper is as like the reader's papers as they are usually like each other."""

_NEAREST = 3
_SAMPLE = 100
_USUAL, _USUAL_COUNTS_AS = 0.15, 3


@dataclass(frozen=True)
class Yardstick:
    spin: Spin
    reader: Reader

    def levels(self, papers: Array) -> Array:
        if not self._ours.shape[0]:
            return np.zeros(len(papers))
        return _closeness((traits_of(self.spin, papers) @ self._by_trait).toarray()) / self._usual

    @cached_property
    def _ours(self) -> Matrix:
        ours = traits_of(self.spin, self.reader.papers)
        if not self.reader.about:
            return ours
        text = self.spin.lexicon.of_text(self.reader.about)
        widened = csr_array((text.data, text.indices, text.indptr), shape=(1, ours.shape[1]))
        both: Matrix = vstack([ours, widened], format="csr")
        return both

    @cached_property
    def _by_trait(self) -> Matrix:
        return self._ours.T.tocsr()

    @cached_property
    def _usual(self) -> float:
        count = len(self.reader.papers)
        if count < 2:
            return _USUAL
        sample = np.arange(0, count, 1 + count // _SAMPLE)
        likeness = (self._ours[sample] @ self._by_trait).toarray()
        others = likeness[sample[:, None] != np.arange(likeness.shape[1])].reshape(len(sample), -1)
        typical = float(np.median(_closeness(others)))
        return (count * typical + _USUAL_COUNTS_AS * _USUAL) / (count + _USUAL_COUNTS_AS)


def strength_of(level: float) -> Strength:
    return Strength.STRONG if level >= STRONG else Strength.FAIR if level >= FAIR else Strength.WEAK


def _closeness(likeness: Array) -> Array:
    nearest = min(_NEAREST, likeness.shape[1])
    closeness: Array = np.partition(likeness, -nearest)[:, -nearest:].mean(axis=1)
    return closeness
