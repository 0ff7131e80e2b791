"""The one search: which papers have some words, or pass the user's filters, and how well they match a text."""

from collections.abc import Collection
from typing import Any

from sqlite_utils import Database

from spinshelf_engine.domain.access import has_own_pdf, is_open_access
from spinshelf_engine.domain.identifiers import parse_doi, parse_labelled
from spinshelf_engine.domain.online import parse_identifier
from spinshelf_engine.domain.ranking import Filters
from spinshelf_engine.domain.records import Paper, Record
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.store import papers, search, user_data


def with_words(
    profile: Profile, text: str, column: str = "", *, own: bool = True, among: Collection[int] | None = None
) -> set[int]:
    """The papers that have every word and phrase, in any of their records, or in the user's `own` note and tags.

    Those that are not `among` some papers may be left out, which is quicker.
    """
    if named := identified(profile, text):
        return named
    queries = zip(
        search.every_word(profile.db, text), search.every_word(_own_words(profile), text), strict=True
    )
    found = [_meeting(profile, query, mine if own else "", column, among) for query, mine in queries]
    return set.intersection(*found) if found else set()


def latest_with_words(profile: Profile, text: str, most: int) -> list[int]:
    """The papers whose records came last and have every telling word. Seeking "the" would take ten times as long."""
    query = search.all_words(profile.db, search.without_stop_words(text) or text)
    records = search.matching(profile.db, query)[-most:] if query else []
    return sorted(set(papers.owners(profile.db, records).values()), reverse=True)


def with_phrases(profile: Profile, text: str, *, own: bool = True) -> set[int] | None:
    """The papers that have every phrase in quotation marks. None if there is no such phrase."""
    found = [_meeting(profile, query, query if own else "") for query in search.phrases(text)]
    return set.intersection(*found) if found else None


def matches(profile: Profile, text: str) -> dict[int, float]:
    """The BM25 of the papers that best match a text."""
    scores, found = search.ranked(profile.db, text), dict[int, float]()
    for record_id, paper_id in papers.owners(profile.db, scores).items():
        found[paper_id] = max(scores[record_id], found.get(paper_id, 0))
    return found


def noted(profile: Profile, text: str) -> set[int]:
    """The papers whose note or own tags have every word."""
    own = _own_words(profile)
    found = [set(search.matching(own, query)) for query in search.every_word(own, text)]
    return set.intersection(*found) if found else set()


def identified(profile: Profile, text: str) -> set[int] | None:
    """The paper that a DOI or other identifier names, bare, as a link or with a label. None if the text is none."""
    name = parse_identifier(text) or parse_labelled(text)
    if not name or (text.strip().isdecimal() and len(text.strip()) <= len("2024")):
        return None
    if (found := papers.find(profile.db, Record(doi=parse_doi(text), ids=(name,)))) is not None:
        return {found}
    return set() if len(text.split()) <= 2 and (parse_doi(text) or parse_labelled(text)) else None


def worded(profile: Profile, filters: Filters, among: Collection[int] | None = None) -> set[int] | None:
    """The papers that pass the filters' texts. None if there are none."""
    typed = {"": filters.words, "authors": filters.author, "venue": filters.venue, "tags": filters.tag}
    found = [with_words(profile, text, column, among=among) for column, text in typed.items() if text.strip()]
    return set.intersection(*found) if found else None


def passing(profile: Profile, filters: Filters, among: Collection[Paper]) -> list[Paper]:
    """Those that pass every filter, in the same order."""
    ids = worded(profile, filters, [paper.id for paper in among])
    return [
        paper
        for paper in among
        if (ids is None or paper.id in ids)
        and fits(filters, paper.record.year or 0, is_open_access(paper.record), has_own_pdf(paper.record))
    ]


def fits(filters: Filters, year: Any, is_open: Any, is_at_hand: Any) -> Any:
    """The other filters, for one paper or for arrays of them. A paper without a year has 0, and lies in no period."""
    fit = (is_open | (not filters.open_access)) & (is_open | is_at_hand | (not filters.pdf))
    if filters.since is not None:
        fit &= year >= filters.since
    if filters.until is not None:
        fit &= (year <= filters.until) & (year > 0)
    return fit


def _meeting(
    profile: Profile, query: str, own_query: str, column: str = "", among: Collection[int] | None = None
) -> set[int]:
    found = search.papers_matching(profile.db, query, column, among)
    return {*found, *(search.matching(_own_words(profile), own_query, column) if own_query else ())}


def _own_words(profile: Profile) -> Database:
    """An index of the user's notes and tags, by paper. They follow merges, which the records' index never does."""
    notes, tags = user_data.notes(profile.db), user_data.tags(profile.db)
    written = (
        (each, Record(abstract=notes.get(each, ""), tags=tags.get(each, ()))) for each in {*notes, *tags}
    )
    return profile.cache.get("own words", (notes, tags), lambda: search.in_memory(written))
