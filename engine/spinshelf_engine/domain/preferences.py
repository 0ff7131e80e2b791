"""Authors, tags and venues that the user follows, or wants less of."""

from enum import StrEnum

from msgspec import Struct


class Facet(StrEnum):
    AUTHOR = "author"
    TAG = "tag"
    VENUE = "venue"


class Leaning(StrEnum):
    LESS = "less"
    FOLLOW = "follow"


class Preference(Struct, frozen=True):
    id: int
    facet: Facet
    name: str
    leaning: Leaning
    paper_id: int
    """A paper that has this author, tag or venue. 0 for an author of whom no paper is here yet."""
    person_id: int = 0
    """The stored person, for an author."""
