"""The user's preferences, as nodes of the graph."""

import numpy as np

from spinshelf_engine.domain.preferences import Facet, Preference
from spinshelf_engine.domain.records import Paper
from spinshelf_engine.domain.text import fold
from spinshelf_engine.graph.arrays import locate, row
from spinshelf_engine.graph.terms import tag_hash
from spinshelf_engine.identity.venues import same_venue
from spinshelf_engine.profile.people import Nodes, stored_nodes
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.rank.model import Corpus
from spinshelf_engine.rank.reader import ResolvedPreference
from spinshelf_engine.store.preferences import preferences


def resolved_preferences(profile: Profile, corpus: Corpus) -> tuple[ResolvedPreference, ...]:
    """Where two that were made apart have turned out to be about one node, the later stands."""
    resolved = {
        (each.facet, node): ResolvedPreference(each.facet, node, each.name, each.leaning)
        for each in preferences(profile.db)
        for node in sorted(_nodes(profile, corpus, each))
    }
    return tuple(resolved.values())


def about(profile: Profile, corpus: Corpus, facet: Facet, nodes: Nodes) -> list[Preference]:
    """The preferences that act on any of these nodes, the latest last."""
    chosen = (each for each in preferences(profile.db) if each.facet is facet)
    return [each for each in chosen if _nodes(profile, corpus, each) & nodes]


def subject_nodes(corpus: Corpus, facet: Facet, name: str, paper_id: int) -> Nodes:
    """A tag by its name, or the venue of a paper."""
    spin = corpus.spin
    if facet is Facet.TAG:
        return frozenset(locate(spin.tag_hashes, np.array([tag_hash(name)])).tolist()) - {-1}
    return frozenset(
        node
        for position in spin.known_positions([paper_id])
        for node in row(spin.venues.forward, position).tolist()
    )


def spelling(paper: Paper, facet: Facet, name: str) -> str:
    """How a paper spells this tag or venue, or "" if it does not have it."""
    record = paper.record
    if facet is Facet.VENUE:
        return record.venue if record.venue and same_venue(record.venue, name) else ""
    wanted = tag_hash(name) or fold(name)
    return next((tag for tag in record.tags if (tag_hash(tag) or fold(tag)) == wanted), "")


def _nodes(profile: Profile, corpus: Corpus, preference: Preference) -> Nodes:
    if preference.facet is Facet.AUTHOR:
        return stored_nodes(profile, corpus).get(preference.person_id, frozenset())
    return subject_nodes(corpus, preference.facet, preference.name, preference.paper_id)
