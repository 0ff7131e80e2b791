"""The newest papers, which reach the index only later."""

from collections.abc import Sequence
from functools import partial

from spinshelf_engine.domain.records import Record
from spinshelf_engine.fetch.session import Session
from spinshelf_engine.identity.merging import as_shown
from spinshelf_engine.profile.library import library_by_id
from spinshelf_engine.profile.privacy import outgoing
from spinshelf_engine.services.abilities import Feed
from spinshelf_engine.store import online_records


def read_feeds(session: Session) -> None:
    library = list(map(as_shown, outgoing(session.profile, library_by_id(session.profile)).values()))
    for feed in session.services:
        if isinstance(feed, Feed):
            what = f"new preprints from {feed.name}"
            session.progress(f"Finding {what}", 0, 0)
            session.attempt(feed, what, partial(_read, session, feed, library), needed=False)


def _read(session: Session, feed: Feed, library: Sequence[Record]) -> None:
    for records in feed.new_papers(library):
        online_records.keep(session.db, session.source(feed), records)
