"""Array types, and rows of varying length."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Array: TypeAlias = NDArray[Any]
Matrix: TypeAlias = csr_array[np.float32]


@dataclass(frozen=True)
class Ragged:
    """Row `i` is `values[starts[i]:starts[i + 1]]`."""

    values: Array
    starts: Array

    @classmethod
    def of(cls, values: Array, lengths: Array) -> Self:
        return cls(values, np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)]))

    @property
    def lengths(self) -> Array:
        return np.diff(self.starts)

    @property
    def owners(self) -> Array:
        """The row of each value."""
        return np.repeat(np.arange(len(self.starts) - 1, dtype=np.int32), self.lengths)

    def take(self, rows: Array) -> Self:
        lengths = self.starts[rows + 1] - self.starts[rows]
        return self.of(self.values[ranges(self.starts[rows], lengths)], lengths)

    def followed_by(self, other: Self) -> Self:
        return self.of(
            np.concatenate([self.values, other.values]), np.concatenate([self.lengths, other.lengths])
        )


class Remembered:
    """A function of papers that gives a row for each. It is called only for those that the last call did not have."""

    def __init__(self, compute: Callable[[Array], Array]) -> None:
        self._compute = compute
        self._last: tuple[Array, Array] | None = None

    def __call__(self, papers: Array) -> Array:
        last, distinct = self._last, np.unique(papers)
        if last is None:
            rows = self._compute(distinct)
        else:
            places = locate(last[0], distinct)
            rows = last[1][places]
            if (places < 0).any():
                rows[places < 0] = self._compute(distinct[places < 0])
        self._last = (distinct, rows) if len(distinct) else last
        return rows[locate(distinct, papers)]


def ranges(starts: Array, lengths: Array) -> Array:
    """`arange(start, start + length)` for each pair, joined."""
    offsets = np.cumsum(lengths) - lengths
    joined: Array = np.repeat(starts - offsets, lengths) + np.arange(lengths.sum())
    return joined


def places_in_rows(lengths: Array) -> Array:
    """0, 1, 2, … within each row."""
    return ranges(np.zeros_like(lengths), lengths)


def locate(ordered: Array, values: Array) -> Array:
    """The position of each value in a sorted array, or -1."""
    if not len(ordered):
        return np.full(len(values), -1)
    places = np.minimum(np.searchsorted(ordered, values), len(ordered) - 1)
    return np.where(ordered[places] == values, places, -1)


def largest(values: Array, count: int) -> Array:
    """The positions of the largest values, in falling order. Ties go to the earlier position."""
    if count < len(values):
        floor = np.partition(values, len(values) - count)[len(values) - count]
        contenders = np.flatnonzero(values >= floor)
        return contenders[np.argsort(-values[contenders], kind="stable")[:count]]
    return np.argsort(-values, kind="stable")


def evenly(values: Array, most: int) -> Array:
    """At most this many of the values, evenly spread."""
    return values[:: 1 + (len(values) - 1) // most or 1]


def mixed(first: Array, second: Array) -> Array:
    """One 64-bit hash for each ordered pair of hashes."""
    combined: Array = first * np.int64(-0x61C8864680B583EB) + second
    return combined


def incidence(rows: Array, columns: Array, shape: tuple[int, int]) -> Matrix:
    """A matrix with 1 at each (row, column), however often the pair is given."""
    places = rows.astype(np.int32, copy=False), columns.astype(np.int32, copy=False)
    matrix = csr_array((np.ones(len(rows), np.float32), places), shape=shape)
    matrix.data[:] = 1
    return matrix
