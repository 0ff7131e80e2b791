"""What a fetch wants to know, in no service's syntax. Papers and people are named by their identifiers."""

from datetime import date
from enum import StrEnum

from msgspec import Struct

PAGE_SIZE = 100
MOST_PAGES = 100


class Order(StrEnum):
    NEWEST = "newest"
    MOST_CITED = "most cited"


class Reading(StrEnum):
    """How a text is searched for."""

    ALL_WORDS = "all words"
    MEANING = "meaning"
    ANY_WORD = "any word"
    AS_WRITTEN = "as written"
    """A well-formed expression of words, "phrases", brackets, AND, OR and NOT."""


class Query(Struct, frozen=True, omit_defaults=True):
    """The works that meet every condition given, each by any of its values."""

    citing: tuple[str, ...] = ()
    also_citing: tuple[str, ...] = ()
    authors: tuple[str, ...] = ()
    venues: tuple[str, ...] = ()
    subjects: tuple[str, ...] = ()
    since: date | None = None
    until: date | None = None


class Works(Struct, frozen=True, tag=True):
    """Look up these papers."""

    route: str
    names: tuple[str, ...]
    singly: bool = False


class Listing(Struct, frozen=True, tag=True):
    """Fetch a page of the works that meet a query, and then the next, up to `pages`."""

    route: str
    query: Query
    order: Order
    pages: int
    page: int = 1


class Search(Struct, frozen=True, tag=True):
    """Search for this text."""

    route: str
    text: str


Intention = Works | Listing | Search
