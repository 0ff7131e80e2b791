"""Array types, and rows of varying length."""

from dataclasses import dataclass
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Array: TypeAlias = NDArray[Any]
Matrix: TypeAlias = csr_array[np.float32]

_MIXER = -0x61C8864680B583EB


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


def among_largest(values: Array, count: int) -> Array:
    """The positions of the largest values, rising. Ties go to the earlier position."""
    if not 0 < count < len(values):
        return np.arange(min(count, len(values)))
    floor = np.partition(values, -count)[-count]
    found = np.flatnonzero(values >= floor)
    if surplus := len(found) - count:
        found = np.delete(found, np.flatnonzero(values[found] == floor)[-surplus:])
    return found


def largest(values: Array, count: int) -> Array:
    """The same positions, the largest value first."""
    found = among_largest(values, count)
    return found[np.argsort(-values[found], kind="stable")]


def evenly(values: Array, most: int) -> Array:
    """At most this many of the values, evenly spread."""
    return values[:: 1 + (len(values) - 1) // most or 1]


def mixed(first: Array, second: Array) -> Array:
    """One 64-bit hash for each ordered pair of hashes."""
    combined: Array = first * np.int64(_MIXER) + second
    return combined


def mixed_pair(first: int, second: int) -> int:
    """The same for one pair, for which arrays would be slow."""
    return (first * _MIXER + second + 2**63) % 2**64 - 2**63


def incidence(rows: Array, columns: Array, shape: tuple[int, int]) -> Matrix:
    """A matrix with 1 at each (row, column), however often the pair is given."""
    places = rows.astype(np.int32, copy=False), columns.astype(np.int32, copy=False)
    matrix = csr_array((np.ones(len(rows), np.float32), places), shape=shape)
    matrix.data[:] = 1
    return matrix


def row(matrix: Matrix, position: int) -> Array:
    """The columns of one row's entries."""
    return matrix.indices[matrix.indptr[position] : matrix.indptr[position + 1]]


def owners(matrix: Matrix) -> Array:
    """The row of each entry."""
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def pattern(matrix: Matrix) -> Matrix:
    """The same entries, each of them 1."""
    return with_values(matrix, np.ones(matrix.nnz, np.float32))


def with_values(matrix: Matrix, values: Array) -> Matrix:
    """The same entries, with other values."""
    return csr_array((values, matrix.indices, matrix.indptr), matrix.shape)
