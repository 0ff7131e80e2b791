"""What a service can answer. It declares each ability by inheriting it."""

import unicodedata
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from typing import ClassVar, NamedTuple

from spinshelf_engine.domain import identifiers
from spinshelf_engine.domain.intentions import Listing, Reading
from spinshelf_engine.domain.people import ORCID, Person
from spinshelf_engine.domain.records import Author, Record
from spinshelf_engine.services.web import Service

_INSIDE_WORDS = ".'\u200c\u200d"


def search_words(text: str) -> list[str]:
    """Words as the index cuts them: "Alzheimer's", "PM2.5" and "हिन्दी" are whole. None is an operator."""
    # Python alone would make "İ" two characters.
    lower = text.replace("İ", "i").lower().replace("’", "'")
    spaced = "".join(c if unicodedata.category(c)[0] in "LMN" or c in _INSIDE_WORDS else " " for c in lower)
    return [word for each in spaced.split() if (word := each.strip(_INSIDE_WORDS))]


class Page(NamedTuple):
    works: list[Record]
    is_last: bool


class Catalogue(Service):
    """Looks papers up by their identifiers."""

    schemes: ClassVar[tuple[str, ...]]
    """Of the identifiers that it knows, such as "doi:", the surest first."""
    batch_size = 50
    links_versions = False
    """It answers `published_as`."""

    def known_as(self, record: Record) -> list[str]:
        names = identifiers.assigned(record)
        return [name for scheme in self.schemes for name in names if name.startswith(scheme)]

    def batch_of(self, name: str) -> str:
        """Identifiers with the same answer can share a request. "" if this one cannot be asked in bulk."""
        return "all"

    @abstractmethod
    def works(self, names: Sequence[str]) -> list[Record]:
        """Those that it knows, in any order."""

    def published_as(self, names: Sequence[str]) -> dict[str, str]:
        """The DOI of each of these preprints' published version, where it knows one."""
        return {}


class Supplement(Catalogue):
    """Has what the index lacks about the papers that the index knows."""


class TitleFinder(Service):
    """Finds a paper that has no identifier."""

    is_costly = False
    """Then it is asked last, about a few papers a day."""

    @abstractmethod
    def titled(self, record: Record) -> list[Record]:
        """The nearest works. The caller verifies them."""

    @abstractmethod
    def written_by(self, authors: Sequence[Author], year: int) -> list[Record]:
        """Works by these people, of that year or the one before or after it."""


class Feed(Service):
    stopped_at_cap = False
    """There were more new papers than it is asked for."""

    def today(self) -> date:
        """The latest day that it has surely begun."""
        return self._clock.now().date()

    @abstractmethod
    def new_papers(self, library: Sequence[Record], since: date) -> Iterator[list[Record]]:
        """What has appeared in this library's fields since that day, a reply at a time."""


class Index(Catalogue):
    """Knows who cites whom. A record's key is the value of its first id, which is of the first scheme."""

    @abstractmethod
    def work(self, identifier: str) -> Record | None:
        """Also finds what a batch misses, and costs nothing."""

    @abstractmethod
    def page(self, listing: Listing) -> Page: ...

    @abstractmethod
    def search(self, text: str, reading: Reading) -> list[Record]:
        """The best first."""

    @abstractmethod
    def people(self, name_or_orcid: str) -> list[Person]: ...

    def person_keys(self, keys: Iterable[str]) -> tuple[str, ...]:
        """Of one person's keys, those to ask by: its own, or else their ORCIDs."""
        keys = sorted(keys)
        own = tuple(key for key in keys if key.startswith(self.schemes[0]))
        return own or tuple(key for key in keys if key.startswith(ORCID))

    @abstractmethod
    def is_up(self) -> bool:
        """Tells one query that keeps failing from an outage."""
