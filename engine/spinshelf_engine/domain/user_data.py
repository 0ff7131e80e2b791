"""The user's own work on single papers: ratings and their history."""

from enum import StrEnum

from msgspec import Struct

EVERYWHERE = 0
"""The scope of a decision that was made outside any review. Otherwise its scope is the id of the review's topic."""


class Rating(StrEnum):
    KEEP = "keep"
    LATER = "later"
    DISMISS = "dismiss"
    KNOWN = "known"
    """It hides the paper, and says nothing for or against it. A review has no such decision."""


WANTED = (Rating.KEEP, Rating.LATER)
"""The ratings that speak for a paper, and put it on the reading list."""


class Judgement(Struct, frozen=True):
    paper_id: int
    rating: Rating
    rated_at: str
    read_at: str | None
    reason: str = ""
    """Why it was recommended, at the time that it was rated."""
    topic_id: int | None = None
    """The topic in whose list it was rated."""


class RatingChange(Struct, frozen=True):
    """One line of the history. Papers that were rated together share a step, and are undone together."""

    step: int
    paper_id: int
    rating: Rating | None
    previous: Rating | None
    at: str
    scope: int = EVERYWHERE
    reason: str = ""
