"""Whether two records describe one paper. A false merge hides a paper, so doubt keeps them apart."""

import re
from enum import IntEnum
from functools import lru_cache

from spinshelf_engine.model import identifiers
from spinshelf_engine.model.records import Author, Record
from spinshelf_engine.model.text import fold, title_key
from spinshelf_engine.model.venues import same_venue

# arXiv, bioRxiv and medRxiv (whose prefix a journal publisher shares), SSRN, Research Square, Preprints.org,
# OSF's servers, ChemRxiv, TechRxiv and Authorea.
_PREPRINT_DOI = re.compile(
    r"10\.(48550/|1101/(\d{4}\.\d\d\.\d\d\.)?\d{6,8}$|64898/|2139/ssrn|21203/|20944/|312(19|2[1-6]|3[0-5])/|26434/"
    r"|36227/|22541/)",
    re.IGNORECASE,
)
_PREPRINT_VENUE = re.compile(r"rxiv|^corr\b|^ssrn|preprint|^research square", re.IGNORECASE)
_GENERIC_TITLE = re.compile(
    r"((guest|the|a|an|from|in|authors?|s|editors?|to|for|this|of|special|issue|and|on) )*"
    r"(editorial|introduction|preface|foreword|reply|response|comments?|commentary|letters?|erratum|errata"
    r"|correction|corrigendum|discussion|conclusions?|(book )?reviews?|news|obituary|abstracts?|index"
    r"|editors?|front matter|back matter|notes?|announcements?|untitled)"
    r"( (to|the|editors?|special|issue|and|notes?|comments?))*"
)
# What sets a paper apart from its sibling: "Part II", "Erratum to", "Comment on".
_SIBLING_WORD = re.compile(r"\d+|[ivx]{1,4}|erratum|corrigendum|correction|comments?|reply|response")
_ONE_PER_PAPER = ("pmid:", "arxiv:", "wos:", "id:")
_DISTINCTIVE_LETTERS = 28
_PREPRINT_YEARS = 4


class Match(IntEnum):
    NONE = 0
    TITLE = 1
    IDENTIFIER = 2


def is_preprint(record: Record) -> bool:
    if record.doi:
        return bool(_PREPRINT_DOI.match(record.doi))
    if record.venue:
        return is_preprint_server(record.venue)
    return record.kind == "article" or any(name.startswith("arxiv:") for name in record.ids)


@lru_cache(maxsize=1 << 16)
def is_preprint_server(venue: str) -> bool:
    return bool(_PREPRINT_VENUE.search(venue))


def surname(author: Author) -> str:
    """The last word of the family name, because exporters disagree on where particles belong."""
    return fold(author.family).rpartition(" ")[2]


def marks(record: Record) -> set[str]:
    """Strings of which two records of one paper share at least one. They find the records to compare."""
    found = _global_ids(record)
    title = title_key(record.title)
    first = surname(record.authors[0]) if record.authors else ""
    if len(title) >= _DISTINCTIVE_LETTERS:
        found.add(title)
    elif title:
        found.add(f"{title}|{first or record.year}")
    if record.year and first and record.volume and record.pages:
        found.add(identifiers.of_place(first, record.year, record.volume, record.pages))
    return found


def work_key(record: Record) -> str:
    """What a conference paper shares with its journal version, and a book with its next edition; or "".

    These stay separate papers, but whoever has one is not offered the other.
    """
    title = title_key(record.title)
    distinctive = record.authors and len(title) >= _DISTINCTIVE_LETTERS
    return f"{title}|{surname(record.authors[0])}" if distinctive else ""


def match(a: Record, b: Record) -> Match:
    if _global_ids(a) & _global_ids(b) and _identifier_is_credible(a, b):
        return Match.IDENTIFIER
    if not (a.title and b.title) or conflict(a, b):
        return Match.NONE
    if title_key(a.title) == title_key(b.title):
        return Match.TITLE if _same_edition(a, b) else Match.NONE
    if _same_place(a, b) and _same_authors(a, b) and similar_titles(a, b) and not _siblings(a, b):
        return Match.TITLE
    return Match.NONE


def conflict(a: Record, b: Record) -> bool:
    """Whether registries say that these are two papers. A preprint may differ from its published version."""
    if _global_ids(a) & _global_ids(b):
        return False
    if is_preprint(a) == is_preprint(b) and a.doi and b.doi and not is_preprint(a):
        return True
    schemes = ("arxiv:",) if is_preprint(a) or is_preprint(b) else _ONE_PER_PAPER
    return any(_has_scheme(a, scheme) and _has_scheme(b, scheme) for scheme in schemes)


def similar_titles(a: Record, b: Record) -> bool:
    """Whether most words of the shorter title are in the longer."""
    ours, theirs = set(fold(a.title).split()), set(fold(b.title).split())
    return len(ours & theirs) >= 0.6 * min(len(ours), len(theirs)) or title_key(a.title) == title_key(b.title)


def is_edit(old: Record, new: Record) -> bool:
    """Whether an entry that kept its key was corrected, and not replaced by another paper."""
    if old.zotero_link or similar_titles(old, new) or _global_ids(old) & _global_ids(new):
        return True
    return bool(old.authors) and (old.authors, old.year) == (new.authors, new.year)


def _global_ids(record: Record) -> set[str]:
    return {name for name in identifiers.assigned(record) if not name.startswith(identifiers.LOCAL)}


def _has_scheme(record: Record, scheme: str) -> bool:
    return any(name.startswith(scheme) for name in identifiers.assigned(record))


def _identifier_is_credible(a: Record, b: Record) -> bool:
    """Chapters often carry their book's DOI, and a pasted entry may keep that of another."""
    if _differ(_first_page(a), _first_page(b)) and _siblings(a, b):
        return False
    if similar_titles(a, b):
        return True
    in_a_book = {a.kind, b.kind} & {"chapter", "book"}
    return _same_authors(a, b) and not in_a_book and not _differ(_first_page(a), _first_page(b))


def _same_edition(a: Record, b: Record) -> bool:
    """Whether two records with one title are one paper, and not a reprint, a column or a namesake."""
    distinctive = len(title_key(a.title)) >= _DISTINCTIVE_LETTERS
    gap = abs(a.year - b.year) if a.year and b.year else None
    if a.authors and b.authors:
        if not _same_authors(a, b):
            return False
    elif gap != 0 or not (distinctive or _same_place(a, b)):
        return False
    if _GENERIC_TITLE.fullmatch(fold(a.title)):
        return gap == 0 and _same_place(a, b) and not _differ(a.issue, b.issue) and _venues_agree(a, b)
    if is_preprint(a) or is_preprint(b):
        return gap is None or gap <= _PREPRINT_YEARS
    if _same_place(a, b):
        return not gap or gap == 1 or _venues_agree(a, b)
    if _differ(a.volume, b.volume) or _differ(_first_page(a), _first_page(b)):
        return False
    if _differ(a.issue, b.issue) or _other_kind_of_work(a, b):
        return False
    if gap == 1:
        return distinctive and "book" not in (a.kind, b.kind) and _venues_agree(a, b)
    return not gap and (distinctive or _venues_agree(a, b))


def _same_authors(a: Record, b: Record) -> bool:
    """Whether each first author is among the other's authors: versions reorder them, and lists get cut."""
    if not (a.authors and b.authors):
        return False
    return _is_among(a.authors[0], b.authors) and _is_among(b.authors[0], a.authors)


def _is_among(author: Author, others: tuple[Author, ...]) -> bool:
    name = surname(author)
    return any(name in fold(other.name).split() and not _other_person(author, other) for other in others)


def _other_person(a: Author, b: Author) -> bool:
    ours, theirs = ({word[0] for word in fold(one.given).split()} for one in (a, b))
    return surname(a) == surname(b) and bool(ours and theirs) and not ours & theirs


def _other_kind_of_work(a: Record, b: Record) -> bool:
    """A thesis, a talk and the journal paper that grew from them often share a title."""
    kinds = {a.kind, b.kind}
    if len(kinds) == 1 or "" in kinds:
        return False
    if kinds == {"article-journal", "paper-conference"}:
        return not _venues_agree(a, b)
    return "thesis" in kinds or kinds in ({"book", "article-journal"}, {"book", "chapter"})


def _siblings(a: Record, b: Record) -> bool:
    differing = set(fold(a.title).split()) ^ set(fold(b.title).split())
    return any(_SIBLING_WORD.fullmatch(word) for word in differing)


def _same_place(a: Record, b: Record) -> bool:
    return bool(a.volume and a.pages) and (fold(a.volume), _first_page(a)) == (fold(b.volume), _first_page(b))


def _venues_agree(a: Record, b: Record) -> bool:
    return not (a.venue and b.venue) or same_venue(a.venue, b.venue)


def _first_page(record: Record) -> str:
    return fold(record.pages).partition(" ")[0]


def _differ(ours: str, theirs: str) -> bool:
    return bool(ours and theirs) and fold(ours) != fold(theirs)
