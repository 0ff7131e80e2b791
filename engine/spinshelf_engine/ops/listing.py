"""The one operation behind every list: For you, topics, search, More like this, links, New and manuscripts."""

from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np
from msgspec.structs import replace

from spinshelf_engine.domain.lists import Citations, Listing, Named, New, Query, References, Status
from spinshelf_engine.domain.people import Person
from spinshelf_engine.domain.progress import Progress, quiet
from spinshelf_engine.domain.ranking import Recommendation, Strength
from spinshelf_engine.domain.text import tidy
from spinshelf_engine.domain.topics import Topic
from spinshelf_engine.fetch.lists import Fetched, fetch_for
from spinshelf_engine.graph.facts import Node
from spinshelf_engine.ops.operation import operation
from spinshelf_engine.profile import full_texts, graph, picks, search
from spinshelf_engine.profile.answers import answers
from spinshelf_engine.profile.arrivals import sift
from spinshelf_engine.profile.candidates import candidates
from spinshelf_engine.profile.cards import cards, versions_lower
from spinshelf_engine.profile.library import library_by_id, papers_by_id
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.profile.sublists import Sublist, interleaved, picks_of, positions_of
from spinshelf_engine.rank.model import Corpus, Request

_EXPLAINED = 100
"""Of a list with no bound, only the first get a headline, which are all that anyone reads."""


@operation()
def find(profile: Profile, query: Query, *, progress: Progress = quiet) -> Listing:
    fetched = fetch_for(profile, query, progress) if query.online else Fetched([])
    start, among = query.start, query.among
    if isinstance(start, References):
        guests = [Node(each.id, each.record, pooled=False) for each in start.papers if each.id < 0]
        corpus: Corpus | None = graph.corpus_with(profile, sorted(guests, key=lambda node: node.id), progress)
    else:
        corpus = graph.corpus(profile, progress)
    if corpus is None:
        found = _unprepared(profile, query)
    elif isinstance(among, New):
        found = _new(profile, corpus, query, among, progress)
    elif among is not None:
        found = _chosen(profile, corpus, query, among, fetched)
    elif isinstance(start, str):
        found = _search(profile, corpus, query, tidy(start), fetched)
    else:
        found = _recommended(profile, corpus, query, progress)
    return replace(found, trouble=fetched.trouble, added=fetched.added)


def _recommended(profile: Profile, corpus: Corpus, query: Query, progress: Progress) -> Listing:
    start, top = query.start, query.top or len(corpus.spin)
    request = Request(allowed=graph.passing(profile, corpus.spin, query.filters), count=top)
    sublists = picks.scored(profile, corpus, query, request, progress)
    if isinstance(start, References):
        # What the user has but forgot to cite is a list of its own.
        scores, owned = sublists[0].scores, corpus.spin.known_positions(library_by_id(profile))
        best = scores.best(len(scores.papers))
        is_owned = np.isin(scores.papers[best], owned)
        chosen = picks_of(sublists[0], np.concatenate([best[is_owned][:top], best[~is_owned][:top]]))
    else:
        in_turn = interleaved(sublists, is_one_topic=start is not None)
        chosen = list(islice(versions_lower(profile, corpus, in_turn), top))
    found = cards(
        profile,
        corpus,
        chosen,
        brief=query.brief,
        chief_only=query.chief_only,
        retracted=isinstance(start, Topic) and start.is_review,
    )
    return Listing(
        query,
        found,
        Status.FOUND if found else _why_none(corpus, sublists, request),
        learned=sublists[-1].learned,
        stand_in=any(sublist.scores.stand_in for sublist in sublists),
    )


def _new(profile: Profile, corpus: Corpus, query: Query, new: New, progress: Progress) -> Listing:
    sifted, status = sift(profile, corpus, query, new.channel, progress), Status.FOUND
    if (
        not sifted.visit.shown
        and (status := _why_none(corpus, sifted.sublists, Request())) is Status.NOT_LINKED
    ):
        status = Status.NOTHING_GOOD if sifted.visit.arrived else Status.NOTHING_ARRIVED
    profile.cache.forget("new")
    found = cards(profile, corpus, sifted.picks, brief=query.brief)
    return Listing(query, found, status, more=sifted.more, changes=sifted.changes, visit=sifted.visit)


def _chosen(
    profile: Profile,
    corpus: Corpus,
    query: Query,
    among: Citations | Named | Person | tuple[int, ...],
    fetched: Fetched,
) -> Listing:
    chosen = candidates(profile, corpus, among, fetched.paper_ids)
    if chosen is None:
        return Listing(query, status=Status.NOT_PREPARED)
    ranked = picks.best_first(profile, corpus, chosen.paper_ids, query.start)
    found = cards(profile, corpus, ranked[: query.top or _EXPLAINED], brief=query.brief, retracted=True)
    rest = [*corpus.spin.ids(positions_of(ranked)), *chosen.paper_ids]
    found = _filled(profile, found, rest, query.top)
    if isinstance(among, Citations):
        found = full_texts.with_contexts(profile, among, found)
    status, people = Status.FOUND if found else Status.NO_CANDIDATES, [chosen.person] if chosen.person else []
    return Listing(query, found, status, more=chosen.more, people=people, preference=chosen.preference)


def _search(profile: Profile, corpus: Corpus, query: Query, text: str, fetched: Fetched) -> Listing:
    if not (text and len(corpus.spin)):
        return Listing(query, status=Status.NO_CANDIDATES if text else Status.NO_START)
    ranked, unranked, here = answers(profile, corpus, query, text, fetched.paper_ids)
    found = _filled(
        profile, cards(profile, corpus, ranked, brief=query.brief, retracted=True), unranked, query.top
    )
    if query.in_full_texts:
        found = full_texts.with_passages(profile, text, found, query.top)
    known = {key for person in here for key in person.keys}
    people = here + [person for person in fetched.people if known.isdisjoint(person.keys)]
    return Listing(query, found, Status.FOUND if found else Status.NOT_LINKED, people=people)


def _unprepared(profile: Profile, query: Query) -> Listing:
    """Until the graph is built, the index still finds papers, and chosen ones are listed as they come."""
    paper_ids: Iterable[int] = query.among if isinstance(query.among, tuple) else ()
    if isinstance(query.start, str):
        matches = search.matches(profile, query.start)
        paper_ids = search.identified(profile, query.start) or sorted(
            matches, key=lambda each: -matches[each]
        )
    found = _filled(profile, [], paper_ids, query.top)
    return Listing(query, found, Status.FOUND if found else Status.NOT_PREPARED)


def _filled(
    profile: Profile, found: list[Recommendation], paper_ids: Iterable[int], top: int | None
) -> list[Recommendation]:
    """With further papers, of which nothing is said, until the list is full."""
    listed = {card.paper.id for card in found}
    rest = [each for each in dict.fromkeys(paper_ids) if each not in listed][: top and top - len(found)]
    return found + [
        Recommendation(each, 0.0, (), strength=Strength.WEAK) for each in papers_by_id(profile, rest)
    ]


def _why_none(corpus: Corpus, sublists: Sequence[Sublist], request: Request) -> Status:
    started = [each.reader for each in sublists if each.reader.has_start or each.reader.among is not None]
    if not started:
        return Status.NO_START
    if not Request().eligible(corpus.spin, started[0]).any():
        return Status.NO_CANDIDATES
    return Status.NOT_LINKED if request.eligible(corpus.spin, started[0]).any() else Status.FILTERED_OUT
