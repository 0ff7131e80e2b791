"""The user, or a part of their library, as the models see a reader."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from math import log1p, nan

import numpy as np

from spinshelf_engine.domain.records import Paper, Record
from spinshelf_engine.domain.topics import Topic, TopicKind
from spinshelf_engine.domain.user_data import WANTED, Judgement, Rating
from spinshelf_engine.graph.spin import Spin
from spinshelf_engine.profile.library import colleagues, library_by_id, linked_papers
from spinshelf_engine.profile.preferences import resolved_preferences
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.profile.topics import topic_candidates, topic_decisions, topic_paper_ids
from spinshelf_engine.rank.model import Corpus
from spinshelf_engine.rank.reader import Colleagues, LibraryTags, Reader, plain_reader
from spinshelf_engine.store import decisions, papers, people
from spinshelf_engine.store import preferences as stored_preferences
from spinshelf_engine.store import topics as stored_topics


def reader_of(profile: Profile, corpus: Corpus, topic: Topic | None = None) -> Reader:
    owned, judged = library_by_id(profile), decisions.judgements(profile.db)
    own = people.own_ids(profile.db)
    version = corpus.version, papers.state(profile.db), frozenset(own)
    # A rating must re-rank at once, so the linked papers, which it cannot change, are read only once.
    linked = profile.cache.get(
        "linked reader", version, lambda: starting_from(profile, corpus, linked_papers(profile))
    )

    def with_kept() -> Reader:
        kept = {paper_id: owned[paper_id] for paper_id in owned.keys() - linked_papers(profile).keys()}
        kept |= papers.load(profile.db, own - owned.keys())
        return _with(corpus.spin, linked, kept, judged)

    dated = (each for each in judged.values() if each.paper_id in owned or each.paper_id in own)
    starting = profile.cache.get("starting reader", (version, *dated), with_kept)
    asked = *stored_preferences.preferences(profile.db), *people.people(profile.db).values()
    user = profile.cache.get(
        "reader", (version, *judged.values(), *asked), lambda: as_user(profile, corpus, starting)
    )
    if topic is None:
        return user
    members = topic_paper_ids(profile, topic)
    user = _with(corpus.spin, user, papers.load(profile.db, members - owned.keys()), judged)
    reader = user.starting_from(np.isin(user.papers, corpus.spin.positions(members)))
    words = tuple(stored_topics.words(profile.db, topic.id))
    about = ". ".join([topic.value, *(word.text for word in words if word.wanted)])
    reader = replace(reader, about=about if topic.kind is TopicKind.ABOUT else "", words=words)
    candidates = topic_candidates(profile, topic)
    if candidates is None:
        return reader
    decided = topic_decisions(profile, topic)
    kept, dismissed = (
        corpus.spin.known_positions(paper_id for paper_id in decided if decided[paper_id] is rating)
        for rating in (Rating.KEEP, Rating.DISMISS)
    )
    return replace(reader, liked=kept, dismissed=dismissed, among=corpus.spin.known_positions(candidates))


def starting_from(profile: Profile, corpus: Corpus, chosen: Mapping[int, Paper]) -> Reader:
    """A reader who has these papers and the user's colleagues, but none of the user's ratings."""
    return _with(corpus.spin, plain_reader(corpus.spin, {}, _colleagues(profile, corpus)), chosen, {})


def as_user(profile: Profile, corpus: Corpus, reader: Reader) -> Reader:
    """Adds what holds wherever the user's walks start: what they have, have rated, and have asked for."""
    spin, owned, judged = corpus.spin, library_by_id(profile), decisions.judgements(profile.db)
    dismissed = {paper_id for paper_id, each in judged.items() if each.rating is Rating.DISMISS}
    return replace(
        reader,
        known=np.union1d(spin.known_positions([*owned, *judged]), reader.papers),
        liked=spin.known_positions(paper_id for paper_id, each in judged.items() if each.rating in WANTED),
        dismissed=spin.known_positions(dismissed - owned.keys()),
        preferences=resolved_preferences(profile, corpus),
    )


def _with(
    spin: Spin, reader: Reader, further: Mapping[int, Paper], judged: Mapping[int, Judgement]
) -> Reader:
    """The reader, with further papers to start from."""
    positions = zip(spin.positions(further).tolist(), further.values(), strict=True)
    placed = {position: paper for position, paper in positions if position >= 0}
    if not placed:
        return reader
    starts = np.append(reader.papers, list(placed))
    order, new = np.argsort(starts), placed.values()
    return replace(
        reader,
        papers=starts[order],
        added=np.append(reader.added, [_year_added(paper, judged.get(paper.id)) for paper in new])[order],
        wrote=np.append(reader.wrote, [paper.record.mine for paper in new])[order],
        interest=np.append(reader.interest, [_interest(paper.record) for paper in new])[order],
        tags=LibraryTags.of(
            spin, {position: paper.record.tags for position, paper in placed.items()}, reader.tags
        ),
        known=np.union1d(reader.known, starts),
    )


def _colleagues(profile: Profile, corpus: Corpus) -> Colleagues:
    libraries = colleagues(profile)
    return Colleagues.of(
        corpus.spin, {name: corpus.spin.known_positions(ids) for name, ids in libraries.items()}
    )


def _year_added(paper: Paper, judgement: Judgement | None) -> float:
    day = paper.record.added or (
        judgement.rated_at[:10] if judgement and judgement.rating is not Rating.KNOWN else ""
    )
    return date.fromisoformat(day).toordinal() / 365.25 if day else nan


def _interest(record: Record) -> float:
    return 1 + 0.5 * bool(record.last_read) + min(log1p(record.annotations) / 2, 1)
