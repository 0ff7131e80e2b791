"""For you is made of sublists: one for each topic, and one for the rest of the library."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from spinshelf_engine.domain.cache import Cache
from spinshelf_engine.domain.progress import Progress, quiet
from spinshelf_engine.domain.ranking import Learned, Section, Strength
from spinshelf_engine.domain.topics import Topic
from spinshelf_engine.domain.wording import quoted
from spinshelf_engine.graph.arrays import Array, places_in_rows
from spinshelf_engine.profile import learning, readers
from spinshelf_engine.profile.library import library_by_id
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.profile.settings import get_settings, weight_overrides
from spinshelf_engine.profile.topics import scope_of, topics
from spinshelf_engine.rank.explain.naming import OR_BY_YOU
from spinshelf_engine.rank.model import Corpus, Request, Scores
from spinshelf_engine.rank.models import model_named, rank
from spinshelf_engine.rank.reader import Reader
from spinshelf_engine.rank.strength import FAIR, strength_of
from spinshelf_engine.store import people
from spinshelf_engine.store.papers import state

_SMALLEST = 5
"""A smaller rest of the library has no sublist, and a topic from a text has the share of so many papers."""
_PAGE = 50


class Sublist(NamedTuple):
    scores: Scores
    reader: Reader
    counted: Reader
    """The reader whose papers a headline counts."""
    topic: str = ""
    learned: Learned | None = None


class Pick(NamedTuple):
    sublist: Sublist
    place: int
    """In the sublist's scores."""
    strength: Strength
    topic: str
    section: Section = Section.GOOD

    @property
    def paper(self) -> int:
        return int(self.sublist.scores.papers[self.place])

    @property
    def score(self) -> float:
        return float(self.sublist.scores.values[self.place])

    @property
    def is_linked(self) -> bool:
        return bool(self.sublist.scores.linked[self.place])


def sublists_of(
    profile: Profile,
    corpus: Corpus,
    request: Request,
    topic: Topic | None = None,
    model: str | None = None,
    progress: Progress = quiet,
) -> list[Sublist]:
    """One topic's sublist, or else those of For you. A topic that screens a search has none there."""

    def scored(reader: Reader, part: Topic | None, only: Array | None = None) -> Sublist:
        return sublist_of(profile, corpus, reader, request, part, model, progress, only)

    if topic:
        return [scored(replace(readers.reader_of(profile, corpus, topic), noun="this topic"), topic)]
    user, sublists = readers.reader_of(profile, corpus), []
    library, rest = _in_library(profile, corpus, user), np.ones(len(user.papers), bool)
    for part in topics(profile):
        if not part.is_review:
            reader = replace(
                readers.reader_of(profile, corpus, part), noun=f"the topic {quoted(part.name, 30)}"
            )
            rest &= ~np.isin(user.papers, reader.papers)
            sublist = scored(reader, part)
            is_owned = np.isin(reader.papers, library.papers).all()
            sublists.append(
                sublist._replace(counted=replace(library, about=reader.about) if reader.about else library)
                if is_owned
                else sublist
            )
    if rest.all() or rest.sum() >= _SMALLEST:
        sublists.append(scored(user, None, None if rest.all() else rest))
    return sublists


def sublist_of(
    profile: Profile,
    corpus: Corpus,
    reader: Reader,
    request: Request,
    topic: Topic | None = None,
    model: str | None = None,
    progress: Progress = quiet,
    only: Array | None = None,
    noun: str = "rest",
) -> Sublist:
    """`only` is a mask of the reader's papers to start from, with the weights of all. `noun` names them."""
    settings = get_settings(profile)
    model = model or settings.model
    learned = learning.learned(profile, corpus, reader, model, topic, progress)
    starting = reader if only is None else replace(reader.starting_from(only), noun=noun)
    counted = reader if topic else _in_library(profile, corpus, reader)
    if counted is not reader:
        starting = replace(starting, noun=starting.noun + OR_BY_YOU)
    request = replace(
        request,
        specificity=settings.specificity,
        overrides=weight_overrides(profile, model, topic),
        cache=_cache(profile, corpus, starting, topic),
    )
    scores = rank(model_named(model), corpus, starting, request, learned)
    return Sublist(scores, starting, counted, topic.name if topic else "", learned)


def _in_library(profile: Profile, corpus: Corpus, user: Reader) -> Reader:
    """Without the user's publications that the library lacks, from which walks also start."""
    own = people.own_ids(profile.db)
    outside = corpus.spin.known_positions(own.difference(library_by_id(profile)) if own else ())
    return user.starting_from(~np.isin(user.papers, outside)) if len(outside) else user


def _cache(profile: Profile, corpus: Corpus, reader: Reader, topic: Topic | None) -> Cache:
    """A dismissal, or a keep in another topic, changes nothing that a sublist's walks start from."""
    starts = (part.tobytes() for part in (reader.papers, reader.added, reader.wrote))
    basis, name = (reader.about, reader.preferences, *starts), (scope_of(topic), reader.noun)
    return profile.cache.get("walks", (corpus.version, state(profile.db)), Cache).get(name, basis, Cache)


def picks_of(sublist: Sublist, places: Array) -> list[Pick]:
    strengths = sublist.scores.strength(places)
    return [Pick(sublist, *each, sublist.topic) for each in zip(places.tolist(), strengths, strict=True)]


def positions_of(picks: Sequence[Pick]) -> Array:
    return np.array([pick.paper for pick in picks], np.int64)


def interleaved(sublists: Sequence[Sublist], *, is_one_topic: bool = False) -> Iterator[Pick]:
    """Every linked paper once, in the order of the list. The first are the same however many are taken.

    A sublist's share grows with the root of its size, so that the largest drowns none. A paper goes to the topic
    that it fits best. One that fits nowhere has no topic, and waits for the end of its page.
    """
    bests = [sublist.scores.best(len(sublist.scores.papers)) for sublist in sublists]
    places = [
        dict(zip(sublist.scores.papers[best].tolist(), best.tolist(), strict=True))
        for sublist, best in zip(sublists, bests, strict=True)
    ]
    owners = np.repeat(np.arange(len(sublists)), [len(best) for best in bests])
    papers = np.array([paper for found in places for paper in found], np.int64)
    sizes = [
        max(len(sublist.reader.papers), _SMALLEST * bool(sublist.reader.about), 1) for sublist in sublists
    ]
    shares = np.sqrt(sizes)
    order = np.argsort(_turns(owners, shares), kind="stable")
    order = order[np.sort(np.unique(papers[order], return_index=True)[1])]
    is_mixed = sum(map(bool, places)) > 1
    for start in range(0, len(order), _PAGE):
        page = order[start : start + _PAGE]
        where = np.array([[found.get(paper, -1) for paper in papers[page].tolist()] for found in places])
        levels = np.full(where.shape, -1.0)
        for number, sublist in enumerate(sublists):
            if (is_scored := where[number] >= 0).any():
                levels[number, is_scored] = sublist.scores.level(where[number, is_scored])
        fits = levels.max(axis=0) >= FAIR
        homes = np.where(fits, levels.argmax(axis=0), owners[page])
        in_turn = np.arange(len(page))
        # The rest of the library is mixed and easy to fit, so it takes no paper from a topic that found it.
        has_name = np.array([bool(sublist.topic) for sublist in sublists])
        stays = has_name[owners[page]] & ~has_name[homes] & (levels[owners[page], in_turn] >= FAIR)
        homes = np.where(stays, owners[page], homes)
        if is_mixed:
            scores = [sublists[home].scores.values[where[home, at]] for at, home in enumerate(homes.tolist())]
            in_turn = np.lexsort((np.negative(scores), ~fits, homes))
            in_turn = in_turn[np.lexsort((_turns(homes[in_turn], shares), ~fits[in_turn]))]
        for at, home in zip(in_turn.tolist(), homes[in_turn].tolist(), strict=True):
            topic = sublists[home].topic if fits[at] or is_one_topic else ""
            yield Pick(sublists[home], int(where[home, at]), strength_of(levels[:, at].max()), topic)


def _turns(owners: Array, shares: Array) -> Array:
    """When each paper's turn comes. They are given sublist by sublist, the best first."""
    turns: Array = (places_in_rows(np.bincount(owners)) + 0.5) / shares[owners]
    return turns
