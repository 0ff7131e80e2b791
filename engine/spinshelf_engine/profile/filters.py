"""Which papers pass the user's filters. The library and the recommendations obey the same rules."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from spinshelf_engine.domain.access import is_open_access
from spinshelf_engine.domain.identifiers import parse_doi, parse_labelled
from spinshelf_engine.domain.online import parse_identifier
from spinshelf_engine.domain.ranking import Filters
from spinshelf_engine.domain.records import Paper, Record
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.store import fulltext, papers

if TYPE_CHECKING:
    from spinshelf_engine.graph.arrays import Array
    from spinshelf_engine.graph.spin import Spin


class Sieve:
    """Some papers, ready to be filtered at each key. Scanning a library is quicker than asking the pool's index."""

    def __init__(self, chosen: Mapping[int, Paper], notes: Mapping[int, str]) -> None:
        self._records = {paper_id: paper.record for paper_id, paper in chosen.items()}
        self._texts: dict[str, dict[int, str]] = {column: {} for column in _typed(Filters())}
        self._last: dict[str, tuple[list[str], list[int]]] = {}
        for paper_id, r in self._records.items():
            people = " ".join([f"{each.given} {each.family}" for each in r.authors or r.editors])
            parts = {"authors": people, "venue": r.venue, "tags": " ".join(r.tags + r.collections)}
            rest = r.year or "", r.doi, notes.get(paper_id, ""), r.abstract
            parts[""] = " ".join(map(str, [r.title, *parts.values(), *rest]))
            for column, text in parts.items():
                self._texts[column][paper_id] = fulltext.plain(text)

    def passing(self, profile: Profile, filters: Filters) -> set[int]:
        found = set(self._records)
        for column, text in _typed(filters).items():
            if text.strip():
                found.intersection_update(named_by(profile, text) or self._with_the_words(column, text))
        if filters.since is None and filters.until is None and not filters.open_access:
            return found
        records = ((paper_id, self._records[paper_id]) for paper_id in found)
        return {paper_id for paper_id, r in records if _fit(filters, r.year or 0, is_open_access(r))}

    def _with_the_words(self, column: str, text: str) -> list[int]:
        texts, needles = self._texts[column], fulltext.needles(text)
        earlier, found = self._last.get(column, ([], []))
        # Typing on can only narrow what the last key found.
        if not (earlier and all(any(old in needle for needle in needles) for old in earlier)):
            earlier, found = [], list(texts) if needles else []
        for needle in set(needles) - set(earlier):
            found = [paper_id for paper_id in found if needle in texts[paper_id]]
        self._last[column] = needles, found
        return found


def in_graph(profile: Profile, spin: "Spin", filters: Filters) -> "Array | None":
    """A mask by position, or None if nothing is filtered."""
    if filters == Filters():
        return None
    mask: Array = _fit(filters, spin.papers["year"].astype(int), spin.papers["open_access"])
    for column, text in _typed(filters).items():
        if text.strip():
            worded = spin.known_positions(
                named_by(profile, text) or papers.search(profile.db, text, None, column)
            )
            fitting = mask[worded]
            mask[:] = False
            mask[worded] = fitting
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


def _typed(filters: Filters) -> dict[str, str]:
    """By the column of the search index in which each text is sought; "" is all of them."""
    return {"": filters.words, "authors": filters.author, "venue": filters.venue, "tags": filters.tag}
