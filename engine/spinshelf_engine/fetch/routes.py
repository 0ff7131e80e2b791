"""Where candidates are sought: one route for each kind of link in the SPIN."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from spinshelf_engine.domain.intentions import MOST_PAGES, PAGE_SIZE, Intention, Listing, Order, Query, Works
from spinshelf_engine.domain.preferences import Facet, Leaning
from spinshelf_engine.domain.records import Record

T = TypeVar("T")
KeysOf = Callable[[Record], Sequence[str]]

CITING = "what cites your papers"
_IDS_PER_FILTER = 50
_AUTHORS_PER_PAGE = 4
_AUTHORS_PER_LISTING = 8
_VENUES = 6
_SUBJECTS = 10
_WATCHED_AUTHORS = 300
_NEWS_PAGES = 3
_PAGES_OF_CITERS = 250
"""For the news of all seeds together. A list ends with its last work, so most libraries take far fewer."""
_MOST_PAGES_OF_CITERS = 30
_SELDOM_CITED = 200


class Seed(NamedTuple):
    """A paper around which others are sought, as the index describes it."""

    work: Record
    weight: float

    @property
    def key(self) -> str:
        return self.work.ids[0]


class Basis(NamedTuple):
    """What a route plans from."""

    seeds: Sequence[Seed]
    fresh: Sequence[Seed]
    """Those that no earlier plan has covered."""
    explored: set[str]
    """What this route has covered before. The route adds what it plans now."""
    stored: set[str]
    leanings: dict[Facet, dict[str, Leaning]]
    """The authors and venues that the user follows, or wants less of."""


class Route(NamedTuple):
    name: str
    """Finishes the sentence "Finding …"."""
    share: float
    """Of the pages, before anything is learned."""
    paths: tuple[str, ...]
    """The paths whose candidates it brings."""
    explore: Callable[[str, Basis, int], Iterable[Intention]]
    watch: Callable[[str, Basis, date, date], Iterable[Intention]]
    """Brings its papers that were published between two days."""


def chunks(items: Sequence[T], size: int) -> Iterator[tuple[T, ...]]:
    return (tuple(items[start : start + size]) for start in range(0, len(items), size))


def references(name: str, basis: Basis, pages: int) -> Iterator[Intention]:
    """The works that most seeds cite. A place in a short reference list says more than one in a survey's."""
    return _most_named(name, basis, pages, lambda work: work.references)


def related(name: str, basis: Basis, pages: int) -> Iterator[Intention]:
    return _most_named(name, basis, pages, lambda work: work.related)


def _most_named(name: str, basis: Basis, pages: int, named: KeysOf) -> Iterator[Works]:
    scores = _tally(basis.seeds, named, damping=0.25)
    wanted = {key for seed in basis.fresh for key in named(seed.work)} - basis.stored
    for keys in chunks([key for key in _ranked(scores) if key in wanted][: pages * PAGE_SIZE], PAGE_SIZE):
        yield Works(name, keys)


def citing(name: str, basis: Basis, pages: int) -> Iterator[Intention]:
    """Every seed has a quota of citing works, and seeds share a list only with others cited about as often.

    So a paper with 50,000 citations can neither fill the pages nor crowd out one with five.
    """
    seeds = sorted(basis.fresh, key=lambda seed: (_citations(seed), seed.key))
    level = _water_level(seeds, pages * PAGE_SIZE)
    for group in _similarly_cited(seeds, level):
        keys = tuple(seed.key for seed in group)
        quota = sum(min(_citations(seed), level * seed.weight) for seed in group)
        allowed = min(math.ceil(quota / PAGE_SIZE), MOST_PAGES - 1)
        if sum(map(_citations, group)) <= allowed * PAGE_SIZE:
            yield Listing(name, Query(keys), Order.NEWEST, allowed + 1)
            continue
        views = [(Query(keys), order) for order in Order]
        if len(keys) > 1:
            # A work that cites two of the user's papers is a far better guess than one that cites one.
            views.append((Query(keys[::2], keys[1::2]), Order.NEWEST))
        yield from _shared_among(name, views, allowed)


def by_authors(name: str, basis: Basis, pages: int) -> Iterator[Intention]:
    chosen = _claim(basis, Facet.AUTHOR, pages * _AUTHORS_PER_PAGE)
    for keys in chunks(chosen, _AUTHORS_PER_LISTING):
        yield Listing(name, Query(authors=keys), Order.NEWEST, math.ceil(len(keys) / _AUTHORS_PER_PAGE))


def in_venues(name: str, basis: Basis, pages: int) -> Iterator[Intention]:
    chosen = _claim(basis, Facet.VENUE, math.ceil(pages / 2), among=max(_VENUES, pages // 2))
    return _in_every_order(name, [_in_venues(basis, (key,)) for key in chosen], pages)


def on_topics(name: str, basis: Basis, pages: int) -> Iterator[Intention]:
    chosen = _claim(basis, Facet.TAG, math.ceil(pages / 2), among=_SUBJECTS)
    return _in_every_order(name, [Query(subjects=(key,)) for key in chosen], pages)


def watch_citing(name: str, basis: Basis, since: date, today: date) -> Iterator[Listing]:
    """A work of which only the year is known is dated 1 January, whenever it appears."""
    seeds = sorted(basis.seeds, key=lambda seed: (_citations(seed), seed.key))
    groups = list(_similarly_cited(seeds, _SELDOM_CITED))
    needs = [math.sqrt(sum(map(_citations, group))) for group in groups]
    for group, need in zip(groups, needs, strict=True):
        keys = tuple(seed.key for seed in group)
        pages = min(max(round(_PAGES_OF_CITERS * need / sum(needs)), _NEWS_PAGES), _MOST_PAGES_OF_CITERS)
        if need**2 <= pages * PAGE_SIZE / 2:
            yield Listing(name, Query(keys, since=new_year(since)), Order.NEWEST, pages)
            continue
        # Newest first, the whole year would fill the pages before the list got back to January.
        yield Listing(name, Query(keys, since=since), Order.NEWEST, pages)
        for day in sorted({new_year(since), new_year(today)}):
            yield Listing(name, Query(keys, since=day, until=day), Order.NEWEST, math.ceil(pages / 3))


def new_year(day: date) -> date:
    return day.replace(month=1, day=1)


def _watch_related(name: str, basis: Basis, since: date, today: date) -> Iterator[Intention]:
    """The index reconsiders them, and gives a new work its own only later."""
    return related(name, basis._replace(fresh=basis.seeds), _NEWS_PAGES)


def _watch_authors(name: str, basis: Basis, since: date, today: date) -> Iterator[Listing]:
    for keys in chunks(_favourites(basis, Facet.AUTHOR)[:_WATCHED_AUTHORS], _IDS_PER_FILTER):
        yield Listing(name, Query(authors=keys, since=new_year(since)), Order.NEWEST, 2 * _NEWS_PAGES)


def _watch_venues(name: str, basis: Basis, since: date, today: date) -> Iterator[Listing]:
    for keys in chunks(_favourites(basis, Facet.VENUE)[: 2 * _VENUES], 4):
        yield Listing(name, replace(_in_venues(basis, keys), since=since), Order.NEWEST, _NEWS_PAGES)


def _watch_topics(name: str, basis: Basis, since: date, today: date) -> Iterator[Listing]:
    for keys in chunks(_favourites(basis, Facet.TAG)[:4], 2):
        yield Listing(name, Query(subjects=keys, since=since), Order.NEWEST, _NEWS_PAGES)


def _in_venues(basis: Basis, venues: tuple[str, ...]) -> Query:
    """On the library's subjects only, or Nature would bring all of science."""
    return Query(venues=venues, subjects=tuple(_favourites(basis, Facet.TAG)[:_SUBJECTS]))


def _in_every_order(name: str, queries: Sequence[Query], pages: int) -> Iterator[Listing]:
    for query in queries:
        yield from _shared_among(name, [(query, order) for order in Order], pages // len(queries))


def _shared_among(name: str, views: Sequence[tuple[Query, Order]], pages: int) -> Iterator[Listing]:
    for place, (query, order) in enumerate(views):
        if share := len(range(place, pages, len(views))):
            yield Listing(name, query, order, min(share, MOST_PAGES))


def _water_level(seeds: Sequence[Seed], room: int) -> float:
    """The quota for a seed of weight 1 that fills the room, if no seed takes more than it has."""
    weight = sum(seed.weight for seed in seeds)
    for seed in sorted(seeds, key=lambda seed: _citations(seed) / seed.weight):
        if _citations(seed) / seed.weight > room / weight:
            return room / weight
        room, weight = room - _citations(seed), weight - seed.weight
    return math.inf


def _similarly_cited(seeds: Sequence[Seed], level: float) -> Iterator[list[Seed]]:
    """Splits seeds, in order of citations, where one would take too much of its group's list."""
    group: list[Seed] = []
    for seed in seeds:
        if group and (
            len(group) == _IDS_PER_FILTER or _citations(seed) > max(level, 3 * _citations(group[0]))
        ):
            yield group
            group = []
        group.append(seed)
    if group:
        yield group


def _claim(basis: Basis, facet: Facet, most: int, among: int | None = None) -> list[str]:
    """The favourites of the fresh seeds that this route has not explored, which it then has."""
    offered = {key for seed in basis.fresh for key in _KEYS_OF[facet](seed.work)} - basis.explored
    chosen = [key for key in _favourites(basis, facet)[:among] if key in offered][:most]
    basis.explored.update(chosen)
    return chosen


def _favourites(basis: Basis, facet: Facet) -> list[str]:
    scores = _tally(basis.seeds, _KEYS_OF[facet], damping=0.5)
    leanings = basis.leanings.get(facet, {})
    followed = sorted(key for key, leaning in leanings.items() if leaning is Leaning.FOLLOW)
    return [*followed, *(key for key in _ranked(scores) if key not in leanings)]


def _tally(seeds: Iterable[Seed], keys_of: KeysOf, damping: float) -> dict[str, float]:
    scores: dict[str, float] = defaultdict(float)
    for seed in seeds:
        keys = keys_of(seed.work)
        for key in keys:
            scores[key] += seed.weight / len(keys) ** damping
    return scores


def _ranked(scores: dict[str, float]) -> list[str]:
    return sorted(scores, key=lambda key: (-round(scores[key], 9), key))


def _citations(seed: Seed) -> int:
    """At least one, because the count lags behind the citations."""
    return max(seed.work.cited_by_count or 0, 1)


_KEYS_OF: dict[Facet, KeysOf] = {
    Facet.AUTHOR: lambda work: [author.key for author in work.authors if author.key],
    Facet.VENUE: lambda work: [work.venue_id] if work.venue_id else [],
    Facet.TAG: lambda work: work.topic_ids,
}

ROUTES = (
    Route(
        "what your papers cite",
        0.27,
        ("cited-by-yours", "cited-together", "cited-by-similar"),
        references,
        lambda *_: (),
    ),
    Route(
        CITING,
        0.35,
        ("cites-yours", "shared-references", "follow-up"),
        citing,
        watch_citing,
    ),
    Route("work by your authors", 0.19, ("same-author",), by_authors, _watch_authors),
    Route("work in your venues", 0.07, ("same-venue",), in_venues, _watch_venues),
    Route("work on your subjects", 0.08, ("shared-tag",), on_topics, _watch_topics),
    Route("work like yours", 0.04, ("similar-words",), related, _watch_related),
)
