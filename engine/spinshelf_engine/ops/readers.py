"""The user, or a part of their library, as the models see a reader."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from math import log1p, nan

import numpy as np

from spinshelf_engine.model.desk import Judgement, Rating, Topic
from spinshelf_engine.model.records import Paper, Record
from spinshelf_engine.ops.papers import colleagues, library_by_id
from spinshelf_engine.ops.shelf import Shelf
from spinshelf_engine.ops.topic import scope_of, topic_paper_ids
from spinshelf_engine.rank.model import Corpus
from spinshelf_engine.rank.naming import facet_names
from spinshelf_engine.rank.reader import Colleagues, Reader, Wish, plain_reader
from spinshelf_engine.store import desk, papers


def reader_of(shelf: Shelf, corpus: Corpus, topic: Topic | None = None) -> Reader:
    owned, judged = library_by_id(shelf), desk.judgements(shelf.db)
    members = topic_paper_ids(shelf, topic) if topic else owned.keys()
    ratings = tuple((paper_id, judged[paper_id]) for paper_id in judged if paper_id in members)

    def load() -> Reader:
        chosen = {paper_id: owned[paper_id] for paper_id in members if paper_id in owned}
        return starting_from(shelf, corpus, chosen | papers.load(shelf.db, members - owned.keys()), judged)

    version = corpus.version, papers.state(shelf.db), frozenset(members), ratings
    return as_user(shelf, corpus, shelf.remember(f"reader of {scope_of(topic)}", version, load))


def starting_from(
    shelf: Shelf, corpus: Corpus, chosen: Mapping[int, Paper], judged: Mapping[int, Judgement] | None = None
) -> Reader:
    """A reader who has these papers and the user's colleagues, but none of the user's ratings."""
    spin = corpus.spin
    positions = zip(spin.positions(chosen).tolist(), chosen.values(), strict=True)
    placed = {position: paper for position, paper in positions if position >= 0}
    reader = plain_reader(
        spin, {at: paper.record.tags for at, paper in placed.items()}, _colleagues(shelf, corpus)
    )
    ordered = [placed[position] for position in reader.papers.tolist()]
    return replace(
        reader,
        added=np.array([_year_added(paper, (judged or {}).get(paper.id)) for paper in ordered], float),
        wrote=np.array([paper.record.mine for paper in ordered], bool),
        interest=np.array([_interest(paper.record) for paper in ordered], np.float32),
    )


def as_user(shelf: Shelf, corpus: Corpus, reader: Reader) -> Reader:
    """Adds what holds wherever the user's walks start: what they have, have rated, and have asked for."""
    spin, owned, judged = corpus.spin, library_by_id(shelf), desk.judgements(shelf.db)
    dismissed = {paper_id for paper_id, each in judged.items() if each.rating is Rating.DISMISS}
    return replace(
        reader,
        known=np.union1d(spin.known_positions([*owned, *judged]), reader.papers),
        liked=spin.known_positions(judged.keys() - dismissed),
        dismissed=spin.known_positions(dismissed - owned.keys()),
        wishes=_wishes(shelf, corpus),
    )


def _colleagues(shelf: Shelf, corpus: Corpus) -> Colleagues:
    libraries = colleagues(shelf)
    return Colleagues.of(
        corpus.spin, {name: corpus.spin.known_positions(ids) for name, ids in libraries.items()}
    )


def _wishes(shelf: Shelf, corpus: Corpus) -> tuple[Wish, ...]:
    wishes = []
    for preference in desk.preferences(shelf.db):
        for position, record in corpus.records(
            corpus.spin.known_positions([preference.paper_id]).tolist()
        ).items():
            for node, name in facet_names(corpus.spin, preference.facet, position, record).items():
                if name == preference.name:
                    wishes.append(Wish(preference.facet, node, name, preference.leaning))
    return tuple(wishes)


def _year_added(paper: Paper, judgement: Judgement | None) -> float:
    day = paper.record.added or (judgement.rated_at[:10] if judgement else "")
    return date.fromisoformat(day).toordinal() / 365.25 if day else nan


def _interest(record: Record) -> float:
    return 1 + 0.5 * bool(record.last_read) + min(log1p(record.annotations) / 2, 1)
