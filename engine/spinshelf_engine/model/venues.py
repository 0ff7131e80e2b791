"""Spellings of a venue: "IEEE Trans. Vis. Comput. Graph." and its full name are one journal."""

import re
from functools import lru_cache

from spinshelf_engine.model.text import fold

_FILLER = re.compile(
    r"the|of|on|and|for|in|at|a|an|de|des|du|la|der|und|fur|et|amp|\d+(st|nd|rd|th)|(19|20)\d\d"
    r"|first|second|third|(four|fif|six|seven|eigh|nin|ten)th"
)
_ASIDE = re.compile(r"\([^()]*(\d{2}|[Cc]at\.)[^()]*\)|['’]\d\d\b")


@lru_cache(maxsize=1 << 16)
def venue_words(venue: str) -> tuple[str, ...]:
    """The words that name a venue, without the year, edition and small words that abbreviations drop."""
    words = fold(_ASIDE.sub(" ", venue)).split()
    # A closing "A" names a series, as in Physical Review A.
    series = ("a",) if len(words) > 1 and words[-1] == "a" else ()
    return (*(word for word in words if not _FILLER.fullmatch(word)), *series)


def abbreviates(short: tuple[str, ...], full: tuple[str, ...]) -> bool:
    """Whether each word of `short` is cut from its word in `full`. One-word names are never abbreviated."""
    if len(short) != len(full) or len(short) < 2:
        return short == full
    return all(_is_cut_from(word, whole) for word, whole in zip(short, full, strict=True))


def same_venue(a: str, b: str) -> bool:
    ours, theirs = venue_words(a), venue_words(b)
    return abbreviates(ours, theirs) or abbreviates(theirs, ours)


def _is_cut_from(word: str, whole: str) -> bool:
    contracted = len(word) > 3 and whole.startswith(word[:-1]) and whole.endswith(word[-1])  # "Natl"
    return whole.startswith(word) or contracted
