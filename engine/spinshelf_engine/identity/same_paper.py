"""Whether two records describe one paper. A false merge hides a paper, so doubt keeps them apart.

`likeness` compares the parts. Two records are one paper if they share an identifier that can be believed, or if
title, people and printing all fit.
"""

import re
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache

from spinshelf_engine.domain import identifiers
from spinshelf_engine.domain.duplicates import Comparison, Outcome
from spinshelf_engine.domain.records import Record
from spinshelf_engine.domain.text import romanised, title_key
from spinshelf_engine.identity import likeness, titles
from spinshelf_engine.identity.likeness import (
    AGREE,
    CLOSE,
    DIFFER,
    UNKNOWN,
    authors,
    first_page,
    issue,
    pages,
    same_place,
    title,
    venue,
    volume,
    year,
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
_ABSTRACT_PAGES = 2
_STOCK_PHRASE = 200
"""An abstract with more letters is no "No abstract available"."""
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
    first = likeness.run_together(record.authors[0])[-3:] if record.authors else ""
    place = ""
    if record.volume and record.pages:
        page = likeness.number(record.pages) or first_page(record)
        # The year may be the next in another database, but without it too many would share page 1.
        place = f"{likeness.number(record.volume)}|{page}|{record.year if page == '1' else ''}"
    key = titles.key(record.title)
    if titles.is_distinctive(record.title):
        found.add(key)
    elif record.title:
        found |= {f"{key}|{clue}" for clue in (first or str(record.year), place) if clue}
    if first and place:
        found.add(f"{first}|{place}")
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


def _work_key(name: str, record: Record) -> str:
    if not (record.authors and (key := title_key(name))):
        return ""
    first = record.authors[0]
    if len(key) >= titles.DISTINCTIVE_LETTERS:
        return f"{key}|{likeness.surname(first)}"
    return "" if titles.is_generic(name) else f"{key}|{likeness.surname(first)} {romanised(first.given)[:1]}"


def compare(a: Record, b: Record) -> Comparison:
    """The outcome of `match` with its parts, and whether two that are kept apart are worth a question."""
    parts = {part.__name__: part(a, b) for part in likeness.PARTS}
    if match(a, b):
        return Comparison(Outcome.SAME, parts)
    return Comparison(Outcome.DOUBTFUL if is_doubtful(a, b) else Outcome.DIFFERENT, parts)


def match(a: Record, b: Record) -> Match:
    if _is_identified(a, b):
        return Match.IDENTIFIER
    if not (a.title and b.title) or conflict(a, b):
        return Match.NONE
    if title(a, b) is not AGREE:
        is_one = _is_retitled(a, b)
    elif titles.is_generic(a.title):
        is_one = _is_one_column(a, b)
    else:
        is_one = _people_fit(a, b) and _is_one_printing(a, b)
    return Match.TITLE if is_one else Match.NONE


def match_with_all(record: Record, paper: Sequence[Record]) -> Match:
    """How well a record fits a paper's records. A preprint or a vague record must not bridge two papers."""
    if any(_is_identified(record, other) for other in paper):
        return Match.IDENTIFIER
    if not any(match(record, other) for other in paper):
        return Match.NONE
    placed = any(_is_placed(record, other) for other in paper)
    if any(conflict(record, other) or (not placed and _elsewhere(record, other)) for other in paper):
        return Match.NONE
    return Match.TITLE


def is_doubtful(a: Record, b: Record) -> bool:
    """Whether two records that do not match may yet be one.

    A meeting's abstract and the article that followed it are not: a review counts them as two reports.
    """
    if year(a, b) is DIFFER or (conflict(a, b) and pages(a, b) is DIFFER):
        return False
    named, people = title(a, b), authors(a, b)
    if _is_placed(a, b) or _share_an_identifier(a, b):
        translated = people is AGREE and not (_may_share_a_page(a, b) or titles.contradict(a.title, b.title))
        return named is AGREE or translated or (named is not DIFFER and people is not DIFFER)
    if people is DIFFER or named in (DIFFER, UNKNOWN) or titles.is_generic(a.title):
        return False
    against = [part(a, b) for part in (venue, volume, pages)].count(DIFFER)
    if named is AGREE:
        return against <= 1
    is_near = titles.is_shortened(a.title, b.title) or titles.nearly_same(a.title, b.title)
    return is_near and not against and people is AGREE


def conflict(a: Record, b: Record) -> bool:
    """Whether registries say that these are two papers. A preprint may differ from its published version."""
    if _share_an_identifier(a, b):
        return False
    if _two_published_dois(a, b) and not _registered_twice(a, b):
        return True
    schemes = ("arxiv:",) if _has_preprint(a, b) else _ONE_PER_PAPER
    return any(_has_scheme(a, scheme) and _has_scheme(b, scheme) for scheme in schemes)


def _global_ids(record: Record) -> set[str]:
    return {name for name in identifiers.assigned(record) if not name.startswith(identifiers.LOCAL)}


def _share_an_identifier(a: Record, b: Record) -> bool:
    return bool(_global_ids(a) & _global_ids(b))


def _is_identified(a: Record, b: Record) -> bool:
    return _share_an_identifier(a, b) and _identifier_is_credible(a, b)


def _has_scheme(record: Record, scheme: str) -> bool:
    return any(name.startswith(scheme) for name in identifiers.assigned(record))


def _has_preprint(a: Record, b: Record) -> bool:
    return is_preprint(a) or is_preprint(b)


def _two_published_dois(a: Record, b: Record) -> bool:
    return likeness.doi(a, b) is DIFFER and not _has_preprint(a, b)


def _registered_twice(a: Record, b: Record) -> bool:
    """A journal that changes publisher may give its back issues new DOIs."""
    one_title = titles.same(a.title, b.title) and titles.is_distinctive(a.title)
    printed_once = bool(a.volume) and a.year == b.year and same_place(a, b) and venue(a, b) is not DIFFER
    return one_title and printed_once and authors(a, b) is AGREE


def _identifier_is_credible(a: Record, b: Record) -> bool:
    """Chapters carry their book's DOI, abstracts their supplement's, and a pasted entry that of another."""
    if not (a.title and b.title):
        return True
    a_preprint = _has_preprint(a, b)
    in_a_book = bool({a.kind, b.kind} & {"chapter", "book"}) and not a_preprint
    same_title = titles.same(a.title, b.title)
    if same_title and not (in_a_book or titles.is_generic(a.title)):
        return True
    people = authors(a, b)
    is_contradicted = people is DIFFER or (pages(a, b) is DIFFER and not a_preprint)
    if same_title:
        return not is_contradicted
    if in_a_book or is_contradicted or _two_published_dois(a, b):
        return titles.same_wording(a.title, b.title) and {a.kind, b.kind} != {"chapter", "book"}
    if not a_preprint and any(map(_is_meeting_abstract, (a, b))):
        return _is_same_wording(a, b)
    if a_preprint or (same_place(a, b) and not _numbered_apart(a, b)):
        return titles.similar(a.title, b.title) or people is AGREE
    translated = people is AGREE and a.year == b.year
    return (translated or titles.similar(a.title, b.title)) and not titles.are_siblings(a.title, b.title)


def _numbered_apart(a: Record, b: Record) -> bool:
    """Whether the titles are alike but for their numbers. The second part is often typed over the first."""
    return titles.same(*(re.sub(r"\b(\d+|[IVX]+)\b", "#0", record.title) for record in (a, b)))


def _is_one_column(a: Record, b: Record) -> bool:
    """Every issue has its "Editorial", and every book its "Introduction"."""
    placed = same_place(a, b) or (a.kind == b.kind == "chapter" and bool(a.venue and b.venue))
    nothing_differs = all(part(a, b) is not DIFFER for part in (authors, venue, issue))
    return year(a, b) is AGREE and placed and nothing_differs and not _elsewhere(a, b)


def _people_fit(a: Record, b: Record) -> bool:
    """For two records with one title. The less that the authors tell, the more the rest must."""
    people = authors(a, b)
    if people is UNKNOWN:
        one_web_page = bool(a.url) and a.url == b.url and not likeness.years_apart(a, b)
        # Tables for screening often hold only titles and abstracts.
        one_text = len(a.abstract) > _STOCK_PHRASE and title_key(a.abstract) == title_key(b.abstract)
        return one_web_page or one_text or (year(a, b) is AGREE and (_is_distinctive(a) or same_place(a, b)))
    if people is CLOSE:
        return _is_distinctive(a) and year(a, b) is AGREE and _is_placed(a, b)
    # A letter and its reply can share a title and a page, but no author.
    return people is AGREE


def _is_one_printing(a: Record, b: Record) -> bool:
    """Whether one title by the same people is one paper, and not a reprint, a column or a later version."""
    distinctive, one_venue = _is_distinctive(a), venue(a, b) in (AGREE, UNKNOWN)
    if _has_preprint(a, b):
        years = _PREPRINT_YEARS if distinctive else 2
        return (likeness.years_apart(a, b) or 0) <= years and "thesis" not in (a.kind, b.kind)
    if _was_online_first(a, b):
        return distinctive or abs(likeness.length(a) - likeness.length(b)) <= 1 < likeness.length(a)
    if _is_placed(a, b) and (distinctive or issue(a, b) is not DIFFER):
        return year(a, b) is not DIFFER or (volume(a, b) is AGREE and one_venue)
    if _elsewhere(a, b) or issue(a, b) is DIFFER:
        return False
    if year(a, b) is CLOSE:
        return distinctive and one_venue and "book" not in (a.kind, b.kind)
    return distinctive or one_venue


def _is_retitled(a: Record, b: Record) -> bool:
    """Whether two titles name what the same people printed in one place."""
    one_place = volume(a, b) is AGREE and pages(a, b) in (AGREE, CLOSE) and issue(a, b) is not DIFFER
    if not one_place or year(a, b) is DIFFER or authors(a, b) is not AGREE:
        return False
    if _is_same_wording(a, b):
        return True
    if _may_share_a_page(a, b) or pages(a, b) is CLOSE or titles.contradict(a.title, b.title):
        return False
    if venue(a, b) in (AGREE, CLOSE) and likeness.length(a) == likeness.length(b):
        return title(a, b) is CLOSE or titles.is_translated(a.title) or titles.is_translated(b.title)
    return titles.nearly_same(a.title, b.title)


def _is_same_wording(a: Record, b: Record) -> bool:
    return titles.is_shortened(a.title, b.title) and not titles.contradict(a.title, b.title)


def _is_distinctive(record: Record) -> bool:
    return titles.is_distinctive(record.title) and not titles.is_notice(record.title)


def _is_meeting_abstract(record: Record) -> bool:
    """Whether it may be one: it is very short, or stands in a supplement with no range of pages."""
    length = likeness.length(record)
    if not length:
        return "sup" in f"{record.volume} {record.issue}".lower()
    return length <= _ABSTRACT_PAGES


def _may_share_a_page(a: Record, b: Record) -> bool:
    """Every article of an online journal starts on page 1, and one group's abstracts stand side by side."""
    return first_page(a) == "1" or max(likeness.length(a), likeness.length(b)) <= _ABSTRACT_PAGES


def _is_placed(a: Record, b: Record) -> bool:
    """Whether they are on the same pages. Year and journal can stand in for a volume that is garbled."""
    if same_place(a, b):
        return True
    if pages(a, b) not in (AGREE, CLOSE) or first_page(a) == "1" or venue(a, b) not in (AGREE, CLOSE):
        return False
    return volume(a, b) is AGREE or (year(a, b) is AGREE and _is_distinctive(a))


def _was_online_first(a: Record, b: Record) -> bool:
    return likeness.is_printed_later(a, b) or likeness.is_printed_later(b, a)


def _elsewhere(a: Record, b: Record) -> bool:
    """Whether the two were published in different places, which makes them two papers whatever their titles."""
    if _has_preprint(a, b) or _was_online_first(a, b):
        return False
    return DIFFER in (volume(a, b), year(a, b)) or pages(a, b) in (CLOSE, DIFFER) or _other_kind_of_work(a, b)


def _other_kind_of_work(a: Record, b: Record) -> bool:
    kinds = {a.kind, b.kind}
    if len(kinds) == 1 or "" in kinds:
        return False
    if kinds == {"article-journal", "paper-conference"}:
        return venue(a, b) in (CLOSE, DIFFER)
    return bool(kinds & _KINDS_APART) or kinds in ({"book", "article-journal"}, {"book", "chapter"})
