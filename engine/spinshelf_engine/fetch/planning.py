"""Deciding what to fetch. A plan is stored whole before it is begun, so interruptions change nothing."""

import math
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, timedelta
from itertools import chain, groupby, zip_longest
from typing import NamedTuple

from spinshelf_engine.domain.intentions import PAGE_SIZE, Intention, Listing, Order, Query, Search, Works
from spinshelf_engine.domain.preferences import Facet, Leaning
from spinshelf_engine.domain.user_data import Rating
from spinshelf_engine.fetch import advice, routes
from spinshelf_engine.fetch.consent import public_library
from spinshelf_engine.fetch.routes import ROUTES, Basis, Seed, chunks
from spinshelf_engine.fetch.session import Session, candidate_ids
from spinshelf_engine.fetch.starting import has_library, keys_of, own_papers, starting_points, watched_people
from spinshelf_engine.profile.settings import get_settings
from spinshelf_engine.store import decisions, fetch_queue, online_records
from spinshelf_engine.store import preferences as stored_preferences
from spinshelf_engine.store.database import writing

RECHECK = "retractions and new citation counts"
_NEIGHBOURS = "the neighbours of the best candidates"
_FOLLOWED = "work by the authors that you follow"
_CITING_YOU = "what cites your own work"
WANTED_WHOLE = (routes.CITING, _CITING_YOU, _FOLLOWED)
"""The user is told if one of these is cut short. The other routes only ever take a sample."""
_BROUGHT_BACK = "the papers that the backup left out"
_BY_TITLE = "work like your papers that are not indexed"
_SEEDS = "seeds"
_OVERLAP = timedelta(days=120)
"""Papers reach the index months after their date of publication, and only that date can be filtered for free."""
_RECHECKED = 1000
_BEST = 100
_LEARNED_PART = 0.4
_PAGES_OF_A_PERSON = 5
_PAGES_WITH_NO_LIBRARY = 60
"""Whoever starts from a question or a name is waiting for a first list."""
_PEOPLE_PER_LIST = 25
_FEW_SEEDS = 5
_SEARCHED_TITLES = 3


class Plan(NamedTuple):
    intentions: list[Intention]
    explored: dict[str, set[str]]


def pages_for(seeds: int, pool_limit: int) -> float:
    """About 90 pages for 15 papers, 390 for 1,000 and, as the pool's limit nears, 600 for 6,000."""
    most = 2 * pool_limit / PAGE_SIZE
    return min(45 + 11 * math.sqrt(seeds), most) if seeds else 0


def around_the_library(session: Session) -> Plan:
    """Explores around the library papers that are new to it."""
    seeds = _library_seeds(session)
    known = fetch_queue.explored(session.db, _SEEDS)
    fresh = [seed for seed in seeds if seed.key not in known]
    if not fresh:
        return Plan([], {})
    limit = get_settings(session.profile).pool_limit
    growth = pages_for(len(seeds), limit) - pages_for(len(seeds) - len(fresh), limit)
    # However large the library, papers that are added to it bring neighbours of their own.
    pages = max(growth, pages_for(len(seeds), limit) * len(fresh) / len(seeds) / 2)
    pages = _allowed(session, pages)

    basis, explored, lists = _ground(session, seeds, fresh), {_SEEDS: {seed.key for seed in fresh}}, []
    for route, share in zip(ROUTES, _shares(session), strict=True):
        explored[route.name] = fetch_queue.explored(session.db, route.name)
        own_ground = basis._replace(explored=explored[route.name])
        lists.append(list(route.explore(route.name, own_ground, math.ceil(pages * share))))
    return Plan(_in_turns(lists), explored)


def bring_back(session: Session) -> None:
    """After a restore, asks for the pool by its ids, at a credit a hundred."""
    with writing(session.db):
        stored = session.stored_names()
        forgotten = fetch_queue.take_forgotten(session.db, session.source().id)
        names = [
            name
            for key in forgotten
            if "@" not in key and (name := session.index.schemes[0] + key) not in stored
        ]
        fetch_queue.enqueue(session.db, (Works(_BROUGHT_BACK, some) for some in chunks(names, PAGE_SIZE)))


def by_people(session: Session) -> Plan:
    """The earlier work of the user, and of each person whom they have begun to follow."""
    known = fetch_queue.explored(session.db, _FOLLOWED)
    new = [keys for keys in _watched_keys(session) if not known.issuperset(keys)]
    lists = [Listing(_FOLLOWED, Query(authors=keys), Order.NEWEST, _PAGES_OF_A_PERSON) for keys in new]
    return Plan(list(lists), {_FOLLOWED: set(chain.from_iterable(new))})


def news(session: Session) -> Plan:
    """What has been published since the last success, and what has changed about known papers."""
    if not session.log.last_success:
        return Plan([], {})
    days = session.log.last_success - _OVERLAP, session.today
    seeds = _library_seeds(session)
    own = {work.ids[0] for works in session.described(own_papers(session)).values() for work in works}
    basis = _ground(session, seeds, [])
    # In lists of their own, so that the citers of a classic cannot crowd them out.
    intentions = [
        *routes.watch_citing(_CITING_YOU, basis._replace(seeds=[s for s in seeds if s.key in own]), *days)
    ]
    others = basis._replace(seeds=[seed for seed in seeds if seed.key not in own])
    plans = (r.watch(r.name, others if r.watch is routes.watch_citing else basis, *days) for r in ROUTES)
    return Plan(
        [*intentions, *_watch_people(session, days[0]), *_rechecks(session), *chain.from_iterable(plans)], {}
    )


def around_the_unindexed(session: Session) -> Plan:
    """A paper that only another service knows has no citations to follow. In a tiny library, its title must do."""
    if len(_library_seeds(session)) >= _FEW_SEEDS:
        return Plan([], {})
    library, known = public_library(session.profile), fetch_queue.explored(session.db, _BY_TITLE)
    matched = online_records.paper_ids(session.db) - session.described(library).keys()
    titles = [own.title for id_, own in library.items() if id_ in matched and own.title not in known]
    chosen = titles[:_SEARCHED_TITLES]
    return Plan([Search(_BY_TITLE, title) for title in chosen], {_BY_TITLE: set(chosen)})


def around_the_best(session: Session) -> Plan:
    """Reaches papers two links away, such as those cited together with the user's."""
    candidates = candidate_ids(session.profile)
    arrived = sum(paper_id > session.log.latest_id or not session.log.last_success for paper_id in candidates)
    if not arrived:
        return Plan([], {})
    session.update_recommendations(to_decide=True)
    best = [paper_id for paper_id in advice.best_first(session.profile, 10 * _BEST) if paper_id in candidates]
    works = session.described(best)
    seeds = [Seed(works[id_][-1], _BEST / (_BEST + rank)) for rank, id_ in enumerate(best) if id_ in works]
    known = fetch_queue.explored(session.db, _NEIGHBOURS)
    fresh = [seed for seed in seeds if seed.key not in known]
    basis = Basis(seeds, fresh, set(), session.stored_names(), {})
    pages = pages_for(len(starting_points(session)), get_settings(session.profile).pool_limit)
    pages = math.ceil(min(_allowed(session, pages) / 8, arrived / PAGE_SIZE))
    intentions = [
        *routes.references(_NEIGHBOURS, basis, pages),
        *routes.citing(_NEIGHBOURS, basis._replace(fresh=fresh[:_BEST]), pages),
    ]
    return Plan(intentions, {_NEIGHBOURS: {seed.key for seed in fresh}})


def _allowed(session: Session, pages: float) -> float:
    return pages if has_library(session.profile) else min(pages, _PAGES_WITH_NO_LIBRARY)


def _library_seeds(session: Session) -> list[Seed]:
    weights = starting_points(session)
    return [
        Seed(work, weights[paper_id])
        for paper_id, works in session.described(weights).items()
        for work in works
    ]


def _watched_keys(session: Session) -> list[tuple[str, ...]]:
    return [keys for person in watched_people(session.profile) if (keys := keys_of(session, person))]


def _watch_people(session: Session, since: date) -> Iterator[Listing]:
    watched = sorted(set(chain.from_iterable(_watched_keys(session))))
    for _, of_a_scheme in groupby(watched, lambda key: key.partition(":")[0]):
        for keys in chunks(list(of_a_scheme), _PEOPLE_PER_LIST):
            query = Query(authors=keys, since=routes.new_year(since))
            yield Listing(_FOLLOWED, query, Order.NEWEST, _PAGES_OF_A_PERSON)


def _ground(session: Session, seeds: Sequence[Seed], fresh: Sequence[Seed]) -> Basis:
    """Followed people have lists of their own, so the route by authors leaves them out like the unwanted."""
    named = [person for leaning in Leaning for person in stored_preferences.people_with(session.db, leaning)]
    authors = {key: Leaning.LESS for person in named for key in keys_of(session, person)}
    likings = [each for each in stored_preferences.preferences(session.db) if each.facet is Facet.VENUE]
    works = session.described(each.paper_id for each in likings)
    venues = {
        w.venue_id: each.leaning for each in likings for w in works.get(each.paper_id, ()) if w.venue_id
    }
    return Basis(seeds, fresh, set(), session.stored_names(), {Facet.AUTHOR: authors, Facet.VENUE: venues})


def _shares(session: Session) -> list[float]:
    """Leans towards the routes whose paths weigh most for this reader, without starving any."""
    weights = session.log.path_weights = session.log.path_weights or advice.path_weights(session.profile)
    earned = [sum(max(weights.get(path, 0), 0) for path in route.paths) for route in ROUTES]
    if not any(earned):
        return [route.share for route in ROUTES]
    return [
        (1 - _LEARNED_PART) * route.share + _LEARNED_PART * weight / sum(earned)
        for route, weight in zip(ROUTES, earned, strict=True)
    ]


def _rechecks(session: Session) -> Iterable[Intention]:
    """The best candidates, the reading list, and a part of the library that moves on with each fetch."""
    owned = sorted(starting_points(session), key=lambda id_: (id_ <= session.log.recheck_after, id_))
    part = owned[:_RECHECKED]
    session.log.recheck_after = part[-1] if part else 0
    later = [j.paper_id for j in decisions.judgements(session.db).values() if j.rating is Rating.LATER]
    paper_ids = [*part, *later, *advice.best_first(session.profile, 2 * _BEST)]
    works = session.described(paper_ids)
    keys = sorted({work.ids[0] for each in works.values() for work in each if "@" not in work.key})
    return (Works(RECHECK, some) for some in chunks(keys, PAGE_SIZE))


def _in_turns(lists: Sequence[Sequence[Intention]]) -> list[Intention]:
    """So that the first few requests already bring something of every kind.

    Two batches of references lead, because they can be had even with no budget.
    """
    first, *others = lists
    turns = zip_longest(first[2:], *others)
    return [*first[:2], *(task for turn in turns for task in turn if task)]
