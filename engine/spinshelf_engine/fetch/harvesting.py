"""Working through the stored queue. A reply is stored, and its intention removed, in one transaction."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from spinshelf_engine.domain import identifiers
from spinshelf_engine.domain.intentions import Intention, Listing, Search, Works
from spinshelf_engine.domain.records import Record
from spinshelf_engine.fetch.matching import keep_apart
from spinshelf_engine.fetch.planning import RECHECK, WANTED_WHOLE
from spinshelf_engine.fetch.searching import search
from spinshelf_engine.fetch.session import Session, also_named, by_name, candidate_ids
from spinshelf_engine.profile.privacy import held_back_names
from spinshelf_engine.store import fetch_queue, online_records
from spinshelf_engine.store.database import writing
from spinshelf_engine.store.fetch_queue import Queued

_FIRST_TASKS = 5
_MISSES_FOLLOWED = 10
"""Of each batch of references. Many point to deleted works, and each takes a request to find out."""


class Answer(NamedTuple):
    works: Sequence[Record]
    further: Sequence[Intention] = ()
    replaces: str = ""
    """The key of a stored work that the index has merged into this one."""
    is_capped: bool = False
    """The list goes on, and the rest will not be asked for."""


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
    keep_apart(session)
    if size > 2 * shown:
        session.update_recommendations()


def answer(session: Session, planned: Intention) -> Answer:
    """Asks, and stores nothing: no lock is held during a request."""
    if (intention := _without(planned, held_back_names(session.profile))) is None:
        return Answer([])
    match intention:
        case Search():
            return Answer(search(session, intention.text))
        case Listing():
            page = session.index.page(intention)
            if page.is_last or intention.page >= intention.pages:
                return Answer(page.works, is_capped=not page.is_last)
            return Answer(page.works, [replace(intention, page=intention.page + 1)])
        case Works(singly=True):
            return _single(session, intention.names[0])
    works = session.works(intention.names)
    returned = by_name(works)
    missed = [name for name in intention.names if name not in returned]
    followed = missed if intention.route == RECHECK else missed[:_MISSES_FOLLOWED]
    return Answer(works, [Works(intention.route, (name,), singly=True) for name in followed])


def _without(intention: Intention, names: set[str]) -> Intention | None:
    """A plan may be older than the user's wish to hold a paper back."""

    def others(some: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(name for name in some if name not in names)

    match intention:
        case Search():
            return None if intention.text in names else intention
        case Works():
            return replace(intention, names=others(intention.names)) if others(intention.names) else None
    query = intention.query
    if any(some and not others(some) for some in (query.citing, query.also_citing)):
        return None
    return replace(
        intention, query=replace(query, citing=others(query.citing), also_citing=others(query.also_citing))
    )


def _single(session: Session, name: str) -> Answer:
    """A work that a batch missed was perhaps merged. Its old id then redirects, or only its DOI is left."""
    key = name.partition(":")[2]
    old = online_records.with_keys(session.db, session.source(), [key]).get(key)
    work = session.index.work(name)
    if not work and old and old.record.doi:
        work = session.index.work(identifiers.of_doi(old.record.doi))
    return Answer([also_named(work, name)], replaces=key if work.key != key else "") if work else Answer([])


def _attempt(session: Session, item: Queued) -> int:
    """Carries an intention out or parks it, and counts the new papers."""
    db, route = session.db, item.intention.route
    ask = partial(answer, session, item.intention)
    found = session.attempt(session.index, route, ask, needed=not isinstance(item.intention, Search))
    with writing(db):
        if found is None:
            fetch_queue.park(db, item.id, refused=route not in session.log.failing)
            session.save()
            return 0
        fetch_queue.dequeue(db, item.id)
        fetch_queue.enqueue(db, found.further)
        if found.is_capped and route in WANTED_WHOLE:
            session.log.capped.add(route)
            session.save()
        if old := online_records.with_keys(db, session.source(), [found.replaces]).get(found.replaces):
            online_records.supersede(db, session.source(), old, found.works[0])
            return 0
        return online_records.keep(db, session.source(), found.works)
