"""Finding the library's own papers online. Each paper goes through the methods until the index describes it."""

from collections.abc import Collection, Iterable, Sequence
from datetime import timedelta
from functools import partial

from msgspec.structs import replace

from spinshelf_engine.domain.hashing import hash64
from spinshelf_engine.fetch.methods import Method, Sought, methods
from spinshelf_engine.fetch.session import Session
from spinshelf_engine.fetch.starting import introductions, starting_points
from spinshelf_engine.fetch.verifying import Verdict
from spinshelf_engine.identity.merging import as_shown
from spinshelf_engine.profile.library import library_by_id
from spinshelf_engine.profile.privacy import outgoing
from spinshelf_engine.store import fetch_queue, online_records, papers, released
from spinshelf_engine.store.database import writing
from spinshelf_engine.store.fetch_queue import Lookup

_FIRST_PAPERS = 1000
_FIRST_TITLES = 15
_SEARCHES_A_DAY = 12
_MOST_SEARCHES = 60
_CREDITS_KEPT = 150
"""For the rest of a refresh, and for what the user asks that day."""
_RETRY_AFTER = timedelta(days=30)


def enrol(session: Session, *, retry: bool) -> bool:
    """Starts the search for papers that are new or edited, and says whether there were any."""
    stored, started, every_method = fetch_queue.lookups(session.db), False, methods(session)
    with writing(session.db):
        for paper_id, sought in to_seek(session).items():
            own = sought.own
            basis = hash64(repr((own.title, own.year, [a.name for a in own.authors[:1]], own.doi, own.ids)))
            old = stored.get(paper_id)
            is_due = retry and old and (old.missed or (old.retry_on and old.retry_on <= session.today))
            if old is None or is_due or old.basis not in (0, basis):
                lookup = (
                    replace(old, tried=(), missed=False, retry_on=None)
                    if old and old.by_user
                    else Lookup(basis)
                )
                _save(session, every_method, sought._replace(lookup=lookup))
                started = True
    return started


def match_first(session: Session) -> None:
    """Just enough for first recommendations: the latest papers that are quick to find."""
    library = library_by_id(session.profile)
    sought = to_seek(session, library)
    latest = sorted(sought, key=lambda id_: (library[id_].record.added, id_), reverse=True)
    named = [paper_id for paper_id in latest if session.index.known_as(sought[paper_id].told)]
    nameless = [paper_id for paper_id in latest if not session.index.known_as(sought[paper_id].told)]
    _take(session, methods(session)[:1], set(named[:_FIRST_PAPERS]))
    if len(named) < min(_FIRST_TITLES, len(nameless)):
        match_rest(session, set(nameless[:_FIRST_TITLES]))


def match_rest(session: Session, among: Collection[int] | None = None) -> None:
    _take(session, (method for method in methods(session) if not method.is_costly), among)


def search_titles(session: Session) -> None:
    """The costly methods come last, when the harvest may have brought the paper anyway, and are rationed."""
    _take(
        session, (method for method in methods(session) if method.is_costly), library_by_id(session.profile)
    )


def match_elsewhere(session: Session) -> None:
    """What can be done while the index cannot be asked. The fault may be the network's, so no method is given up."""
    _take(
        session,
        (method for method in methods(session) if method.service is not session.index),
        rides_out=False,
    )


def keep_apart(session: Session) -> None:
    """A rejected work merges with the paper again if it was unlinked, and then comes back as a candidate."""
    for paper_id, lookup in fetch_queue.lookups(session.db).items():
        if lookup.wrong:
            online_records.detach(session.db, paper_id, only=lookup.wrong)


def to_seek(session: Session, paper_ids: Collection[int] | None = None) -> dict[int, Sought]:
    """Papers as they were before any service spoke; by default, those that the index has not described."""
    if paper_ids is None:
        wanted = starting_points(session).keys() | introductions(session)
        paper_ids = wanted - papers.ids_from(session.db, session.source().id)
    online = set(online_records.source_ids(session.db).values())
    told, found = outgoing(session.profile, paper_ids), {}
    for paper_id, every in papers.statements_of(session.db, told).items():
        cleared = {statement.id for statement in told[paper_id]}
        said = [statement for statement in every if statement.id in cleared]
        own = as_shown([s for s in said if s.source_id not in online] or said)
        # A bare identifier can be sought by its title, once some service has told that.
        own = own if own.title else replace(as_shown(said), doi=own.doi, ids=own.ids)
        found[paper_id] = Sought(
            paper_id, own, replace(as_shown(told[paper_id]), doi=own.doi, ids=own.ids), Lookup(0)
        )
    return found


def _next_method(every_method: Sequence[Method], sought: Sought) -> str:
    is_rejected = sought.lookup.by_user and not sought.lookup.found
    untried = (
        method for method in every_method if method.name not in sought.lookup.tried and not is_rejected
    )
    return next((method.name for method in untried if method.group(sought)), "")


def _take(
    session: Session,
    some_ways: Iterable[Method],
    among: Collection[int] | None = None,
    *,
    rides_out: bool = True,
) -> None:
    """Takes each method for all the papers that wait at it."""
    every_method = methods(session)
    for method in some_ways:
        stored = fetch_queue.lookups(session.db)
        sought_now = (
            sought._replace(lookup=stored[id_])
            for id_, sought in to_seek(session).items()
            if id_ in stored and (among is None or id_ in among)
        )
        batches = method.batches(
            sought for sought in sought_now if _next_method(every_method, sought) == method.name
        )
        for done, planned in enumerate(batches):
            session.progress(f"Finding your papers {method.name}", done, len(batches))
            if method.is_costly and not _may_search(session, method):
                break
            # The user may hold a paper back while a long fetch runs.
            held = released.held(session.db)
            if not (batch := tuple(sought for sought in planned if sought.paper_id not in held)):
                continue
            what, ask = f"finding your papers {method.name}", partial(method.ask, batch)
            verdicts = (
                session.attempt(method.service, what, ask, needed=not method.is_costly)
                if rides_out
                else ask()
            )
            if method.is_costly and verdicts:
                session.log.searches = session.log.began or session.today, _searches_today(session) + 1
            with writing(session.db):
                for place, sought in enumerate(batch):
                    verdict = verdicts[place] if verdicts else None
                    _save(session, every_method, _settled(session, method, sought, verdict))
                session.save()


def _settled(session: Session, method: Method, sought: Sought, verdict: Verdict | None) -> Sought:
    """Stores what a method found, and moves the paper on. With no verdict, the next fetch tries again."""
    paper_id, lookup = papers.current_id(session.db, sought.paper_id), sought.lookup
    retry_on = lookup.retry_on or session.today + _RETRY_AFTER
    lookup = replace(lookup, tried=(*lookup.tried, method.name), retry_on=retry_on)
    if not (verdict and paper_id):
        lookup = replace(lookup, missed=True)
    elif not verdict.match or online_records.attach(
        session.db, session.source(method.service), paper_id, verdict.match, by_user=lookup.by_user
    ):
        lookup = method.after(lookup, verdict)
    else:
        lookup = replace(lookup, tried=tuple(each.name for each in methods(session)))
    return sought._replace(paper_id=paper_id or sought.paper_id, lookup=lookup)


def _save(session: Session, every_method: Sequence[Method], sought: Sought) -> None:
    waiting = bool(_next_method([method for method in every_method if not method.is_costly], sought))
    fetch_queue.save_lookup(session.db, sought.paper_id, replace(sought.lookup, waiting=waiting))


def _searches_today(session: Session) -> int:
    """A fetch counts to the day on which it began, however long it was interrupted."""
    day, count = session.log.searches or (None, 0)
    return count if day == session.log.began else 0


def _may_search(session: Session, method: Method) -> bool:
    """The first fetch needs its credits for the harvest. Later ones spend what they can spare on a large library."""
    if not session.log.last_success:
        return _searches_today(session) < _SEARCHES_A_DAY
    ration = max(_SEARCHES_A_DAY, min(len(library_by_id(session.profile)) // 100, _MOST_SEARCHES))
    left = method.service.credits_left
    return _searches_today(session) < ration and (left is None or left > _CREDITS_KEPT)
