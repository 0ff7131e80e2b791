"""A whole fetch: its phases in order, each taken up again where it was interrupted."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta

from spinshelf_engine.domain.errors import Cancelled, ServiceError
from spinshelf_engine.domain.online import Ending, Outcome
from spinshelf_engine.fetch import advice, consent, matching, planning, starting, versions
from spinshelf_engine.fetch.feeds import fill_gaps, read_feeds
from spinshelf_engine.fetch.harvesting import harvest
from spinshelf_engine.fetch.planning import Plan
from spinshelf_engine.fetch.session import Session, candidate_ids
from spinshelf_engine.profile.settings import get_settings
from spinshelf_engine.services.replies import Unavailable
from spinshelf_engine.store import fetch_queue, online_records, papers, sources
from spinshelf_engine.store.database import now, writing

_STALE = timedelta(days=6)
"""A fetch that was planned so long ago has not finished until it has also asked what is new since."""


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
            online_records.prunable(session.db) - starting.starting_points(session).keys(),
            key=lambda id_: (-place.get(id_, len(place)), id_),
        )
        online_records.prune(session.db, worst_first[:excess])


PHASES: tuple[Callable[[Session], Plan | None], ...] = (
    planning.bring_back,
    matching.match_first,
    planning.by_people,
    planning.news,
    planning.around_the_library,
    harvest,
    matching.match_rest,
    versions.find_published,
    planning.by_people,
    planning.around_the_library,
    harvest,
    matching.search_titles,
    planning.around_the_library,
    planning.around_the_unindexed,
    harvest,
    planning.around_the_best,
    harvest,
    read_feeds,
    fill_gaps,
    matching.keep_apart,
    prune,
    Session.update_recommendations,
)


def run(session: Session) -> Outcome:
    try:
        _begin(session)
        fault, log = _go_on(session), session.log
        if not fault and log.began and session.today - log.began >= _STALE:
            log.last_success, log.began, log.phase = log.began, session.today, 0
            fault = _go_on(session)
        if fault:
            outcome = _end(session, fault.ending, str(fault), fault.until)
            if papers.latest_id(session.db) > session.log.latest_id:
                session.update_recommendations()
            return outcome
    except (Cancelled, KeyboardInterrupt):
        _end(session, Ending.CANCELLED, "The search was stopped. The next one goes on from there.")
        raise
    began, log.began = log.began, None
    if log.skipped and not online_records.paper_ids(session.db):
        return _end(session, Ending.SERVICE, "Nothing could be fetched. Test whether the services work.")
    log.last_success = began
    log.skipped += _reminders(session)
    if failed := sorted(set(log.failing) - set(log.failed_before)):
        return _end(session, Ending.SERVICE, f"All was done but {' and '.join(failed)}. Try again later.")
    return _end(
        session, Ending.FINISHED, f"The search finished{', with a part left out' if log.skipped else ''}."
    )


def _go_on(session: Session) -> Unavailable | None:
    """Gives what stopped it. The other services are still asked for what needs no index."""
    try:
        while session.log.phase < len(PHASES):
            plan = PHASES[session.log.phase](session)
            with writing(session.db):
                if plan:
                    _store(session, plan)
                session.log.phase += 1
                session.save()
    except Unavailable as fault:
        skipped = list(session.log.skipped)
        for phase in (read_feeds, fill_gaps, matching.match_elsewhere):
            with suppress(ServiceError):
                phase(session)
        # The rest of this fetch will ask them again.
        session.log.skipped = skipped
        return fault
    return None


def _begin(session: Session) -> None:
    log = session.log
    is_new = log.began is None
    if is_new:
        log.guessed = starting.guess(session)
    with writing(session.db):
        session.source()
        if is_new:
            log.began, log.latest_id = session.today, online_records.last_paper_id(session.db)
            log.failed_before, log.failing, log.skipped = log.failing, [], []
            log.path_weights, log.capped = None, set()
            fetch_queue.unpark(session.db)
        if matching.enrol(session, retry=is_new) or is_new:
            log.phase = 0
        log.outcome = None
        session.save()


def _reminders(session: Session) -> list[str]:
    """What the user could do to get more."""
    asked = {service.name for service in session.services}
    notes = [
        f"Skipped {service.name}: you have not agreed to it yet."
        for service in consent.still_to_ask(session.profile)
        if service.name not in asked
    ]
    if not (starting.starting_points(session) or candidate_ids(session.profile)):
        notes.append(
            "No paper on this computer fits your topic, and a fetch does not send its text. To send it, search "
            "for it online."
        )
    return notes


def _store(session: Session, plan: Plan) -> None:
    fetch_queue.enqueue(session.db, plan.intentions)
    for kind, keys in plan.explored.items():
        fetch_queue.mark_explored(session.db, kind, keys)


def _end(session: Session, ending: Ending, message: str, resume_at: datetime | None = None) -> Outcome:
    skipped, capped = tuple(session.log.skipped), tuple(sorted(session.log.capped))
    session.log.outcome = Outcome(ending, message, session.clock.now(), resume_at, skipped, capped)
    with writing(session.db):
        session.save()
        if ending is Ending.FINISHED:
            for source_id in online_records.source_ids(session.db).values():
                sources.update(session.db, source_id, synced_at=now(), trouble="")
    return session.log.outcome
