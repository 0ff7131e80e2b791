"""The papers that a link leads to: a paper's references and citers, and those of an author, tag or venue."""

from typing import NamedTuple

import numpy as np

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.lists import Citations, Named
from spinshelf_engine.domain.people import Authorship, Person
from spinshelf_engine.domain.preferences import Facet, Preference
from spinshelf_engine.graph.arrays import Array
from spinshelf_engine.graph.spin import Spin
from spinshelf_engine.profile import people
from spinshelf_engine.profile.library import library_by_id, paper_id_of
from spinshelf_engine.profile.preferences import about, spelling, subject_nodes
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.rank.model import Corpus
from spinshelf_engine.rank.preferences import links_of
from spinshelf_engine.store import papers

_MOST_LISTED = 2_000
"""Of a tag or venue with more papers, the library's and then the newest."""


class Candidates(NamedTuple):
    paper_ids: list[int]
    more: int = 0
    person: Person | None = None
    preference: Preference | None = None


def candidates(
    profile: Profile, corpus: Corpus, among: Citations | Named | Person | tuple[int, ...], fetched: list[int]
) -> Candidates | None:
    """None if the graph does not have the paper yet. A service has just named those that are `fetched`."""
    if isinstance(among, tuple):
        return Candidates(list(among))
    if isinstance(among, Person):
        return _of_person(profile, corpus, among)
    # What was fetched may have merged it with another paper.
    paper_id = paper_id_of(profile, among.paper.id if isinstance(among, Citations) else among.paper_id)
    if not len(corpus.spin.known_positions([paper_id])):
        return None
    if isinstance(among, Citations):
        return _citations(profile, corpus.spin, paper_id, among.citing, fetched)
    if among.facet is not Facet.AUTHOR:
        return _of_subject(profile, corpus, paper_id, among.facet, among.name)
    found = _of_person(profile, corpus, person_of(among))
    if not found.paper_ids:
        raise InputError(f"{among.name} is not known as an author of that paper.")
    return found


def person_of(author: Named) -> Person:
    return Person(author.name, authorships=(Authorship(author.paper_id, author.name),))


def _citations(profile: Profile, spin: Spin, paper_id: int, citing: bool, fetched: list[int]) -> Candidates:
    links = spin.citations.backward if citing else spin.citations.forward
    linked = [*_newest_first(spin, links[spin.known_positions([paper_id])].indices), *fetched]
    found = [each for each in dict.fromkeys(linked) if each != paper_id]
    # Two sources may name one reference differently, so their lists cannot be added up.
    known = max(
        each.record.cited_by_count or 0 if citing else len(set(each.record.references))
        for each in papers.statements_of(profile.db, [paper_id])[paper_id]
    )
    return Candidates(found, max(known - len(found), 0))


def _of_subject(profile: Profile, corpus: Corpus, paper_id: int, facet: Facet, name: str) -> Candidates:
    nodes, spin = subject_nodes(corpus, facet, name, paper_id), corpus.spin
    linked = _newest_first(spin, np.unique(links_of(spin, facet).backward[sorted(nodes)].indices))
    # The graph holds neither the user's own tags nor a preprint server as a venue.
    owned = [paper.id for paper in library_by_id(profile).values() if spelling(paper, facet, name)]
    found = list(dict.fromkeys([paper_id, *owned, *linked]))
    preference = next(reversed(about(profile, corpus, facet, nodes)), None)
    return Candidates(found[:_MOST_LISTED], len(found[_MOST_LISTED:]), preference=preference)


def _of_person(profile: Profile, corpus: Corpus, person: Person) -> Candidates:
    person, nodes = people.completed(profile, corpus, person)
    found = corpus.spin.ids(people.papers_of(corpus, nodes))
    preference = next(reversed(about(profile, corpus, Facet.AUTHOR, nodes)), None)
    return Candidates(found, max(person.paper_count - len(found), 0), person, preference)


def _newest_first(spin: Spin, positions: Array) -> list[int]:
    return spin.ids(positions[np.argsort(-spin.papers["year"][positions], kind="stable")])
