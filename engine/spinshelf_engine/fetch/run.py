"""A whole fetch: its phases in order, each taken up again where it was interrupted."""

from collections.abc import Callable
from datetime import datetime

from spinshelf_engine.domain.errors import Cancelled
from spinshelf_engine.domain.online import Ending, Outcome
from spinshelf_engine.fetch import advice, matching, planning
from spinshelf_engine.fetch.feeds import read_feeds
from spinshelf_engine.fetch.harvesting import harvest
from spinshelf_engine.fetch.planning import Plan
from spinshelf_engine.fetch.session import Log, Session, candidate_ids
from spinshelf_engine.profile.settings import get_settings
from spinshelf_engine.services.web import Unavailable
from spinshelf_engine.store import fetch_queue, online_records, papers, sources
from spinshelf_engine.store.database import now, writing


def prune(session: Session) -> None:
    """Drops the candidates that rank lowest in every list, until the pool is within its limit."""
    candidates = candidate_ids(session.profile)
    excess = len(candidates) - get_settings(session.profile).pool_limit
    if excess > 0:
        session.update_recommendations(to_decide=True)
        session.progress("Pruning the pool", 0, 0)
        place = {
            id_: rank
            for rank, id_ in enumerate(advice.best_first(session.profile, papers.latest_id(session.db)))
        }
        worst_first = sorted(
            online_records.prunable(session.db), key=lambda id_: (-place.get(id_, len(place)), id_)
        )
        online_records.prune(session.db, worst_first[:excess])


PHASES: tuple[Callable[[Session], Plan | None], ...] = (
    matching.match_first,
    planning.news,
    planning.around_the_library,
    harvest,
    matching.match_rest,
    planning.around_the_library,
    harvest,
    matching.search_titles,
    planning.around_the_library,
    harvest,
    planning.around_the_best,
    harvest,
    read_feeds,
    prune,
    Session.update_recommendations,
)


def run(session: Session) -> Outcome:
    _begin(session)
    try:
        while session.log.phase < len(PHASES):
            plan = PHASES[session.log.phase](session)
            with writing(session.db):
                if plan:
                    _store(session, plan)
                session.log.phase += 1
                session.save()
    except Unavailable as fault:
        outcome = _end(session, fault.ending, str(fault), fault.until)
        if papers.latest_id(session.db) > session.log.latest_id:
            session.update_recommendations()
        return outcome
    except (Cancelled, KeyboardInterrupt):
        _end(session, Ending.CANCELLED, "The search was stopped. The next one goes on from there.")
        raise
    if session.log.skipped and not online_records.paper_ids(session.db):
        session.log.began = None
        return _end(session, Ending.SERVICE, "Nothing could be fetched. Test the services: spinshelf doctor")
    session.log.last_success, session.log.began = session.log.began, None
    if failed := sorted(set(session.log.failing) - set(session.log.failed_before)):
        return _end(session, Ending.SERVICE, f"All was fetched but {' and '.join(failed)}. Try again later.")
    return _end(session, Ending.FINISHED, "The search finished.")


def _begin(session: Session) -> None:
    with writing(session.db):
        if session.index.name not in online_records.source_ids(session.db):
            # The first fetch, or the user has unlinked all that the earlier ones brought.
            fetch_queue.start_afresh(session.db)
            session.log = Log()
        log = session.log
        is_new = log.began is None
        if is_new:
            log.began, log.latest_id = session.today, papers.latest_id(session.db)
            log.failed_before, log.failing, log.skipped = log.failing, [], []
            log.path_weights = None
            fetch_queue.unpark(session.db)
        if matching.enrol(session, retry=is_new) or is_new:
            log.phase = 0
        log.outcome = None
        session.save()


def _store(session: Session, plan: Plan) -> None:
    fetch_queue.enqueue(session.db, plan.intentions)
    for kind, keys in plan.explored.items():
        fetch_queue.mark_explored(session.db, kind, keys)


def _end(session: Session, ending: Ending, message: str, resume_at: datetime | None = None) -> Outcome:
    session.log.outcome = Outcome(ending, message, session.clock.now(), resume_at, tuple(session.log.skipped))
    with writing(session.db):
        session.save()
        if ending is Ending.FINISHED:
            for source_id in online_records.source_ids(session.db).values():
                sources.update(session.db, source_id, synced_at=now())
    return session.log.outcome
