"""What is new since the last visit, and the digest of it."""

from collections.abc import Hashable
from datetime import date
from itertools import islice
from typing import NamedTuple

import numpy as np

from spinshelf_engine.domain.news import Arrivals as Arrivals
from spinshelf_engine.domain.news import Visit
from spinshelf_engine.domain.progress import Progress, quiet
from spinshelf_engine.domain.ranking import Mode, Recommendation, Strength
from spinshelf_engine.domain.wording import counted
from spinshelf_engine.exporters import digest as digests
from spinshelf_engine.graph.arrays import Array
from spinshelf_engine.ops.operation import operation
from spinshelf_engine.ops.recommending import NOT_PREPARED, why_empty
from spinshelf_engine.profile import graph, readers
from spinshelf_engine.profile.cards import cards
from spinshelf_engine.profile.news import Unseen, library_changes, unseen
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.profile.sublists import Pick, Sublist, interleaved, picks_of, sublists_of
from spinshelf_engine.profile.topics import topics
from spinshelf_engine.rank.model import Corpus, Request
from spinshelf_engine.store import decisions, news, people
from spinshelf_engine.store import preferences as stored_preferences
from spinshelf_engine.store.database import writing
from spinshelf_engine.store.news import Said

DIGEST_FORMATS = digests.FORMATS
_WINDOW = "window"
_USUAL, _MOST = 20, 100
"""Unless a number is asked for, fair papers fill a list to the first, and strong ones to the second."""
_WEAK_SHOWN = 50
_SIFTED = 5_000


class _Sifted(NamedTuple):
    sublists: list[Sublist]
    unseen: Unseen
    arrived: int
    alerts: dict[str, list[Pick]]
    good: list[Pick]
    later: list[Pick]
    waiting: list[Pick]
    weak: list[Pick]

    @property
    def alerted(self) -> list[Pick]:
        return [pick for picks in self.alerts.values() for pick in picks]


@operation()
def new_papers(
    profile: Profile,
    *,
    top: int | None = None,
    channel: str = _WINDOW,
    brief: bool = False,
    progress: Progress = quiet,
) -> Arrivals:
    """The good papers among the recent ones that were never shown. `top` does not count alerts.

    The window and each format of the digest are channels, which keep their own place.
    """
    corpus = graph.corpus(profile, progress)
    if corpus is None:
        return Arrivals(note=NOT_PREPARED)
    sifted = _sift(profile, corpus, channel, top, progress)
    changes = library_changes(profile, corpus, channel)
    spin, alerted = corpus.spin, sifted.alerted
    good = sorted(sifted.good, key=lambda pick: (not pick.topic, pick.topic))
    weak = sifted.weak if channel == _WINDOW else []
    made = cards(profile, corpus, [*alerted, *good, *sifted.waiting, *weak], brief=brief)
    by_position = dict(zip(spin.positions(item.paper.id for item in made).tolist(), made, strict=True))

    def items(picks: list[Pick]) -> list[Recommendation]:
        return [by_position[pick.paper] for pick in picks if pick.paper in by_position]

    by_topic: dict[str, list[Recommendation]] = {}
    for item in items(good):
        by_topic.setdefault(item.topic, []).append(item)
    is_set_up = spin.standing.latest and any(sublist.reader.has_start for sublist in sifted.sublists)
    passed = sifted.unseen.unsifted & bool(is_set_up)
    passed[_positions(sifted.later)] = False
    strong = [pick for pick in good if pick.strength is Strength.STRONG]
    visit = Visit(
        spin.standing.latest if is_set_up else 0,
        shown=spin.ids(_positions([*alerted, *good])),
        waiting=spin.ids(_positions([*alerted, *strong])) if channel == _WINDOW else [],
        passed=spin.ids(np.flatnonzero(passed)),
        retracted=[change.paper.id for change in changes if change.retracted],
        published=[change.paper.id for change in changes if not change.retracted],
    )
    if channel == _WINDOW and top is None:
        profile.cache.forget("new ids")
        profile.cache.get("new ids", _version(profile, corpus), lambda: visit.shown)
    return Arrivals(
        by_topic,
        "" if by_topic or alerted else _why_none(corpus, sifted),
        sifted.unseen.is_first,
        changes,
        {heading: found for heading, picks in sifted.alerts.items() if (found := items(picks))},
        items(sifted.waiting),
        items(weak),
        len(sifted.later),
        visit,
    )


def count_new(profile: Profile) -> int:
    """What the window would show for the first time. Papers are ranked when they arrive, not at each rating."""
    corpus = graph.corpus(profile)
    if corpus is None:
        return 0

    def shown() -> list[int]:
        sifted = _sift(profile, corpus, _WINDOW, None, quiet)
        return corpus.spin.ids(_positions([*sifted.alerted, *sifted.good]))

    new_ids = profile.cache.get("new ids", _version(profile, corpus), shown)
    unrated = set(new_ids) - decisions.judgements(profile.db).keys()
    return len(unrated) + len(library_changes(profile, corpus, _WINDOW))


def mark_shown(profile: Profile, arrivals: Arrivals, *, channel: str = _WINDOW) -> None:
    """Its papers are no longer new on this channel."""
    if (visit := arrivals.visit) is None:
        return
    with writing(profile.db):
        if visit.latest:
            news.visit(profile.db, channel, news.FirstVisit(visit.latest, date.today().year))
        for what in Said:
            news.say(profile.db, channel, what, getattr(visit, what))


def digest_of(arrivals: Arrivals, format: str) -> str:
    return digests.write(arrivals, format)


def _sift(profile: Profile, corpus: Corpus, channel: str, top: int | None, progress: Progress) -> _Sifted:
    found = unseen(profile, corpus, channel)
    eligible = Request().eligible(corpus.spin, readers.reader_of(profile, corpus))
    always = np.any([found.waiting, *found.alerts.values()], axis=0) & eligible
    arrived = found.arrived & eligible
    count = min(int(arrived.sum()), _SIFTED)
    request = Request(Mode.NEW, arrived | always, count, np.flatnonzero(always))
    sublists = sublists_of(profile, corpus, request, progress=progress)
    picks = list(interleaved(sublists))
    # An alert needs no link to the library.
    for sublist in reversed(sublists):
        missing = np.setdiff1d(request.also, _positions(picks))
        picks += [
            pick._replace(topic="")
            for pick in picks_of(sublist, np.flatnonzero(np.isin(sublist.scores.papers, missing)))
        ]

    alerts = {heading: [pick for pick in picks if mask[pick.paper]] for heading, mask in found.alerts.items()}
    by_strength = {
        strength: [pick for pick in picks if pick.strength is strength and not always[pick.paper]]
        for strength in Strength
    }
    strong, fair = by_strength[Strength.STRONG], by_strength[Strength.FAIR]
    good = strong[: top or _MOST]
    good += islice(fair, max((top or _USUAL) - len(good), 0))
    waiting = [pick for pick in picks if found.waiting[pick.paper]]
    weak = by_strength[Strength.WEAK][:_WEAK_SHOWN]
    return _Sifted(sublists, found, int(arrived.sum()), alerts, good, strong[top or _MOST :], waiting, weak)


def _positions(picks: list[Pick]) -> Array:
    return np.array([pick.paper for pick in picks], np.int64)


def _version(profile: Profile, corpus: Corpus) -> Hashable:
    db = profile.db
    asked = *topics(profile), *stored_preferences.preferences(db), people.own_ids(db)
    return corpus.version, news.size(db, _WINDOW), asked


def _why_none(corpus: Corpus, sifted: _Sifted) -> str:
    started = [sublist.reader for sublist in sifted.sublists if sublist.reader.has_start]
    if not started or not Request().eligible(corpus.spin, started[0]).any():
        return why_empty(sifted.sublists, corpus, Request())
    if not sifted.arrived:
        return "Nothing new has arrived for you since the last time."
    which = "it is not" if sifted.arrived == 1 else "none is"
    return f"Nothing good this week: {counted(sifted.arrived, 'paper')} arrived, but {which} close to what you read."
