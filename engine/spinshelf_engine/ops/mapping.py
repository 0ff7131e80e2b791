"""The map: library papers and recommendations, placed by likeness in named regions."""

import numpy as np
from msgspec import Struct

from spinshelf_engine.domain.lists import Query
from spinshelf_engine.domain.ranking import Recommendation
from spinshelf_engine.domain.records import Paper
from spinshelf_engine.domain.topics import Topic
from spinshelf_engine.graph.arrays import Array, largest
from spinshelf_engine.graph.spin import Spin, degrees_at
from spinshelf_engine.ops.listing import find
from spinshelf_engine.ops.papers import paper
from spinshelf_engine.profile import graph, readers
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.profile.topics import topic_paper_ids, topics
from spinshelf_engine.rank.likeness import by_words
from spinshelf_engine.rank.subjects.clusters import clusters, neighbours
from spinshelf_engine.rank.subjects.layout import places
from spinshelf_engine.store import papers

_RECOMMENDED, _MOST_OWN, _NEAREST_OWN = 60, 280, 25


class Dot(Struct, frozen=True):
    paper: Paper
    x: float
    y: float
    """Both from 0 to 1."""
    region: str
    """ "" for a paper that fits in none."""
    topic: str
    citations: int
    recommended: bool


class PaperMap(Struct, frozen=True):
    dots: dict[int, Dot] = {}
    """By paper, the recommendations first and in their order."""
    regions: list[str] = []
    """The largest first."""
    recommendations: list[Recommendation] = []
    links: list[tuple[int, int]] = []
    """Ids of (citing, cited)."""
    left_out: int = 0
    """How many more library papers there are."""


def paper_map(profile: Profile, *, topic: Topic | None = None, around: int | None = None) -> PaperMap:
    """Of the library, of one topic, or of the neighbourhood of one paper."""
    corpus = graph.corpus(profile)
    if corpus is None:
        return PaperMap()
    spin, reader = corpus.spin, readers.reader_of(profile, corpus, topic)
    if around is None:
        found = find(profile, Query(topic, top=_RECOMMENDED, brief=True)).cards
        # Every so many, so that each subject keeps its share.
        count = len(reader.papers)
        own = reader.papers[np.linspace(0, count - 1, min(_MOST_OWN, count), dtype=int)]
    else:
        found = find(profile, Query(paper(profile, around).paper, top=_RECOMMENDED, brief=True)).cards
        own = _near(spin, spin.known_positions([around]), reader.papers)
    offered = {item.paper.id: item for item in found}
    shown = np.union1d(own, spin.known_positions(offered))
    if not len(shown):
        return PaperMap()

    alike = neighbours(corpus, reader, shown)
    groups = clusters(corpus, reader, shown, alike)
    regions = np.full(len(shown), -1)
    for number, group in enumerate(groups):
        regions[np.searchsorted(shown, group.papers)] = number
    names = [*(group.name for group in groups), ""]
    topic_of = {id_: each.name for each in topics(profile) for id_ in topic_paper_ids(profile, each)}
    topic_of |= {paper_id: item.topic for paper_id, item in offered.items()}
    citations = np.maximum(degrees_at(spin.citations.backward, shown), spin.papers["cited_by_count"][shown])
    ids = spin.ids(shown)
    loaded = papers.load(profile.db, ids)
    dots = {
        id_: Dot(loaded[id_], x, y, names[region], topic_of.get(id_, ""), count, id_ in offered)
        for id_, (x, y), region, count in zip(
            ids, places(alike, regions).tolist(), regions.tolist(), citations.tolist(), strict=True
        )
        if id_ in loaded
    }
    citing, cited = spin.citations.forward[shown][:, shown].nonzero()
    links = [(ids[a], ids[b]) for a, b in zip(citing, cited, strict=True) if {ids[a], ids[b]} <= dots.keys()]
    left_out = len(reader.papers) - len(own) if around is None else 0
    return PaperMap(
        {id_: dots[id_] for id_ in offered if id_ in dots} | dots, names[:-1], found, links, left_out
    )


def _near(spin: Spin, centre: Array, own: Array) -> Array:
    """The paper itself, and the library papers that it cites, that cite it, or that share most of its words."""
    if not (len(centre) and len(own)):
        return centre
    cited: Array = spin.citations.either_way[own][:, centre].sum(axis=1)
    closeness = by_words(spin, own, centre).sum(axis=1) + cited
    nearest = largest(closeness, _NEAREST_OWN)
    return np.union1d(centre, own[nearest[closeness[nearest] > 0]])
