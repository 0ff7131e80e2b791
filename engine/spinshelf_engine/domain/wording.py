"""Phrases that the window, the command line and the reasons all use."""

import re
from collections.abc import Sequence

from spinshelf_engine.domain.records import Record
from spinshelf_engine.domain.user_data import Rating

RATED = {
    Rating.KEEP: "Kept",
    Rating.LATER: "Saved for later",
    Rating.DISMISS: "Dismissed",
    None: "Rating cleared",
}
SCREENED = {
    Rating.KEEP: "Included",
    Rating.LATER: "Maybe",
    Rating.DISMISS: "Excluded",
    None: "Decision cleared",
}

_NAMED_AUTHORS = 3
_LOOSE_END = re.compile(
    r"(?:[,:;.]| (?:[-–—]|an?|and|by|for|from|in|of|on|the|to|using|via|with)(?!\w))+$", re.IGNORECASE
)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def listed(items: Sequence[str]) -> str:
    """As in "a, b and c"."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def only_a_part(capped: Sequence[str]) -> str:
    """For the lists at whose cap a fetch stopped."""
    return f"There was more than one fetch takes, so this is only a part of {listed(capped)}."


def quoted(text: str, limit: int = 70) -> str:
    """In quotation marks, and cut between words if it is long."""
    if len(text) > limit:
        text = _LOOSE_END.sub("", text[:limit].rpartition(" ")[0] or text[:limit]) + "…"
    return f"“{text}”"


def byline(record: Record) -> str:
    """Authors, venue and year on one line."""
    people = record.authors or record.editors
    names = ", ".join(person.family for person in people[:_NAMED_AUTHORS])
    if len(people) > _NAMED_AUTHORS:
        names += " et al."
    return " · ".join(str(part) for part in (names, record.venue, record.year) if part)
