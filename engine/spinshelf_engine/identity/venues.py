"""Spellings of a venue: "IEEE Trans. Vis. Comput. Graph." and its full name are one journal."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from spinshelf_engine.domain.text import fold

_FILLER = re.compile(
    r"the|of|on|and|for|in|at|a|an|de|des|du|la|der|und|fur|et|amp|\d+(st|nd|rd|th)|(19|20)\d\d"
    r"|first|second|third|(four|fif|six|seven|eigh|nin|ten)th"
)
_ASIDE = re.compile(
    r"\([^()]*(\d{2}|[Cc]at\.)[^()]*\)|['’]\d\d\b"
    # What PubMed appends, as in "Veterinary surgery : VS".
    r"| : ((the |an? )?(official|international journal|publication)\b.*|[A-Z]{2,}$)"
    # What Embase appends to the journal that printed a meeting's abstracts.
    r"|\. ?Conference: .*"
)
_AFTER_THE_NAME = re.compile(r" ?[(\[:=/]| - |-the ", re.IGNORECASE)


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
    # Physical Review A is not Physical Review Applied.
    if short[-1] in set("abcdex") and short[-1] != full[-1]:
        return False
    return all(_is_cut_from(word, whole) for word, whole in zip(short, full, strict=True))


def same_venue(a: str, b: str) -> bool:
    ours, theirs = venue_words(a), venue_words(b)
    return abbreviates(ours, theirs) or abbreviates(theirs, ours)


def same_main_name(a: str, b: str) -> bool:
    """Whether they agree but for a town, a section or a translation: "Cardiology (Switzerland)"."""
    return same_venue(*(_AFTER_THE_NAME.split(venue, maxsplit=1)[0] or venue for venue in (a, b)))


def unify(names: Sequence[tuple[str, ...]]) -> list[int]:
    """For each venue's words, the place of the one full name that they abbreviate, or else their own place."""
    by_initials = defaultdict(list)
    for place, words in enumerate(names):
        by_initials["".join(word[0] for word in words)].append(place)
    homes = list(range(len(names)))
    for places in by_initials.values():
        longer = {p: [q for q in places if q != p and abbreviates(names[p], names[q])] for p in places}
        for place, expansions in longer.items():
            full = [other for other in expansions if not longer[other]]
            if len(full) == 1:
                homes[place] = full[0]
    return homes


def _is_cut_from(word: str, whole: str) -> bool:
    if whole == f"{word}s" and len(word) > 6:  # Computer Graphics is not Computers & Graphics.
        return False
    contracted = len(word) > 3 and whole.startswith(word[:-1]) and whole.endswith(word[-1])  # "Natl"
    return whole.startswith(word) or contracted
