"""Papers' vectors on disk: one file for each encoder, which only grows. A vector is found by the hash of its text."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from math import log, log1p
from pathlib import Path
from uuid import uuid4

import numpy as np
from filelock import FileLock

from spinshelf_engine.domain.hashing import hash64
from spinshelf_engine.domain.progress import Progress
from spinshelf_engine.graph.arrays import Array, locate
from spinshelf_engine.graph.spin import Spin
from spinshelf_engine.graph.terms import text_of
from spinshelf_engine.rank.encoder import Encoder, find
from spinshelf_engine.rank.likeness import Meaning
from spinshelf_engine.rank.model import Corpus

_BATCH = 64


def _entry(width: int) -> np.dtype[np.void]:
    """The key is the text's hash plus the sum of the vector, so a damaged entry belongs to no text."""
    return np.dtype([("key", "<i8"), ("vector", "i1", width)])


@dataclass(frozen=True)
class Vectors:
    folder: Path
    encoder: Encoder

    @classmethod
    def of(cls, home: Path) -> "Vectors | None":
        """Those of a profile, if there is an encoder."""
        found = find(home)
        return cls(home / "cache", found) if found else None

    def version(self) -> object:
        """It changes when encoding stops, and meanwhile only as the file grows by a third: loading takes time."""
        size = sum(file.stat().st_size for file in self._files())
        stopped = self.folder / "vectors.stopped"
        return self.encoder.stamp, int(log1p(size) / log(4 / 3)), stopped.exists() and stopped.read_text()

    def meaning(self, spin: Spin) -> Meaning | None:
        entries, places = self._read(spin)
        used, rows = np.unique(np.append(places, -1), return_inverse=True)
        if len(used) == 1:
            return None
        vectors = entries["vector"][used].astype(np.float32)
        vectors[0] = 0  # For the papers that have none.
        vectors /= np.maximum(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)), 1)[:, None]
        return Meaning(vectors, rows[:-1], self.encoder)

    def has(self, spin: Spin) -> Array:
        """A mask of the papers that have been encoded."""
        return self._read(spin)[1] >= 0

    def add(self, corpus: Corpus, papers: Array, progress: Progress, threads: int = 1) -> None:
        """Encodes these in order. Whatever was done when it is stopped stays."""
        if not len(papers):
            return
        width = len(self.encoder(""))
        self.folder.mkdir(parents=True, exist_ok=True)
        file = self.folder / f"vectors-{self.encoder.stamp}-{width}.bin"
        with ExitStack() as ending, ThreadPoolExecutor(threads) as workers:
            ending.callback((self.folder / "vectors.stopped").write_text, uuid4().hex)
            for start in range(0, len(papers), _BATCH):
                progress("Encoding papers", start, len(papers))
                batch = papers[start : start + _BATCH].tolist()
                texts = list(dict.fromkeys(map(text_of, corpus.records(batch).values())))
                entries = np.zeros(len(texts), _entry(width))
                for row, vector in zip(entries["vector"], workers.map(self.encoder, texts), strict=True):
                    row[:] = np.round(vector * 127 / max(np.abs(vector).max(), 1e-9))
                entries["key"] = np.array(list(map(hash64, texts)), np.int64) + _sums(entries)
                with FileLock(self.folder / "vectors.lock"), file.open("ab") as appending:
                    # A program that was killed may have left half an entry.
                    appending.truncate(file.stat().st_size // entries.itemsize * entries.itemsize)
                    appending.write(entries.tobytes())

    def _files(self) -> Iterator[Path]:
        return self.folder.glob(f"vectors-{self.encoder.stamp}-*.bin")

    def _read(self, spin: Spin) -> tuple[Array, Array]:
        """The entries, and each paper's place among them or -1."""
        entries = np.zeros(0, _entry(1))
        with suppress(StopIteration, FileNotFoundError):
            file = next(self._files())
            kind, content = _entry(int(file.stem.rpartition("-")[2])), file.read_bytes()
            entries = np.frombuffer(content, kind, len(content) // kind.itemsize)
        texts, first = np.unique(entries["key"] - _sums(entries), return_index=True)
        return entries, np.append(first, -1)[locate(texts, spin.papers["text"])]


def _sums(entries: Array) -> Array:
    sums: Array = entries["vector"].sum(axis=1, dtype=np.int32)
    return sums
