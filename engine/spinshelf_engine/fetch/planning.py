"""Deciding what to fetch. A plan is stored whole before it is begun, so interruptions change nothing."""

import math
from collections.abc import Iterable, Sequence
from datetime import timedelta
from itertools import zip_longest
from typing import NamedTuple

from spinshelf_engine.domain.intentions import PAGE_SIZE, Intention, Listing, Order, Query, Works
from spinshelf_engine.domain.preferences import Facet, Leaning, Preference
from spinshelf_engine.domain.records import Record
from spinshelf_engine.domain.text import fold
from spinshelf_engine.domain.user_data import Rating
from spinshelf_engine.fetch import advice, routes
from spinshelf_engine.fetch.routes import ROUTES, Ground, Seed, chunks
from spinshelf_engine.fetch.session import Session, candidate_ids
from spinshelf_engine.identity.likeness import surname
from spinshelf_engine.profile.library import library_by_id
from spinshelf_engine.profile.settings import get_settings
from spinshelf_engine.profile.topics import topic_paper_ids, topics
from spinshelf_engine.store import fetch_queue, user_data
from spinshelf_engine.store import preferences as stored_preferences

RECHECK = "retractions and new citation counts"
_NEIGHBOURS = "the neighbours of the best candidates"
_FOLLOWED = "work by the authors that you follow"
_SEEDS = "seeds"
_OVERLAP = timedelta(days=60)
"""Papers reach the index well after their date of publication, and only that date can be filtered for free."""
_RECHECKED = 1000
_BEST = 100
_LEARNED_PART = 0.4
_MOST_TOPIC_WEIGHT = 4.0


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

    ground, explored, lists = _ground(session, seeds, fresh), {_SEEDS: {seed.key for seed in fresh}}, []
    for route, share in zip(ROUTES, _shares(session), strict=True):
        explored[route.name] = fetch_queue.explored(session.db, route.name)
        own_ground = ground._replace(explored=explored[route.name])
        lists.append(list(route.explore(route.name, own_ground, math.ceil(pages * share))))
    return Plan(_in_turns(lists), explored)


def news(session: Session) -> Plan:
    """What has been published since the last success, and what has changed about known papers."""
    if not session.log.last_success:
        return Plan([], {})
    since = session.log.last_success - _OVERLAP
    ground = _ground(session, _library_seeds(session), [])
    intentions = [*_rechecks(session), *(task for route in ROUTES for task in route.news(ground, since))]

    # Whoever follows an author wants their earlier work too.
    followed = {key for key, leaning in ground.leanings[Facet.AUTHOR].items() if leaning is Leaning.FOLLOW}
    for key in sorted(followed - fetch_queue.explored(session.db, _FOLLOWED)):
        intentions.append(Listing(_FOLLOWED, Query(authors=(key,)), Order.NEWEST, pages=1))
    return Plan(intentions, {_FOLLOWED: followed})


def around_the_best(session: Session) -> Plan:
    """Reaches papers two links away, such as those cited together with the user's."""
    candidates = candidate_ids(session.profile)
    arrived = sum(paper_id > session.log.latest_id for paper_id in candidates)
    if not arrived:
        return Plan([], {})
    session.update_recommendations(to_decide=True)
    best = [paper_id for paper_id in advice.best_first(session.profile, 10 * _BEST) if paper_id in candidates]
    works = session.described(best)
    seeds = [Seed(works[id_], _BEST / (_BEST + rank)) for rank, id_ in enumerate(best) if id_ in works]
    known = fetch_queue.explored(session.db, _NEIGHBOURS)
    fresh = [seed for seed in seeds if seed.key not in known]
    ground = Ground(seeds, fresh, set(), session.stored_names(), {})
    limit = get_settings(session.profile).pool_limit
    pages = math.ceil(min(pages_for(len(library_by_id(session.profile)), limit) / 8, arrived / PAGE_SIZE))
    intentions = [
        *routes.references(_NEIGHBOURS, ground, pages),
        *routes.citing(_NEIGHBOURS, ground._replace(fresh=fresh[:_BEST]), pages),
    ]
    return Plan(intentions, {_NEIGHBOURS: {seed.key for seed in fresh}})


def _library_seeds(session: Session) -> list[Seed]:
    """The user's own publications count double, and a small topic counts nearly as much as a large one."""
    library = library_by_id(session.profile)
    weights = {paper.id: 2.0 if paper.record.mine else 1.0 for paper in library.values()}
    members = [topic_paper_ids(session.profile, topic) for topic in topics(session.profile)]
    for paper_ids in members:
        for paper_id in paper_ids:
            extra = min(len(library) / len(members) / len(paper_ids), _MOST_TOPIC_WEIGHT)
            weights[paper_id] = max(weights.get(paper_id, 0), 1 + extra)
    works = session.described(weights)
    return [Seed(work, weights[paper_id]) for paper_id, work in works.items()]


def _ground(session: Session, seeds: Sequence[Seed], fresh: Sequence[Seed]) -> Ground:
    leanings: dict[Facet, dict[str, Leaning]] = {facet: {} for facet in Facet}
    preferences = stored_preferences.preferences(session.db)
    works = session.described(liking.paper_id for liking in preferences)
    for liking in preferences:
        if liking.paper_id in works and (key := _key_of(liking, works[liking.paper_id])):
            leanings[liking.facet][key] = liking.leaning
    return Ground(seeds, fresh, set(), session.stored_names(), leanings)


def _key_of(liking: Preference, work: Record) -> str:
    """The index's id for the author or venue that the user named on this work, or ""."""
    if liking.facet is not Facet.AUTHOR:
        return work.venue_id if liking.facet is Facet.VENUE else ""
    name = fold(liking.name)
    same_name = [author for author in work.authors if fold(author.name) == name]
    fitting = same_name or [author for author in work.authors if surname(author) in name.split()]
    return fitting[0].key if len(fitting) == 1 else ""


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
    owned = sorted(library_by_id(session.profile), key=lambda id_: (id_ <= session.log.recheck_after, id_))
    part = owned[:_RECHECKED]
    session.log.recheck_after = part[-1] if part else 0
    later = [j.paper_id for j in user_data.judgements(session.db).values() if j.rating is Rating.LATER]
    paper_ids = [*part, *later, *advice.best_first(session.profile, 2 * _BEST)]
    works = session.described(paper_ids)
    keys = sorted(work.ids[0] for work in works.values() if "@" not in work.key)
    return (Works(RECHECK, some) for some in chunks(keys, PAGE_SIZE))


def _in_turns(lists: Sequence[Sequence[Intention]]) -> list[Intention]:
    """So that the first few requests already bring something of every kind.

    Two batches of references lead, because they can be had even with no budget.
    """
    first, *others = lists
    turns = zip_longest(first[2:], *others)
    return [*first[:2], *(task for turn in turns for task in turn if task)]
