"""How far two records agree in each part: title, authors, year, and where they were printed."""

import re
from difflib import SequenceMatcher
from functools import lru_cache

from spinshelf_engine.domain.duplicates import Agreement
from spinshelf_engine.domain.records import Author, Record
from spinshelf_engine.domain.text import fold, romanised
from spinshelf_engine.identity import titles
from spinshelf_engine.identity.venues import same_main_name, same_venue

AGREE, CLOSE, DIFFER, UNKNOWN = Agreement

_NUMBER = re.compile(r"([a-z]*)0*(\d+)")
_UMLAUT = re.compile(r"(?<=[aou])e")
_PAGE = re.compile(r"\d{1,9}")


def title(a: Record, b: Record) -> Agreement:
    if not (a.title and b.title):
        return UNKNOWN
    if titles.same(a.title, b.title):
        return AGREE
    is_close = titles.similar(a.title, b.title) or titles.is_shortened(a.title, b.title)
    return CLOSE if is_close and not titles.contradict(a.title, b.title) else DIFFER


def authors(a: Record, b: Record) -> Agreement:
    if same_authors(a, b):
        return AGREE
    if share_an_author(a, b):
        return CLOSE
    # One database names the people, and another their study group.
    if not (a.authors and b.authors) or _is_by_a_group(a) != _is_by_a_group(b):
        return UNKNOWN
    ours, theirs = (run_together(record.authors[0]) for record in (a, b))
    return CLOSE if ours != theirs and SequenceMatcher(None, ours, theirs).ratio() >= 0.85 else DIFFER


def year(a: Record, b: Record) -> Agreement:
    return {None: UNKNOWN, 0: AGREE, 1: CLOSE}.get(years_apart(a, b), DIFFER)


def venue(a: Record, b: Record) -> Agreement:
    if not (a.venue and b.venue):
        return UNKNOWN
    if same_venue(a.venue, b.venue):
        return AGREE
    return CLOSE if same_main_name(a.venue, b.venue) else DIFFER


def volume(a: Record, b: Record) -> Agreement:
    return _equal(number(a.volume), number(b.volume))


def issue(a: Record, b: Record) -> Agreement:
    # Where a journal has only one number, databases disagree on whether that is its volume or its issue.
    for one, other in ((a, b), (b, a)):
        if not one.volume and number(one.issue) == number(other.volume) != "":
            return UNKNOWN
    ours, theirs = number(a.issue), number(b.issue)
    return _equal(ours, theirs) if ours or theirs else _equal(fold(a.issue), fold(b.issue))


def pages(a: Record, b: Record) -> Agreement:
    """They are close if one lacks the letter of "S52", or if only the last pages agree."""
    first = _equal(first_page(a), first_page(b))
    if first is not DIFFER or not ((ours := _page_range(a)) and (theirs := _page_range(b))):
        return first
    lacks_a_letter = ours[0] == theirs[0] and (first_page(a).isdigit() or first_page(b).isdigit())
    end_together = ours[1] == theirs[1] and ours[0] != ours[1] and theirs[0] != theirs[1]
    return CLOSE if lacks_a_letter or end_together else DIFFER


def doi(a: Record, b: Record) -> Agreement:
    return _equal(a.doi.lower(), b.doi.lower())


PARTS = (title, authors, year, venue, volume, issue, pages, doi)


def _equal(ours: str, theirs: str) -> Agreement:
    if not (ours and theirs):
        return UNKNOWN
    return AGREE if ours == theirs else DIFFER


def _is_by_a_group(record: Record) -> bool:
    return all(not author.given and author.family.count(" ") > 1 for author in record.authors)


def surname(author: Author) -> str:
    """The last word of the family name, because exporters disagree on where particles belong."""
    return romanised(author.family).rpartition(" ")[2]


def same_authors(a: Record, b: Record) -> bool:
    """Whether each first author is among the other's authors: versions reorder them, and lists get cut."""
    if not (a.authors and b.authors):
        return False
    return _is_among(a.authors[0], b.authors) and _is_among(b.authors[0], a.authors)


def share_an_author(a: Record, b: Record) -> bool:
    return any(_is_among(author, b.authors[:10]) for author in a.authors[:10])


def other_authors(a: Record, b: Record) -> bool:
    return bool(a.authors and b.authors) and not share_an_author(a, b)


def _is_among(author: Author, others: tuple[Author, ...]) -> bool:
    return any(_one_person(author, other) for other in others)


def _one_person(a: Author, b: Author) -> bool:
    our_surname, our_family, our_words = _spellings(a)
    their_surname, their_family, their_words = _spellings(b)
    if our_surname == their_surname or our_family == their_family:
        ours, theirs = _initials(a), _initials(b)
        return not (ours and theirs) or bool(ours & theirs)
    # Exporters split long names in different places, and swap the two parts of short ones.
    return our_surname in their_words or their_surname in our_words


@lru_cache(maxsize=1 << 10)
def _spellings(author: Author) -> tuple[str, str, list[str]]:
    return surname(author), run_together(author), romanised(author.name).split()


def _initials(author: Author) -> set[str]:
    unspaced = author.given.isupper() and len(author.given) <= 4  # "MB", as Web of Science has it.
    words = romanised(author.given).split()
    return set("".join(words)) if unspaced else {word[0] for word in words}


def run_together(author: Author) -> str:
    """The same for "Meyers-Wallen" and "MEYERSWALLEN", and for "Müller" and "Mueller"."""
    return _UMLAUT.sub("", romanised(author.family).replace(" ", ""))


def same_place(a: Record, b: Record) -> bool:
    if not (a.pages and b.pages) or first_page(a) != first_page(b):
        return False
    if a.volume and b.volume:
        return (number(a.volume) or fold(a.volume)) == (number(b.volume) or fold(b.volume))
    return fold(a.pages) == fold(b.pages) and " " in fold(a.pages) and first_page(a) != "1"


def is_online_first(record: Record) -> bool:
    """Until it has its place in a volume, an article's pages are counted from 1."""
    return (
        first_page(record) == "1"
        and not (number(record.volume) or number(record.issue))
        and record.kind != "book"
    )


def is_printed_later(early: Record, printed: Record) -> bool:
    """Whether one was online first in the journal that then gave the other its place."""
    if not (printed.volume and early.venue and printed.venue and is_online_first(early)):
        return False
    return 0 <= (printed.year or 0) - (early.year or 0) <= 3 and same_venue(early.venue, printed.venue)


def length(record: Record) -> int:
    """How many pages it touches, or 0."""
    span = _page_range(record)
    return max(span[1] - span[0] + 1, 0) if span else 0


def _page_range(record: Record) -> tuple[int, int] | None:
    """The first and last page, also of "1676-87"."""
    if not (found := _PAGE.findall(record.pages)[:2]):
        return None
    first, last = found[0], found[-1]
    return int(first), int(first[: -len(last)] + last)


def years_apart(a: Record, b: Record) -> int | None:
    return abs(a.year - b.year) if a.year and b.year else None


def number(text: str) -> str:
    """The number in "102 Suppl 1" or "03". Words such as "in press" have none."""
    found = _NUMBER.search(text)
    return found[2] if found and found[2] != "0" else ""


def first_page(record: Record) -> str:
    first = fold(record.pages.replace("–", "-")).partition(" ")[0]  # ASCII is folded much faster.
    found = _NUMBER.match(first)
    return found[1] + found[2] if found else first


def differ(ours: str, theirs: str) -> bool:
    return bool(ours and theirs) and ours != theirs
