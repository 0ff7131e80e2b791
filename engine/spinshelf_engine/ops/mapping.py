"""A topic's papers and recommendations, with the citations between them."""

import numpy as np
from msgspec import Struct

from spinshelf_engine.domain.ranking import Recommendation
from spinshelf_engine.domain.records import Paper
from spinshelf_engine.domain.topics import Topic
from spinshelf_engine.graph.arrays import largest
from spinshelf_engine.ops.recommending import recommend
from spinshelf_engine.profile import graph, readers
from spinshelf_engine.profile.library import papers_by_id
from spinshelf_engine.profile.profile import Profile


class CitationMap(Struct, frozen=True):
    papers: list[Paper]
    """The user's; of a large library, those with most citation links to the recommendations and each other."""
    recommendations: list[Recommendation]
    links: list[tuple[int, int]]
    """Ids of (citing, cited)."""
    left_out: int
    """How many more of the user's papers there are."""


def citation_map(
    profile: Profile, *, topic: Topic | None = None, top: int = 40, most: int = 250
) -> CitationMap:
    corpus = graph.corpus(profile)
    if corpus is None:
        return CitationMap([], [], [], 0)
    spin, found = corpus.spin, recommend(profile, top=top, topic=topic).recommendations
    owned = readers.reader_of(profile, corpus, topic).papers
    offered = spin.known_positions(item.paper.id for item in found)
    pull = np.zeros(len(spin), np.float32)
    pull[owned], pull[offered] = 1, 5
    links = spin.citations.forward[owned] @ pull + spin.citations.backward[owned] @ pull
    shown = np.sort(owned[largest(links, most)])
    nodes = np.union1d(shown, offered)
    citing, cited = spin.citations.forward[nodes][:, nodes].nonzero()
    pairs = list(zip(spin.ids(nodes[citing]), spin.ids(nodes[cited]), strict=True))
    return CitationMap(papers_by_id(profile, spin.ids(shown)), found, pairs, len(owned) - len(shown))
