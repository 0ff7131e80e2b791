"""Working through the stored queue. A reply is stored, and its intention removed, in one transaction."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from spinshelf_engine.domain import identifiers
from spinshelf_engine.domain.intentions import Listing, Works
from spinshelf_engine.fetch.planning import RECHECK
from spinshelf_engine.fetch.session import Session, also_named, candidate_ids
from spinshelf_engine.store import fetch_queue, online_records
from spinshelf_engine.store.database import writing
from spinshelf_engine.store.fetch_queue import Queued

_FIRST_TASKS = 5
_MISSES_FOLLOWED = 10
"""Of each batch of references. Many point to deleted works, and each takes a request to find out."""


def harvest(session: Session) -> None:
    done, size = 0, len(candidate_ids(session.profile))
    shown = size
    while waiting := fetch_queue.queued(session.db):
        left = sum(i.pages - i.page + 1 if isinstance(i, Listing) else 1 for _, i in waiting)
        session.progress(f"Finding {waiting[0].intention.route}", done, done + left)
        size += _attempt(session, waiting[0])
        done += 1
        # Learning takes seconds, so it waits until the pool has grown severalfold.
        if done >= _FIRST_TASKS and size > 4 * shown:
            session.update_recommendations()
            shown = size
    if size > 2 * shown:
        session.update_recommendations()


def _attempt(session: Session, item: Queued) -> int:
    """Carries an intention out or parks it, and counts the new papers."""
    intention = item.intention
    if isinstance(intention, Listing):
        ask = partial(_page, session, intention)
    else:
        ask = partial(_single if intention.singly else _batch, session, intention)
    store = session.attempt(session.index, intention.route, ask)
    with writing(session.db):
        if store:
            fetch_queue.dequeue(session.db, item.id)
            return store()
        fetch_queue.park(session.db, item.id, refused=intention.route not in session.log.failing)
        session.save()
    return 0


def _page(session: Session, listing: Listing) -> Callable[[], int]:
    """Like the two below, asks now and returns what stores the answer: no lock is held during a request."""
    page = session.index.page(listing)

    def store() -> int:
        if not page.is_last and listing.page < listing.pages:
            fetch_queue.enqueue(session.db, [replace(listing, page=listing.page + 1)])
        return online_records.keep(session.db, session.source(), page.works)

    return store


def _batch(session: Session, wanted: Works) -> Callable[[], int]:
    works = session.works(wanted.names)
    returned = {name for work in works for name in identifiers.assigned(work)}
    missed = [name for name in wanted.names if name not in returned]

    def store() -> int:
        followed = missed if wanted.route == RECHECK else missed[:_MISSES_FOLLOWED]
        fetch_queue.enqueue(session.db, [Works(wanted.route, (name,), singly=True) for name in followed])
        return online_records.keep(session.db, session.source(), works)

    return store


def _single(session: Session, wanted: Works) -> Callable[[], int]:
    """A work that a batch missed was perhaps merged. Its old id then redirects, or only its DOI is left."""
    (name,), source = wanted.names, session.source()
    key = name.partition(":")[2]
    old = online_records.with_keys(session.db, source, [key]).get(key)
    work = session.index.work(name)
    if not work and old and old.record.doi:
        work = session.index.work(identifiers.of_doi(old.record.doi))

    def store() -> int:
        old = online_records.with_keys(session.db, source, [key]).get(key)
        if work and old and work.key != key:
            online_records.supersede(session.db, source, old, work)
            return 0
        return online_records.keep(session.db, source, [also_named(work, name)] if work else [])

    return store
