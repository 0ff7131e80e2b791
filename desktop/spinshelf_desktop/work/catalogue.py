"""The library as rows of a table. Building and sorting them runs on the worker thread."""

from collections import Counter
from collections.abc import Iterable
from operator import attrgetter

from msgspec import Struct

from spinshelf_desktop.look import wording
from spinshelf_engine import ops
from spinshelf_engine.domain.ranking import Filters
from spinshelf_engine.domain.records import Paper
from spinshelf_engine.domain.text import fold

COLUMNS = ("title", "authors", "year", "venue", "added")
_SUGGESTIONS = 2_000


class Row(Struct, frozen=True, gc=False):
    """A paper, with its text folded for sorting."""

    paper: Paper
    title: str
    authors: str
    year: int
    venue: str
    added: str


class Listing(Struct, frozen=True):
    papers: list[Paper]
    total: int


class Names(Struct, frozen=True):
    """The commonest first."""

    authors: list[str]
    venues: list[str]
    tags: dict[str, int]
    collections: dict[str, int]


class Catalogue:
    def __init__(self) -> None:
        self._papers: list[Paper] = []
        self._rows: dict[int, Row] = {}
        self._sorted: list[Paper] = []
        self._sorting = 0, False

    def listing(
        self, profile: ops.Profile, filters: Filters, among: set[int] | None, column: int, descending: bool
    ) -> Listing:
        papers = ops.papers.library(profile)
        if papers != self._papers or (column, descending) != self._sorting:
            self._rows = {paper.id: self._row(paper) for paper in papers}
            key = attrgetter(COLUMNS[column])
            rows = sorted(self._rows.values(), key=key, reverse=descending)
            rows.sort(key=lambda row: not key(row))
            self._sorted = [row.paper for row in rows]
        self._papers, self._sorting = papers, (column, descending)
        listed = self._sorted if among is None else [paper for paper in self._sorted if paper.id in among]
        # Also with no filter: the first call readies the library, which should not cost the first key.
        found = ops.search.filter_library(profile, filters)
        return Listing([paper for paper in listed if paper.id in found], len(listed))

    def _row(self, paper: Paper) -> Row:
        known = self._rows.get(paper.id)
        if known and known.paper == paper:
            return known
        record = paper.record
        people = " ".join(f"{person.family} {person.given}" for person in record.authors or record.editors)
        return Row(
            paper,
            fold(wording.title(record)),
            fold(people),
            record.year or 0,
            fold(record.venue),
            record.added,
        )


def names(profile: ops.Profile) -> Names:
    records = [paper.record for paper in ops.papers.library(profile)]
    return Names(
        list(_commonest(author.name for record in records for author in record.authors)),
        list(_commonest(record.venue for record in records if record.venue)),
        _commonest(tag for record in records for tag in record.tags),
        _commonest(name for record in records for name in record.collections),
    )


def _commonest(found: Iterable[str]) -> dict[str, int]:
    return dict(Counter(found).most_common(_SUGGESTIONS))
