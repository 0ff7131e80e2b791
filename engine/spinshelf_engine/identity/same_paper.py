"""Whether two records describe one paper. A false merge hides a paper, so doubt keeps them apart."""

import re
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache

from spinshelf_engine.domain import identifiers
from spinshelf_engine.domain.records import Record
from spinshelf_engine.domain.text import fold, romanised, title_key
from spinshelf_engine.identity import titles
from spinshelf_engine.identity.likeness import (
    differ,
    first_page,
    is_printed_later,
    number,
    other_authors,
    other_issue,
    run_together,
    same_authors,
    same_length,
    same_place,
    share_an_author,
    surname,
    venues_agree,
    years_apart,
)

# arXiv, bioRxiv and medRxiv (whose prefix a journal publisher shares), SSRN, Research Square, Preprints.org,
# OSF's servers, ChemRxiv, TechRxiv, Authorea, EcoEvoRxiv, EGUsphere and Copernicus's discussion papers,
# and the servers of ESS, JMIR, PeerJ and SciELO.
_PREPRINT_DOI = re.compile(
    r"10\.(48550/|1101/(\d{4}\.\d\d\.\d\d\.)?\d{6,8}$|64898/|2139/ssrn|21203/|20944/|312(19|2[1-6]|3[0-5])/|26434/"
    r"|36227/|22541/|32942/|5194/[a-z]+-20\d\d-\d+$|1002/essoar|2196/preprints|7287/peerj\.preprints"
    r"|1590/scielopreprints)",
    re.IGNORECASE,
)
_PREPRINT_VENUE = re.compile(
    r"rxiv|^(?:(?:ssrn|research square|egusphere|ess open archive"
    r"|(?:osf |peerj |jmir |authorea |scielo )?preprints?|(?:iacr )?cryptol\w*\.? eprint)\b"
    r"|corr(?:$|,? abs))",
    re.IGNORECASE,
)
_ONE_PER_PAPER = ("pmid:", "arxiv:", "wos:", "id:")
_PREPRINT_YEARS = 6
_KINDS_APART = frozenset({"thesis", "report", "speech", "dataset", "software", "patent"})
"""They often have the title of the paper that grew from them."""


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


def marks(record: Record) -> set[str]:
    """Strings of which two records of one paper share at least one. They find the records to compare.

    They are stored, so changing them takes a migration.
    """
    found = _global_ids(record)
    # Spellings of a name differ in how it starts: "van Zyl", "VANZYL" and "Zyl".
    first = run_together(record.authors[0])[-3:] if record.authors else ""
    key = title_key(record.title)
    if len(key) >= titles.DISTINCTIVE_LETTERS:
        found.add(key)
    elif record.title:
        found.add(f"{key}|{first or record.year}")
    if record.year and first and record.volume and record.pages:
        found.add(f"{first}|{record.year}|{number(record.volume)}|{first_page(record)}")
    return found


def work_key(record: Record) -> str:
    """What a conference paper shares with its journal version, and a book with its next edition; or "".

    These stay separate papers, but whoever has one is not offered the other.
    """
    return _work_key(record.title, record)


def main_title_key(record: Record) -> str:
    """The `work_key` of the same record without its subtitle, or "" if it has none.

    Compare it only with a `work_key`: one author's papers often share a main title, and differ after it.
    """
    main = titles.main(record.title)
    return "" if main == record.title or titles.are_siblings(main, record.title) else _work_key(main, record)


def _work_key(title: str, record: Record) -> str:
    if not (record.authors and (key := title_key(title))):
        return ""
    first = record.authors[0]
    if len(key) >= titles.DISTINCTIVE_LETTERS:
        return f"{key}|{surname(first)}"
    return "" if titles.is_generic(title) else f"{key}|{surname(first)} {romanised(first.given)[:1]}"


def match(a: Record, b: Record) -> Match:
    if _is_identified(a, b):
        return Match.IDENTIFIER
    if not (a.title and b.title) or conflict(a, b):
        return Match.NONE
    is_one = _same_edition(a, b) if titles.same(a.title, b.title) else _retitled(a, b)
    return Match.TITLE if is_one else Match.NONE


def match_with_all(record: Record, paper: Sequence[Record]) -> Match:
    """How well a record fits a paper's records. A preprint or a vague record must not bridge two papers."""
    if any(_is_identified(record, other) for other in paper):
        return Match.IDENTIFIER
    if not any(match(record, other) for other in paper):
        return Match.NONE
    placed = any(same_place(record, other) for other in paper)
    if any(conflict(record, other) or (not placed and _elsewhere(record, other)) for other in paper):
        return Match.NONE
    return Match.TITLE


def conflict(a: Record, b: Record) -> bool:
    """Whether registries say that these are two papers. A preprint may differ from its published version."""
    if _share_an_identifier(a, b):
        return False
    if _two_published_dois(a, b) and not _registered_twice(a, b):
        return True
    schemes = ("arxiv:",) if is_preprint(a) or is_preprint(b) else _ONE_PER_PAPER
    return any(_has_scheme(a, scheme) and _has_scheme(b, scheme) for scheme in schemes)


def _global_ids(record: Record) -> set[str]:
    return {name for name in identifiers.assigned(record) if not name.startswith(identifiers.LOCAL)}


def _share_an_identifier(a: Record, b: Record) -> bool:
    return bool(_global_ids(a) & _global_ids(b))


def _is_identified(a: Record, b: Record) -> bool:
    return _share_an_identifier(a, b) and _identifier_is_credible(a, b)


def _has_scheme(record: Record, scheme: str) -> bool:
    return any(name.startswith(scheme) for name in identifiers.assigned(record))


def _two_published_dois(a: Record, b: Record) -> bool:
    return differ(a.doi.lower(), b.doi.lower()) and not (is_preprint(a) or is_preprint(b))


def _registered_twice(a: Record, b: Record) -> bool:
    """A journal that changes publisher may give its back issues new DOIs."""
    one_title = titles.same(a.title, b.title) and titles.is_distinctive(a.title)
    printed_once = bool(a.volume) and a.year == b.year and same_place(a, b) and venues_agree(a, b)
    return one_title and printed_once and same_authors(a, b)


def _identifier_is_credible(a: Record, b: Record) -> bool:
    """Chapters often carry their book's DOI, and a pasted entry may keep that of another."""
    if not (a.title and b.title):
        return True
    a_preprint = is_preprint(a) or is_preprint(b)
    other_pages = differ(first_page(a), first_page(b)) and not a_preprint
    in_a_book = bool({a.kind, b.kind} & {"chapter", "book"}) and not a_preprint
    if titles.same(a.title, b.title):
        return not ((in_a_book or titles.is_generic(a.title)) and (other_pages or other_authors(a, b)))
    if in_a_book or other_pages or other_authors(a, b) or _two_published_dois(a, b):
        return titles.same_wording(a.title, b.title) and {a.kind, b.kind} != {"chapter", "book"}
    if a_preprint or (same_place(a, b) and not _numbered_apart(a, b)):
        return titles.similar(a.title, b.title) or same_authors(a, b)
    translated = same_authors(a, b) and a.year == b.year
    return (translated or titles.similar(a.title, b.title)) and not titles.are_siblings(a.title, b.title)


def _numbered_apart(a: Record, b: Record) -> bool:
    """Whether the titles are alike but for their numbers. The second part is often typed over the first."""
    return titles.same(*(re.sub(r"\b(\d+|[IVX]+)\b", "#0", record.title) for record in (a, b)))


def _same_edition(a: Record, b: Record) -> bool:
    """Whether two records with one title are one paper, and not a reprint, a column or a namesake."""
    distinctive = titles.is_distinctive(a.title) and not titles.is_notice(a.title)
    gap = years_apart(a, b)
    if titles.is_generic(a.title):
        placed = same_place(a, b) or (a.kind == b.kind == "chapter" and bool(a.venue and b.venue))
        one_venue = venues_agree(a, b) and not _elsewhere(a, b)
        return gap == 0 and placed and one_venue and not other_issue(a, b) and not other_authors(a, b)
    if not (a.authors and b.authors):
        one_page = bool(a.url) and a.url == b.url and not gap
        if not (one_page or (gap == 0 and (distinctive or same_place(a, b)))):
            return False
    elif not same_authors(a, b):
        # A misspelt first author. A letter and its reply can share a title and a page, but no author.
        return distinctive and gap == 0 and same_place(a, b) and share_an_author(a, b)
    if is_preprint(a) or is_preprint(b):
        years = _PREPRINT_YEARS if distinctive else 2
        return (gap or 0) <= years and "thesis" not in (a.kind, b.kind)
    if is_printed_later(a, b) or is_printed_later(b, a):
        return distinctive or same_length(a, b)
    if same_place(a, b) and (distinctive or not other_issue(a, b)):
        return (gap or 0) <= 1 or (bool(a.volume and b.volume) and venues_agree(a, b))
    if _elsewhere(a, b) or other_issue(a, b):
        return False
    if gap == 1:
        return distinctive and "book" not in (a.kind, b.kind) and venues_agree(a, b)
    return distinctive or venues_agree(a, b)


def _retitled(a: Record, b: Record) -> bool:
    """Whether two titles name what one author printed in one place."""
    if not (a.volume and b.volume and same_place(a, b) and same_authors(a, b)) or other_issue(a, b):
        return False
    # Every article of an online journal starts on page 1, and meeting abstracts share their page.
    crowded = first_page(a) == "1" or len(set(fold(f"{a.pages} {b.pages}").split())) == 1
    alike = titles.same_wording if crowded else titles.nearly_same
    return (years_apart(a, b) or 0) <= 1 and alike(a.title, b.title)


def _elsewhere(a: Record, b: Record) -> bool:
    """Whether the two were published in different places, which makes them two papers whatever their titles."""
    if is_preprint(a) or is_preprint(b) or is_printed_later(a, b) or is_printed_later(b, a):
        return False
    other_place = differ(number(a.volume), number(b.volume)) or differ(first_page(a), first_page(b))
    return other_place or (years_apart(a, b) or 0) > 1 or _other_kind_of_work(a, b)


def _other_kind_of_work(a: Record, b: Record) -> bool:
    kinds = {a.kind, b.kind}
    if len(kinds) == 1 or "" in kinds:
        return False
    if kinds == {"article-journal", "paper-conference"}:
        return not venues_agree(a, b)
    return bool(kinds & _KINDS_APART) or kinds in ({"book", "article-journal"}, {"book", "chapter"})
