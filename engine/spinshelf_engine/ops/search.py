"""Narrowing the library or the pool to the papers that have some words, without ranking them."""

from collections.abc import Collection

from spinshelf_engine.domain.ranking import Filters
from spinshelf_engine.domain.records import Paper
from spinshelf_engine.profile.library import library_by_id, papers_by_id
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.profile.search import passing, with_words
from spinshelf_engine.store import papers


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
