"""What every model offers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Protocol, runtime_checkable

import numpy as np

from spinshelf_engine.domain.cache import Cache
from spinshelf_engine.domain.progress import Progress
from spinshelf_engine.domain.ranking import Learned, Mode, Reason, Strength
from spinshelf_engine.domain.records import Record
from spinshelf_engine.graph.arrays import Array
from spinshelf_engine.graph.spin import Spin
from spinshelf_engine.rank.catalogue import Path as MetaPath
from spinshelf_engine.rank.likeness import Meaning, ToText
from spinshelf_engine.rank.reader import NOBODY, Reader
from spinshelf_engine.rank.strength import StrengthScale, strength_of


@dataclass(frozen=True)
class Corpus:
    spin: Spin
    records: Callable[[Sequence[int]], Mapping[int, Record]]
    """The papers at these positions, as the graph saw them. One that has since been deleted is left out."""
    matches: Callable[[str], Array]
    """Each paper's BM25 for a text, or 0. The array is shared, and must not be changed."""
    folder: Path | None = None
    """Where a model may keep what it can compute again."""
    version: str = ""
    """Changes whenever the graph does."""
    meaning: Callable[[], Meaning | None] = lambda: None
    """Its papers' vectors, if any. They are loaded when first asked for."""

    @cached_property
    def to_text(self) -> Callable[[str], ToText]:
        """A list's scores, strengths and headlines all ask, so the last few answers are kept."""
        spin, matches, meaning = self.spin, self.matches, self.meaning
        return lru_cache(8)(lambda text: ToText.of(spin, text, matches(text), meaning()))


@dataclass(frozen=True)
class Request:
    mode: Mode = Mode.FOR_YOU
    allowed: Array | None = None
    """A mask of the papers that pass the user's filters."""
    count: int = 100
    """At least this many papers are scored, if there are that many."""
    also: Array = field(default_factory=NOBODY.copy)
    """Papers to score in any case."""
    specificity: float = 0
    overrides: Mapping[str, float] = field(default_factory=dict)
    """Weights that the user set, by path."""
    cache: Cache = field(default_factory=Cache)
    """Work to use again, for as long as the graph and the reader's papers, text and preferences stay the same."""

    def eligible(self, spin: Spin, reader: Reader) -> Array:
        """A mask of what may be offered: no paper that the reader has or has rated, in any version."""
        if reader.among is None:
            mask = spin.papers["offered"].copy()
            mask[spin.versions_of(reader.known)] = False
            mask[reader.known] = False
        else:
            mask = np.zeros(len(spin), bool)
            mask[reader.among] = True
        return mask if self.allowed is None else mask & self.allowed


@dataclass(frozen=True)
class Scores:
    papers: Array
    values: Array
    linked: Array
    """A mask of the papers that something ties to the reader. The others are never recommended."""
    explain: Callable[[Array], list[tuple[Reason, ...]]]
    """The reasons for the papers at these places of `papers`, largest first. They add up to the score."""
    parts: Mapping[MetaPath, Array] = field(default_factory=dict)
    """Each path's contributions to `values`, those from a text included."""
    stand_in: bool = False
    """The model was not ready, and `paths` ranked in its place."""
    scale: StrengthScale | None = None
    """Set by `models.rank`."""

    def level(self, places: Array) -> Array:
        """The number behind `strength`. It can be compared between topics."""
        return self.scale.levels(self.papers[places]) if self.scale else np.zeros(len(places))

    def strength(self, places: Array) -> list[Strength]:
        return [strength_of(level) for level in self.level(places).tolist()]

    def order(self) -> Array:
        """Places, the best first."""
        return np.lexsort((self.papers, -self.values, ~self.linked))

    def best(self, count: int) -> Array:
        """The places of the papers to recommend."""
        return self.order()[: min(count, int(self.linked.sum()))]


class Model(Protocol):
    def learn(self, corpus: Corpus, reader: Reader, progress: Progress) -> Learned:
        """Seeded: the same corpus and reader give the same result."""

    def learns_for_all(self, reader: Reader) -> bool:
        """Whether each of this reader's colleagues would learn the same, so that a benchmark need learn only once."""

    def score(self, corpus: Corpus, reader: Reader, request: Request, learned: Learned | None) -> Scores:
        """With nothing learned, it uses the weights that it starts from."""

    def weights(self, reader: Reader, learned: Learned | None) -> dict[str, float]:
        """The weight of each path, by name."""


@runtime_checkable
class Indexing(Protocol):
    """A model whose `learn` also makes an index of the corpus, which every mode needs."""

    def is_indexed(self, corpus: Corpus) -> bool: ...
