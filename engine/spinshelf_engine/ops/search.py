"""Finding papers in the library and the pool."""

from collections.abc import Collection

from spinshelf_engine import ops
from spinshelf_engine.domain.found import Found
from spinshelf_engine.domain.progress import Progress, quiet
from spinshelf_engine.domain.ranking import Filters
from spinshelf_engine.domain.records import Paper
from spinshelf_engine.ops.operation import operation
from spinshelf_engine.profile.library import library_by_id, papers_by_id
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.profile.search import passing, with_words
from spinshelf_engine.store import papers


@operation()
def search(
    profile: Profile,
    text: str,
    *,
    top: int = 50,
    online: bool = False,
    progress: Progress = quiet,
) -> Found:
    """Words, a question, a title, a DOI or other id, a name or an ORCID. Only with `online` is the text sent."""
    # Named through `ops`, so that `list --search` does not wait for numpy.
    return ops.answering.answer(profile, text, top, online=online, progress=progress)


def filter_library(profile: Profile, filters: Filters, among: Collection[int] | None = None) -> set[int]:
    """The papers that pass, of the library or else of those given."""
    chosen = library_by_id(profile) if among is None else papers.load(profile.db, among)
    return {paper.id for paper in passing(profile, filters, chosen.values())}


def search_library(profile: Profile, text: str, among: Collection[int] | None = None) -> set[int]:
    """The papers, of the library or else of those given, that have every word in their text, tags or note."""
    return filter_library(profile, Filters(words=text), among)


def search_pool(profile: Profile, text: str, limit: int = 50) -> list[Paper]:
    """Papers outside the library that have every word, those that have them in the title first."""
    found = with_words(profile, text) - library_by_id(profile).keys()
    in_title = with_words(profile, text, "title")
    best = sorted(found, key=lambda paper_id: (paper_id not in in_title, -paper_id))[:limit]
    return papers_by_id(profile, best)
