"""Named bundles of arrays, in a folder or in memory. Everything here can be computed again."""

from collections.abc import Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Protocol

import numpy as np

from spinshelf_engine.graph.arrays import Array
from spinshelf_engine.rank.cah.source import Source
from spinshelf_engine.rank.model import Corpus

_LAYOUT = 1
"""Raise it whenever the arrays, or how they are computed, change."""


class ArrayCache(Hashable, Protocol):
    def names(self, kind: str) -> list[str]:
        """Those that start with this word, the oldest first."""

    def load(self, name: str) -> dict[str, Array] | None:
        """None if it is absent or damaged."""

    def save(self, name: str, arrays: Mapping[str, Array]) -> None: ...

    def discard(self, name: str) -> None: ...


@dataclass(frozen=True)
class Folder:
    path: Path

    def names(self, kind: str) -> list[str]:
        dated = []
        for file in self.path.glob(f"{kind}*.npz"):
            with suppress(FileNotFoundError):  # Another process has just discarded it.
                dated.append((file.stat().st_mtime_ns, file.stem))
        return [name for _, name in sorted(dated)]

    def load(self, name: str) -> dict[str, Array] | None:
        try:
            with (self.path / f"{name}.npz").open("rb") as file, np.load(file, allow_pickle=False) as arrays:
                return dict(arrays)
        # A flipped bit in a zip's headers can raise nearly anything; in its data, a checksum fails.
        except Exception:
            self.discard(name)
            return None

    def save(self, name: str, arrays: Mapping[str, Array]) -> None:
        self.path.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=self.path) as scratch:
            partial = Path(scratch, "partial.npz")
            np.savez(partial, allow_pickle=False, **arrays)
            partial.replace(self.path / f"{name}.npz")

    def discard(self, name: str) -> None:
        with suppress(PermissionError):  # It is open elsewhere, on Windows.
            (self.path / f"{name}.npz").unlink(missing_ok=True)


@dataclass(frozen=True, eq=False)
class Memory:
    bundles: dict[str, dict[str, Array]] = field(default_factory=dict)

    def names(self, kind: str) -> list[str]:
        return [name for name in self.bundles if name.startswith(kind)]

    def load(self, name: str) -> dict[str, Array] | None:
        return self.bundles.get(name)

    def save(self, name: str, arrays: Mapping[str, Array]) -> None:
        self.bundles[name] = dict(arrays)

    def discard(self, name: str) -> None:
        self.bundles.pop(name, None)


def cache_of(corpus: Corpus, source: Source) -> ArrayCache:
    """Each encoder has its own, so that trying another loses nothing. One in memory lasts as long as its graph."""
    if corpus.folder is not None:
        return Folder(corpus.folder / f"cah-{_LAYOUT}-{source.stamp}")
    return corpus.spin.cache.get(("cah", source.stamp), None, Memory)
