"""The SPIN: facts joined into one sparse matrix per relation."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np

from spinshelf_engine.domain.cache import Cache
from spinshelf_engine.graph.arrays import Array, Matrix, Ragged, incidence, locate
from spinshelf_engine.graph.facts import Facts
from spinshelf_engine.graph.terms import Lexicon
from spinshelf_engine.identity.venues import unify

_LARGEST_TEAM = 30
"""The references of a paper with more authors say little about what each of them reads."""
_STRAYS = 20
_RECENT_YEARS = 4
"""A paper's say in what is current falls by a factor of e over this many years."""


@dataclass(frozen=True)
class Links:
    """A relation from papers to some kind of node, stored both ways."""

    forward: Matrix
    backward: Matrix

    @classmethod
    def of(cls, forward: Matrix) -> "Links":
        return cls(forward, forward.T.tocsr())

    @cached_property
    def either_way(self) -> Matrix:
        """For a relation between papers: one edge wherever there is one in either direction."""
        return self.forward.maximum(self.backward)


@dataclass(frozen=True)
class Statistics:
    """What can be said of each paper without knowing the reader."""

    latest: int
    """The year that the pool has reached. A few papers dated later do not move it."""
    age: Array
    """Years before `latest`; NaN if unknown."""
    recency: Array
    recent_citations: Array
    venue_citation_rate: Array
    venue_size: Array
    """How many papers its venue has; NaN without one."""
    venue_activity: Array
    """How much the most active author of a paper in its venue has lately written, as a mean of logs."""
    title_shares: Array
    """For each term, the share of titles that have it."""
    year_shares: Array
    """For each year, the share of papers from it."""
    citations_per_paper: float


@dataclass(frozen=True, eq=False)
class Spin:
    """Papers are known by their position, which is their place in order of id."""

    papers: Array
    versioned: Array
    """The papers of which the graph holds another version."""
    authors: Links
    spellings: Array
    """For each entry of `authors.forward`, the hash of the name as that paper gives it."""
    people: Array
    """Each author's `short` name and `person` hash, by node."""
    tags: Links
    tag_hashes: Array
    venues: Links
    citations: Links
    references: Links
    """Like `citations`, with further columns for works outside the graph that several papers cite."""
    citers: Links
    """From papers to the authors who have cited them. An author's reference lists stand in for their library."""
    words: Matrix
    titles: Matrix
    lexicon: Lexicon
    statistics: Statistics

    def __len__(self) -> int:
        return len(self.papers)

    @cached_property
    def cache(self) -> Cache:
        """For what is worked out from this graph alone."""
        return Cache()

    @cached_property
    def _ids(self) -> Array:
        return self.papers["id"].copy()

    def positions(self, paper_ids: Iterable[int]) -> Array:
        """-1 for a paper that is not in the graph."""
        return locate(self._ids, np.fromiter(paper_ids, np.int64))

    def known_positions(self, paper_ids: Iterable[int]) -> Array:
        """In rising order, without the papers that are not in the graph."""
        positions = np.unique(self.positions(paper_ids))
        return positions[positions >= 0]

    def versions_of(self, positions: Array) -> Array:
        """Papers with the title and first author of one of these. One of the two may lack the subtitle."""
        ours, theirs = (
            self.papers[positions[locate(self.versioned, positions) >= 0]],
            self.papers[self.versioned],
        )
        same = np.isin(theirs["work"], np.append(ours["work"], ours["main_work"]))
        same |= np.isin(theirs["main_work"], ours["work"])
        found: Array = self.versioned[same]
        return found

    def ids(self, positions: Array) -> list[int]:
        found: list[int] = self._ids[positions].tolist()
        return found


def connect(facts: Facts) -> Spin:
    count = len(facts.papers)
    authors, spellings, people = _authors(facts.mentions, count)
    tag_hashes, tag_numbers = np.unique(facts.tags.values, return_inverse=True)
    tags = incidence(facts.tags.owners, tag_numbers, (count, len(tag_hashes)))
    del tag_numbers
    venues = Links.of(_venues(facts))
    references = Links.of(_references(facts))
    citations = Links(references.forward[:, :count], references.backward[:count])
    citers = _citers(authors, citations)
    statistics = _statistics(facts, citations, venues, authors)
    return Spin(
        facts.papers,
        _versioned(facts.papers),
        Links.of(authors),
        spellings,
        people,
        Links.of(tags),
        tag_hashes,
        venues,
        citations,
        references,
        Links.of(citers),
        facts.words,
        facts.titles,
        facts.lexicon,
        statistics,
    )


def degrees(matrix: Matrix) -> Array:
    return np.diff(matrix.indptr)


def degrees_at(matrix: Matrix, rows: Array | int) -> Array:
    """`degrees(matrix)[rows]`, in time that does not grow with the matrix."""
    found: Array = matrix.indptr[rows + 1] - matrix.indptr[rows]
    return found


def _versioned(papers: Array) -> Array:
    works, mains = papers["work"], papers["main_work"]
    _, inverse, counts = np.unique(works, return_inverse=True, return_counts=True)
    by_subtitle = np.isin(works, mains) | np.isin(mains, works[works != 0])
    return np.flatnonzero(((counts[inverse] > 1) | by_subtitle) & (works != 0))


def _authors(mentions: Ragged, count: int) -> tuple[Matrix, Array, Array]:
    # People are numbered in order of first mention, so that the numbers do not depend on the order of updates.
    _, first, inverse = np.unique(mentions.values["person"], return_index=True, return_inverse=True)
    numbers, owners = np.argsort(np.argsort(first))[inverse], mentions.owners
    distinct = np.unique(owners.astype(np.int64) * len(first) + numbers, return_index=True)[1]
    matrix = incidence(owners[distinct], numbers[distinct], (count, len(first)))
    people = mentions.values[["short", "person"]][np.sort(first)].astype(
        [("short", "<i8"), ("person", "<i8")]
    )
    return matrix, mentions.values["spelling"][distinct], people


def _venues(facts: Facts) -> Matrix:
    placed = np.flatnonzero(facts.papers["venue"] >= 0)
    used, numbers = np.unique(facts.papers["venue"][placed], return_inverse=True)
    homes = np.array(unify([tuple(facts.venues[number].split()) for number in used]), np.int32)
    return incidence(placed, homes[numbers], (len(facts.papers), len(used)))


def _references(facts: Facts) -> Matrix:
    count = len(facts.papers)
    names, first, claims = np.unique(facts.aliases.values, return_index=True, return_counts=True)
    cited, inverse, mentions = np.unique(facts.references.values, return_inverse=True, return_counts=True)
    places = locate(names, cited)
    columns = np.full(len(cited), -1, np.int32)
    # A name that fits two papers cites neither.
    inside = np.flatnonzero(places >= 0)
    inside = inside[claims[places[inside]] == 1]
    columns[inside] = facts.aliases.owners[first[places[inside]]]
    outside = np.flatnonzero((places < 0) & (mentions > 1))
    columns[outside] = count + np.arange(len(outside))
    rows, columns = facts.references.owners, columns[inverse]
    real = (columns >= 0) & (columns != rows)
    return incidence(rows[real], columns[real], (count, count + len(outside)))


def _citers(authors: Matrix, citations: Links) -> Matrix:
    small_teams = authors.copy()
    small_teams.data[np.repeat(degrees(authors) > _LARGEST_TEAM, degrees(authors))] = 0
    small_teams.eliminate_zeros()
    return (citations.backward @ small_teams).sign()


def _statistics(facts: Facts, citations: Links, venues: Links, authors: Matrix) -> Statistics:
    years = facts.papers["year"]
    dated = (years > 0) & (years <= date.today().year + 1)
    pooled = np.sort(years[dated & facts.papers["pooled"] & (years <= date.today().year)])
    latest = int(pooled[-int(np.clip(len(pooled) // 100, 2, _STRAYS)) :][0]) if len(pooled) else 0
    age = np.where(dated, np.maximum(latest - years, 0), np.nan).astype(np.float32)
    usual_age = np.nan_to_num(age, nan=float(np.median(age[dated])) if dated.any() else 0)
    recency = np.exp(-np.minimum(usual_age, 60) / _RECENT_YEARS)
    yearly_citations = degrees(citations.backward).astype(np.float32) / (usual_age + 1)
    # A paper's own citations are left out of its venue's, or a venue of one paper would count them twice.
    others = venues.forward @ degrees(venues.backward).astype(np.float32) - 1
    venue_citations = np.maximum(venues.forward @ (venues.backward @ yearly_citations) - yearly_citations, 0)
    venue_rate = np.where(others > 0, venue_citations / np.maximum(others, 1), np.nan)
    activity = np.log1p(authors.T @ recency)
    most_active = np.zeros(len(years), np.float32)
    written = np.flatnonzero(degrees(authors))
    most_active[written] = np.maximum.reduceat(activity[authors.indices], authors.indptr[written])
    venue_activity = (venues.forward @ (venues.backward @ most_active) - most_active) / np.maximum(others, 1)
    count = np.float32(max(len(years), 1))
    return Statistics(
        latest,
        age,
        recency,
        citations.backward @ recency**2,
        venue_rate,
        np.where(others >= 0, others + 1, np.nan),
        np.where(others > 0, venue_activity, np.nan),
        np.bincount(facts.titles.indices, minlength=facts.titles.shape[1]).astype(np.float32) / count,
        np.bincount(years, minlength=1).astype(np.float32) / count,
        citations.forward.nnz / float(count),
    )
