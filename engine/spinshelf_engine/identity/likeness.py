"""Whether two records agree in their authors, and in where they were printed."""

import re

from spinshelf_engine.domain.records import Author, Record
from spinshelf_engine.domain.text import fold, romanised
from spinshelf_engine.identity.venues import same_venue

_NUMBER = re.compile(r"([a-z]*)0*(\d+)")
_UMLAUT = re.compile(r"(?<=[aou])e")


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
    if surname(a) == surname(b) or run_together(a) == run_together(b):
        ours, theirs = (_initials(author) for author in (a, b))
        return not (ours and theirs) or bool(ours & theirs)
    # Exporters split long names in different places, and swap the two parts of short ones.
    return surname(a) in romanised(b.name).split() or surname(b) in romanised(a.name).split()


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


def same_length(a: Record, b: Record) -> bool:
    """Whether both have a range of pages, and the two are as long to within a page."""
    ours, theirs = ([int(page) for page in re.findall(r"\d{1,9}", record.pages)] for record in (a, b))
    return len(ours) == len(theirs) == 2 and abs(ours[1] - ours[0] - theirs[1] + theirs[0]) <= 1


def venues_agree(a: Record, b: Record) -> bool:
    return not (a.venue and b.venue) or same_venue(a.venue, b.venue)


def other_issue(a: Record, b: Record) -> bool:
    # Where a journal has only one number, databases disagree on whether that is its volume or its issue.
    if any(
        not one.volume and number(one.issue) == number(other.volume) != "" for one, other in ((a, b), (b, a))
    ):
        return False
    return differ(number(a.issue) or fold(a.issue), number(b.issue) or fold(b.issue))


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
