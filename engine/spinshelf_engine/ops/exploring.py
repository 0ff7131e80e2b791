"""Following a paper's links: to what it cites, to what cites it, and to its authors, tags and venue."""

from collections.abc import Callable, Iterable
from functools import partial

import numpy as np
from msgspec.structs import replace

from spinshelf_engine.domain.errors import InputError, ServiceError
from spinshelf_engine.domain.found import Found
from spinshelf_engine.domain.people import Authorship, Person
from spinshelf_engine.domain.preferences import Facet
from spinshelf_engine.domain.progress import Progress, quiet
from spinshelf_engine.domain.records import Paper
from spinshelf_engine.domain.text import fold
from spinshelf_engine.domain.wording import counted, quoted
from spinshelf_engine.graph.terms import tag_hash
from spinshelf_engine.identity.venues import same_venue
from spinshelf_engine.ops import lookup, recommending
from spinshelf_engine.profile import graph, people
from spinshelf_engine.profile.library import library_by_id, paper_id_of, papers_by_id
from spinshelf_engine.profile.preferences import about, subject_nodes
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.rank.model import Corpus
from spinshelf_engine.rank.preferences import links_of
from spinshelf_engine.store import papers

_MOST_LISTED = 2_000
"""Of a tag or venue with more papers, the library's and then the newest."""


def references(
    profile: Profile,
    paper_id: int | str,
    *,
    online: bool = False,
    agreed: bool = False,
    progress: Progress = quiet,
) -> Found:
    ask = partial(lookup.references, profile, paper_id, agreed=agreed, progress=progress)
    fetched, trouble = asked_online(profile, ask, progress) if online else ([], "")
    paper_id = paper_id_of(profile, paper_id)
    # Two sources may name one reference differently, so their lists cannot be added up.
    known = max(
        len(set(each.record.references)) for each in papers.statements_of(profile.db, [paper_id])[paper_id]
    )
    found = _linked(profile, paper_id, fetched, known, progress, forward=True)
    return with_outcome(found, trouble)


def citers(
    profile: Profile,
    paper_id: int | str,
    *,
    online: bool = False,
    agreed: bool = False,
    progress: Progress = quiet,
) -> Found:
    ask = partial(lookup.citers, profile, paper_id, agreed=agreed, progress=progress)
    fetched, trouble = asked_online(profile, ask, progress) if online else ([], "")
    paper_id = paper_id_of(profile, paper_id)
    known = max(
        each.record.cited_by_count or 0 for each in papers.statements_of(profile.db, [paper_id])[paper_id]
    )
    return with_outcome(_linked(profile, paper_id, fetched, known, progress, forward=False), trouble)


def papers_of(profile: Profile, paper_id: int | str, facet: Facet, name: str) -> Found:
    """The papers of an author, tag or venue, as this paper names it."""
    paper_id, corpus = paper_id_of(profile, paper_id), graph.corpus(profile)
    if corpus is None or not len(corpus.spin.known_positions([paper_id])):
        return Found(note=recommending.NOT_PREPARED)
    if facet is Facet.AUTHOR:
        found = of_person(profile, corpus, Person(name, authorships=(Authorship(paper_id, name),)))
        if not found.papers:
            raise InputError(f"{name} is not known as an author of that paper.")
        return found
    nodes, spin = subject_nodes(corpus, facet, name, paper_id), corpus.spin
    positions = np.unique(links_of(spin, facet).backward[sorted(nodes)].indices)
    linked = spin.ids(positions[np.argsort(-spin.papers["year"][positions], kind="stable")])
    # The graph holds neither the user's own tags nor a preprint server as a venue.
    owned = [paper.id for paper in library_by_id(profile).values() if _spelling(paper, facet, name)]
    paper_ids = list(dict.fromkeys([paper_id, *owned, *linked]))
    more = max(len(paper_ids) - _MOST_LISTED, 0)
    return Found(
        best_first(profile, paper_ids[:_MOST_LISTED]),
        more=more,
        note=f"{counted(more, 'older paper')} left out." if more else "",
        preference=next(reversed(about(profile, corpus, facet, nodes)), None),
    )


def find_subject(profile: Profile, facet: Facet, name: str) -> tuple[int, str]:
    """A paper that has this tag or venue, and how it spells it."""
    candidates = sorted(papers.search(profile.db, name, column=f"{facet}s" if facet is Facet.TAG else facet))
    for start in range(0, len(candidates), 200):
        for paper in papers_by_id(profile, candidates[start : start + 200]):
            if spelling := _spelling(paper, facet, name):
                return paper.id, spelling
    raise InputError(f"No paper here has the {facet} {quoted(name)}. Give the whole of it, as a paper does.")


def of_person(profile: Profile, corpus: Corpus, person: Person) -> Found:
    person, nodes = people.completed(profile, corpus, person)
    found = best_first(profile, corpus.spin.ids(people.papers_of(corpus, nodes)))
    more = max(person.paper_count - len(found), 0)
    return Found(
        found,
        [person],
        more,
        _how_many_more(more, found) or ("" if found else f"No paper by {person.name} is here yet."),
        preference=next(reversed(about(profile, corpus, Facet.AUTHOR, nodes)), None),
    )


def best_first(profile: Profile, paper_ids: Iterable[int]) -> list[Paper]:
    """Equals keep their order."""
    wanted = list(dict.fromkeys(paper_ids))
    taste = recommending.taste_scores(profile, wanted) if len(wanted) > 1 else {}
    return papers_by_id(profile, sorted(wanted, key=lambda paper_id: -taste.get(paper_id, -np.inf)))


def asked_online(profile: Profile, ask: Callable[[], list[int]], progress: Progress) -> tuple[list[int], str]:
    """What a service gave, or why it gave nothing. What came before it failed is in the graph all the same."""
    try:
        answer = ask(), ""
    except ServiceError as error:
        answer = [], str(error)
    graph.current_corpus(profile, progress)
    return answer


def with_outcome(found: Found, trouble: str) -> Found:
    return replace(found, note=trouble, failed=True) if trouble else found


def _linked(
    profile: Profile, paper_id: int, fetched: list[int], known: int, progress: Progress, *, forward: bool
) -> Found:
    corpus = graph.corpus(profile, progress)
    if corpus is None or not len(position := corpus.spin.known_positions([paper_id])):
        return Found(note=recommending.NOT_PREPARED)
    links = corpus.spin.citations.forward if forward else corpus.spin.citations.backward
    linked = links[position].indices
    linked = linked[np.argsort(-corpus.spin.papers["year"][linked], kind="stable")]
    found = best_first(profile, (each for each in [*corpus.spin.ids(linked), *fetched] if each != paper_id))
    more = max(known - len(found), 0)
    nothing = "Its references are not known here." if forward else "No paper here is known to cite it."
    return Found(found, more=more, note=_how_many_more(more, found) or ("" if found else nothing))


def _how_many_more(more: int, found: list[Paper]) -> str:
    exist = f"{'is' if more == 1 else 'are'} known to exist"
    return (
        "" if not more else f"{more:,} more {exist}." if found else f"{more:,} {exist}, but none is here yet."
    )


def _spelling(paper: Paper, facet: Facet, name: str) -> str:
    record = paper.record
    if facet is Facet.VENUE:
        return record.venue if record.venue and same_venue(record.venue, name) else ""
    wanted = tag_hash(name) or fold(name)
    return next((tag for tag in record.tags if (tag_hash(tag) or fold(tag)) == wanted), "")
