"""Finding papers in the library and the pool."""

from spinshelf_engine.domain.ranking import Filters
from spinshelf_engine.domain.records import Paper
from spinshelf_engine.profile.filters import in_library, named_by
from spinshelf_engine.profile.library import library_by_id, papers_by_id
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.store import papers


def filter_library(profile: Profile, filters: Filters) -> set[int]:
    return in_library(profile, filters)


def search_library(profile: Profile, text: str) -> set[int]:
    """The library papers that have every word in their title, authors, venue, year, tags or abstract."""
    return in_library(profile, Filters(words=text))


def search_pool(profile: Profile, text: str, limit: int = 50) -> list[Paper]:
    """Papers outside the library that have every word, those that have them in the title first."""
    found = (named_by(profile, text) or papers.search(profile.db, text)) - library_by_id(profile).keys()
    in_title = papers.search(profile.db, text, column="title")
    best = sorted(found, key=lambda paper_id: (paper_id not in in_title, -paper_id))[:limit]
    return papers_by_id(profile, best)
