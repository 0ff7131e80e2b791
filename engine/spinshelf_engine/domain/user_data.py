"""The user's own work: ratings, topics and preferences."""

from enum import StrEnum

from msgspec import Struct


class Rating(StrEnum):
    KEEP = "keep"
    LATER = "later"
    DISMISS = "dismiss"


class Judgement(Struct, frozen=True):
    paper_id: int
    rating: Rating
    rated_at: str
    read_at: str | None


class RatingChange(Struct, frozen=True):
    """One line of the history. Papers that were rated together share a step, and are undone together."""

    step: int
    paper_id: int
    rating: Rating | None
    previous: Rating | None
    at: str


class TopicKind(StrEnum):
    COLLECTION = "collection"
    TAG = "tag"
    PAPERS = "papers"


class Topic(Struct, frozen=True):
    id: int
    name: str
    kind: TopicKind
    value: str
    """The collection or tag that it follows."""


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
    """A paper that has this author, tag or venue. It tells namesakes apart."""
