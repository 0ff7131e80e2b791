"""Which papers pass the user's filters. The library and the recommendations obey the same rules."""

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, Any

from spinshelf_engine.domain.access import is_open_access
from spinshelf_engine.domain.identifiers import parse_doi, parse_labelled
from spinshelf_engine.domain.online import parse_identifier
from spinshelf_engine.domain.ranking import Filters
from spinshelf_engine.domain.records import Paper, Record
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.store import papers

if TYPE_CHECKING:
    from spinshelf_engine.graph.arrays import Array
    from spinshelf_engine.graph.spin import Spin


def passing(profile: Profile, filters: Filters, among: Mapping[int, Paper]) -> set[int]:
    worded = _with_the_words(profile, filters, among)
    found = set(among) if worded is None else worded & among.keys()
    if filters.since is None and filters.until is None and not filters.open_access:
        return found
    records = ((paper_id, among[paper_id].record) for paper_id in found)
    return {paper_id for paper_id, r in records if _fit(filters, r.year or 0, is_open_access(r))}


def in_graph(profile: Profile, spin: "Spin", filters: Filters) -> "Array | None":
    """A mask by position, or None if nothing is filtered."""
    if filters == Filters():
        return None
    mask: Array = _fit(filters, spin.papers["year"].astype(int), spin.papers["open_access"])
    if (worded := _with_the_words(profile, filters, None)) is not None:
        positions = spin.known_positions(worded)
        fitting = mask[positions]
        mask[:] = False
        mask[positions] = fitting
    return mask


def named_by(profile: Profile, text: str) -> set[int]:
    """The paper that a DOI or other identifier names, also when it is typed as a link or with a label."""
    name = parse_identifier(text) or parse_labelled(text)
    if not name or (text.strip().isdecimal() and len(text.strip()) <= len("2024")):
        return set()
    found = papers.find(profile.db, Record(doi=parse_doi(text), ids=(name,)))
    return set() if found is None else {found}


def _fit(filters: Filters, year: Any, is_open: Any) -> Any:
    """For one paper, or for arrays of them. A paper without a year has 0, and lies in no period."""
    fit = is_open | (not filters.open_access)
    if filters.since is not None:
        fit &= year >= filters.since
    if filters.until is not None:
        fit &= (year <= filters.until) & (year > 0)
    return fit


def _with_the_words(profile: Profile, filters: Filters, among: Collection[int] | None) -> set[int] | None:
    """None if no text was typed."""
    texts = {"": filters.words, "authors": filters.author, "venue": filters.venue, "tags": filters.tag}
    found = [
        named_by(profile, text) or papers.search(profile.db, text, among, column)
        for column, text in texts.items()
        if text.strip()
    ]
    return set.intersection(*found) if found else None
