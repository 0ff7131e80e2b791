"""Working through the stored queue. A reply is stored, and its task removed, in one transaction."""

from collections.abc import Callable

from msgspec.structs import replace

from spinshelf_engine.domain import identifiers
from spinshelf_engine.fetch.planning import RECHECK
from spinshelf_engine.fetch.session import Session, also_named, candidate_ids
from spinshelf_engine.services.web import Refused, Unavailable
from spinshelf_engine.store import fetch_queue, online_records
from spinshelf_engine.store.database import writing
from spinshelf_engine.store.fetch_queue import Listing, Queued, Works

_FIRST_TASKS = 5
_MISSES_FOLLOWED = 10
"""Of each batch of references. Many point to deleted works, and each takes a request to find out."""


def harvest(session: Session) -> None:
    failing: dict[str, Unavailable] = {}
    done, size = 0, len(candidate_ids(session.profile))
    shown = size
    while waiting := [item for item in fetch_queue.queued(session.db) if item.task.route not in failing]:
        route = waiting[0].task.route
        session.progress(f"Finding {route}", done, done + sum(map(_requests_left, waiting)))
        try:
            size += _attempt(session, waiting[0])
        except Unavailable as fault:
            if not session.is_isolated(fault):
                raise
            failing[route] = fault
        done += 1
        # Learning takes seconds, so it waits until the pool has grown severalfold.
        if done >= _FIRST_TASKS and size > 4 * shown:
            session.update_recommendations()
            shown = size
    if size > 2 * shown:
        session.update_recommendations()
    if failing:
        session.stop_or_skip(" and ".join(sorted(failing)), next(iter(failing.values())))
        with writing(session.db):
            for item in fetch_queue.queued(session.db):
                fetch_queue.park(session.db, item.id)


def _requests_left(item: Queued) -> int:
    return item.task.pages - item.task.page + 1 if isinstance(item.task, Listing) else 1


def _attempt(session: Session, item: Queued) -> int:
    """Does a task or parks it, and counts the new papers."""
    task = item.task
    if not session.skips(task.route):
        try:
            if isinstance(task, Listing):
                store = _page(session, task)
            else:
                store = _single(session, task) if task.singly else _batch(session, task)
        except Refused as refusal:
            session.skip(task.route, refusal)
        else:
            with writing(session.db):
                fetch_queue.dequeue(session.db, item.id)
                return store()
    with writing(session.db):
        fetch_queue.park(session.db, item.id)
        session.save()
    return 0


def _page(session: Session, task: Listing) -> Callable[[], int]:
    """Like the two below, asks now and returns what stores the answer: no lock is held during a request."""
    page = session.openalex.page(task.condition, task.sort, task.page)

    def store() -> int:
        if not page.is_last and task.page < task.pages:
            fetch_queue.enqueue(session.db, [replace(task, page=task.page + 1)])
        return online_records.keep(session.db, session.source(), page.works)

    return store


def _batch(session: Session, task: Works) -> Callable[[], int]:
    works = session.works([f"openalex:{key}" for key in task.keys])
    returned = {name for work in works for name in identifiers.assigned(work)}
    missed = [key for key in task.keys if f"openalex:{key}" not in returned]

    def store() -> int:
        followed = missed if task.route == RECHECK else missed[:_MISSES_FOLLOWED]
        fetch_queue.enqueue(session.db, [Works(task.route, (key,), singly=True) for key in followed])
        return online_records.keep(session.db, session.source(), works)

    return store


def _single(session: Session, task: Works) -> Callable[[], int]:
    """A work that a batch missed was perhaps merged. Its old id then redirects, or only its DOI is left."""
    (key,), source = task.keys, session.source()
    old = online_records.with_keys(session.db, source, [key]).get(key)
    work = session.openalex.work(f"openalex:{key}")
    if not work and old and old.record.doi:
        work = session.openalex.work(identifiers.of_doi(old.record.doi))

    def store() -> int:
        old = online_records.with_keys(session.db, source, [key]).get(key)
        if work and old and work.key != key:
            online_records.supersede(session.db, source, old, work)
            return 0
        return online_records.keep(session.db, source, [also_named(work, f"openalex:{key}")] if work else [])

    return store
