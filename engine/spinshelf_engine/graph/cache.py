"""The graph on disk. It is keyed to the database's state, and can always be built again."""

import dataclasses
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tokenize import TokenError
from typing import Any, TypeVar, get_type_hints

import numpy as np
from scipy.sparse import csr_array

from spinshelf_engine.graph.arrays import Array, Matrix
from spinshelf_engine.graph.facts import Facts
from spinshelf_engine.graph.spin import Spin

T = TypeVar("T", Facts, Spin)

_LAYOUT = 20
"""Raise it whenever the arrays, or how they are computed, change."""


def newest(folder: Path, epoch: str) -> tuple[int, Path] | None:
    """The latest revision that is cached for this history of the database, and its file."""
    files = folder.glob(f"graph-{_LAYOUT}-{epoch}-*.npz")
    return max(((int(file.stem.rpartition("-")[2]), file) for file in files), default=None)


def save(folder: Path, epoch: str, revision: int, facts: Facts, spin: Spin) -> None:
    """Writes under a new name, because Windows cannot replace a file that another process is reading."""
    target, partial = folder / f"graph-{_LAYOUT}-{epoch}-{revision}.npz", folder / "graph.partial"
    try:
        with partial.open("wb") as file:
            # A field that the two share by name is the same array, and is stored once.
            np.savez(file, allow_pickle=False, **dict([*_flatten(facts, ""), *_flatten(spin, "")]))
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
    for old in set(folder.glob("graph-*.npz")) - {target}:
        _discard(old)


def load(file: Path, kind: type[T]) -> T | None:
    """None if the file is gone or damaged, which its checksums tell. A damaged file is deleted."""
    try:
        with zipfile.ZipFile(file) as archive:
            loaded: T = _restore(kind, "", _Arrays(archive))
            return loaded
    except (
        OSError,
        ValueError,
        KeyError,
        EOFError,
        RuntimeError,
        SyntaxError,
        TokenError,
        zipfile.BadZipFile,
    ):
        _discard(file)
        return None


class _Arrays:
    """Stricter than `np.load`, which takes a damaged name for an absent array, and believes a damaged shape."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._ones = np.ones(0, np.float32)
        for member in archive.infolist():
            archive.open(member).close()

    def ones(self, count: int) -> Array:
        """Matrices of links share their values, which are half of their size."""
        if count > len(self._ones):
            self._ones = np.ones(count, np.float32)
        return self._ones[:count]

    def __contains__(self, name: str) -> bool:
        return f"{name}.npy" in self._archive.namelist()

    def __getitem__(self, name: str) -> Array:
        with self._archive.open(f"{name}.npy") as member:
            array: Array = np.lib.format.read_array(member)
            if member.read(1):  # The checksum is compared only at a member's end.
                raise zipfile.BadZipFile(name)
        return array


def _discard(file: Path) -> None:
    with suppress(PermissionError):  # It is open elsewhere, on Windows; the next save removes it.
        file.unlink(missing_ok=True)


def _flatten(value: Any, name: str) -> Iterator[tuple[str, Array]]:
    if dataclasses.is_dataclass(value):
        for field in dataclasses.fields(value):
            yield from _flatten(getattr(value, field.name), f"{name}.{field.name}")
    elif isinstance(value, csr_array):
        yield f"{name}:shape", np.array(value.shape)
        yield f"{name}:starts", value.indptr
        yield f"{name}:columns", value.indices
        if (value.data != 1).any():
            yield f"{name}:values", value.data
    elif isinstance(value, list):
        yield name, np.frombuffer("\n".join(value).encode(), np.uint8)
    else:
        yield name, np.asarray(value)


def _restore(kind: Any, name: str, arrays: _Arrays) -> Any:
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        fields = get_type_hints(kind).items()
        return kind(**{field: _restore(hint, f"{name}.{field}", arrays) for field, hint in fields})
    if f"{name}:shape" in arrays:
        return _matrix(name, arrays)
    if kind == list[str]:
        return arrays[name].tobytes().decode().splitlines()
    return kind(arrays[name]) if kind in (int, float) else arrays[name]


def _matrix(name: str, arrays: _Arrays) -> Matrix:
    columns = arrays[f"{name}:columns"]
    values = arrays[f"{name}:values"] if f"{name}:values" in arrays else arrays.ones(len(columns))
    rows, width = arrays[f"{name}:shape"]
    matrix = csr_array((values, columns, arrays[f"{name}:starts"]), shape=(rows, width))
    matrix.data = values  # The constructor copies a part of a larger array.
    return matrix
