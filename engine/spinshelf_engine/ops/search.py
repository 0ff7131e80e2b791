"""Finding papers in the library and the pool."""

from spinshelf_engine.domain.identifiers import parse_doi
from spinshelf_engine.domain.records import Paper, Record
from spinshelf_engine.profile.library import colleagues as colleagues
from spinshelf_engine.profile.library import library_by_id
from spinshelf_engine.profile.library import paper_id_of as paper_id_of
from spinshelf_engine.profile.library import papers_by_id as papers_by_id
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.store import papers


def search_library(profile: Profile, text: str) -> set[int]:
    """The library papers that have every word in their title, authors, venue, year, tags or abstract."""
    owned = library_by_id(profile).keys()
    if named := _named_by_doi(profile, text):
        return named & owned
    return papers.search(profile.db, text, among=owned) if text.strip() else set(owned)


def search_pool(profile: Profile, text: str, limit: int = 50) -> list[Paper]:
    """Papers outside the library that have every word, those that have them in the title first."""
    found = (_named_by_doi(profile, text) or papers.search(profile.db, text)) - library_by_id(profile).keys()
    in_title = papers.search(profile.db, text, column="title")
    best = sorted(found, key=lambda paper_id: (paper_id not in in_title, -paper_id))[:limit]
    return papers_by_id(profile, best)


def _named_by_doi(profile: Profile, text: str) -> set[int]:
    """A DOI names one paper, also when it is typed as a link or with a label."""
    doi = parse_doi(text)
    found = papers.find(profile.db, Record(doi=doi)) if doi else None
    return set() if found is None else {found}
