"""Keeping track of what is new, and the digest of it. The list itself is `listing.find`'s."""

from collections.abc import Iterable
from datetime import date

from spinshelf_engine.domain.lists import WINDOW, Listing, New, Query
from spinshelf_engine.exporters import digest as digests
from spinshelf_engine.profile import graph
from spinshelf_engine.profile.arrivals import sift
from spinshelf_engine.profile.news import library_changes
from spinshelf_engine.profile.passing_on import to_pass_on
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.profile.topics import topics
from spinshelf_engine.store import decisions, news, people
from spinshelf_engine.store.database import writing
from spinshelf_engine.store.news import Notice
from spinshelf_engine.store.preferences import preferences

DIGEST_FORMATS = digests.FORMATS


def count_new(profile: Profile) -> int:
    """What the window would show for the first time. Papers are ranked when they arrive, not at each rating."""
    db, corpus = profile.db, graph.corpus(profile)
    if corpus is None:
        return 0
    version = corpus.version, news.size(db, WINDOW), topics(profile), preferences(db), people.own_ids(db)
    visit = profile.cache.get("new", version, lambda: sift(profile, corpus, Query(top=None), WINDOW).visit)
    return len(set(visit.shown) - decisions.judgements(db).keys()) + len(
        library_changes(profile, corpus, WINDOW)
    )


def mark_shown(profile: Profile, listing: Listing) -> None:
    """Its papers are no longer new on its channel."""
    visit, new = listing.visit, listing.query.among
    if visit is None or not isinstance(new, New):
        return
    with writing(profile.db):
        if visit.latest:
            news.visit(profile.db, new.channel, news.FirstVisit(visit.latest, date.today().year))
        for what in Notice:
            news.say(profile.db, new.channel, what, getattr(visit, what))


def acknowledge_retractions(profile: Profile, paper_ids: Iterable[int]) -> None:
    with writing(profile.db):
        news.say(profile.db, WINDOW, Notice.RETRACTED, paper_ids)


def digest_of(profile: Profile, listing: Listing, format: str) -> str:
    public = to_pass_on(profile, listing)
    return digests.write(public, format, left_out=len(listing.cards) - len(public.cards))
