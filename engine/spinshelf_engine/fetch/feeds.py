"""What the other services add to the index: the newest papers, and the abstracts and terms that it lacks."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from functools import partial

from spinshelf_engine.domain.records import Record
from spinshelf_engine.fetch import advice, verifying
from spinshelf_engine.fetch.consent import public_library
from spinshelf_engine.fetch.routes import chunks
from spinshelf_engine.fetch.session import Session, by_name, candidate_ids
from spinshelf_engine.identity.merging import as_shown
from spinshelf_engine.profile.privacy import outgoing
from spinshelf_engine.services.abilities import Feed, Supplement
from spinshelf_engine.store import fetch_queue, online_records, papers
from spinshelf_engine.store.database import writing

_FIRST_NEWS = timedelta(days=7)
_OLDEST_NEWS = timedelta(days=31)
"""By then the index has them."""
_BEST = 200
_BEST_WITH_NO_ABSTRACT = 2000


def read_feeds(session: Session) -> None:
    library = list(public_library(session.profile).values())
    for feed in session.services:
        if isinstance(feed, Feed) and feed.serves(library):
            what = f"new preprints from {feed.name}"
            session.progress(f"Finding {what}", 0, 0)
            session.attempt(feed, what, partial(_read, session, feed, library), needed=False)
            if feed.stopped_at_cap:
                session.log.capped.add(what)


def fill_gaps(session: Session) -> None:
    """Asks once about each library paper, the best candidates, and good ones that have no abstract."""
    library = public_library(session.profile)
    for service in session.services:
        if not (isinstance(service, Supplement) and service.serves(list(library.values()))):
            continue
        asked = fetch_queue.explored(session.db, service.name)
        what = f"abstracts and terms from {service.name}"
        named = (
            (service.known_as(own), paper_id, own) for paper_id, own in (library | _best(session)).items()
        )
        wanted = {
            names[0]: (paper_id, own) for names, paper_id, own in named if names and names[0] not in asked
        }
        batches = list(chunks(list(wanted), service.batch_size))
        for done, names in enumerate(batches):
            session.progress(f"Finding {what}", done, len(batches))
            some = {name: wanted[name] for name in names}
            session.attempt(service, what, partial(_fill, session, service, some), needed=False)


def _read(session: Session, feed: Feed, library: Sequence[Record]) -> None:
    today = feed.today()
    since = session.log.feeds_read.setdefault(feed.name, today - _FIRST_NEWS)
    for records in feed.new_papers(library, max(since, today - _OLDEST_NEWS)):
        if records:
            online_records.keep(session.db, session.source(feed), records)
    session.log.feeds_read[feed.name] = today


def _best(session: Session) -> dict[int, Record]:
    if not candidate_ids(session.profile):
        return {}
    best = advice.best_first(session.profile, _BEST_WITH_NO_ABSTRACT)
    said = {paper_id: as_shown(each) for paper_id, each in outgoing(session.profile, best).items()}
    return {
        id_: said[id_]
        for rank, id_ in enumerate(best)
        if id_ in said and (rank < _BEST or not said[id_].abstract)
    }


def _fill(session: Session, service: Supplement, wanted: Mapping[str, tuple[int, Record]]) -> None:
    found = by_name(service.works(list(wanted)))
    with writing(session.db):
        for name, (paper_id, own) in wanted.items():
            record = verifying.by_identifier(own, found.get(name)).match
            if record and (current := papers.current_id(session.db, paper_id)):
                online_records.attach(session.db, session.source(service), current, record)
        fetch_queue.mark_explored(session.db, service.name, wanted)
