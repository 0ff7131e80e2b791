"""The reader's side of the SPIN. It is kept apart from the graph, so that a rating changes no matrix."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from spinshelf_engine.domain.preferences import Facet, Leaning
from spinshelf_engine.domain.topics import TopicWord
from spinshelf_engine.graph.arrays import Array, Matrix, incidence, locate
from spinshelf_engine.graph.spin import Links, Spin
from spinshelf_engine.graph.terms import tag_hash

NOBODY: Array = np.zeros(0, np.int64)


@dataclass(frozen=True)
class LibraryTags:
    """The tags on the reader's papers, their own included, which the graph leaves out."""

    numbers: dict[int, int]
    """From a tag's hash to its place in `names`."""
    names: list[str]
    holders: Matrix
    """Papers × names."""
    as_keywords: Matrix
    """Papers × the graph's tags."""

    @classmethod
    def of(
        cls, spin: Spin, tags: Mapping[int, Sequence[str]], earlier: "LibraryTags | None" = None
    ) -> "LibraryTags":
        """From each paper's tags, by position. Adding to earlier ones takes time only for the new papers."""
        numbers, names = (dict(earlier.numbers), list(earlier.names)) if earlier else ({}, [])
        rows, keys = [], []
        for position, paper_tags in tags.items():
            for tag in paper_tags:
                if key := tag_hash(tag):
                    if key not in numbers:
                        numbers[key] = len(names)
                        names.append(tag)
                    rows.append(position)
                    keys.append(key)
        papers, labels = np.array(rows, np.int64), np.array([numbers[key] for key in keys], np.int64)
        keywords = locate(spin.tag_hashes, np.array(keys, np.int64))
        holders = incidence(papers, labels, (len(spin), len(names)))
        as_keywords = incidence(
            papers[keywords >= 0], keywords[keywords >= 0], (len(spin), len(spin.tag_hashes))
        )
        if earlier:
            old = earlier.holders
            holders = holders.maximum(csr_array((old.data, old.indices, old.indptr), shape=holders.shape))
            as_keywords = as_keywords.maximum(earlier.as_keywords)
        return cls(numbers, names, holders, as_keywords)


@dataclass(frozen=True)
class Colleagues:
    names: list[str]
    read_by: Links
    me: int = -1
    """The reader's own column, where one matrix serves many readers."""

    @classmethod
    def of(cls, spin: Spin, libraries: Mapping[str, Array]) -> "Colleagues":
        papers = np.concatenate([NOBODY, *libraries.values()])
        readers = np.repeat(np.arange(len(libraries)), [len(library) for library in libraries.values()])
        return cls(list(libraries), Links.of(incidence(papers, readers, (len(spin), len(libraries)))))

    def __len__(self) -> int:
        return len(self.names) - (self.me >= 0)


class ResolvedPreference(NamedTuple):
    """A preference, with the author, tag or venue as a node of the graph."""

    facet: Facet
    node: int
    name: str
    leaning: Leaning


@dataclass(frozen=True)
class Reader:
    papers: Array
    """The positions where walks start, rising. The next three arrays go with it."""
    added: Array
    """When each was added, as a year with a fraction; NaN if unknown."""
    wrote: Array
    interest: Array
    """1, or more for a paper that was annotated or opened."""
    tags: LibraryTags
    colleagues: Colleagues
    known: Array
    """Papers that are never offered: the whole library, and all that were rated."""
    citations_per_paper: float = 0
    """In the graph as a whole. Weights differ where citations are known."""
    liked: Array = field(default_factory=NOBODY.copy)
    dismissed: Array = field(default_factory=NOBODY.copy)
    hidden: Array = field(default_factory=NOBODY.copy)
    """Papers that no walk passes through, because they are held out."""
    hidden_authors: Array = field(default_factory=NOBODY.copy)
    """Authors whose reference lists would give held-out papers away."""
    preferences: tuple[ResolvedPreference, ...] = ()
    about: str = ""
    """A text that walks start from too. With one, there need be no papers."""
    words: tuple[TopicWord, ...] = ()
    """Those that the user added to this topic, or struck."""
    among: Array | None = None
    """If set, the only candidates, as in screening a search. Each gets a place, whatever is known of it."""
    noun: str = "papers"
    """What reasons call the starting papers, as in "9 of your references"."""
    are_own: bool = True
    """False when walks start from one paper that the reader is only looking at."""
    are_candidates: bool = False
    """The starting papers are scored too, as those closest to a text are."""

    @property
    def has_start(self) -> bool:
        return bool(len(self.papers) or self.about)

    def starting_from(self, chosen: Array) -> "Reader":
        """The same reader, with walks starting only from the papers that a mask chooses."""
        return replace(
            self,
            papers=self.papers[chosen],
            added=self.added[chosen],
            wrote=self.wrote[chosen],
            interest=self.interest[chosen],
        )

    def without(self, held_out: Array) -> "Reader":
        """The reader as they were before they had these papers."""
        earlier = self.starting_from(~np.isin(self.papers, held_out))
        return replace(earlier, known=np.setdiff1d(self.known, held_out), hidden=held_out)


def plain_reader(
    spin: Spin, tags: Mapping[int, Sequence[str]], colleagues: Colleagues | None = None
) -> Reader:
    """A reader who has these papers, given by position with their tags, and of whom nothing else is known."""
    papers = np.array(sorted(tags), np.int64)
    return Reader(
        papers,
        added=np.full(len(papers), np.nan),
        wrote=np.zeros(len(papers), bool),
        interest=np.ones(len(papers), np.float32),
        tags=LibraryTags.of(spin, tags),
        colleagues=Colleagues.of(spin, {}) if colleagues is None else colleagues,
        known=papers,
        citations_per_paper=spin.statistics.citations_per_paper,
    )
