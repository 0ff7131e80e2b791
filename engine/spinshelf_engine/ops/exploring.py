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
from spinshelf_engine.fetch import on_request
from spinshelf_engine.fetch.session import Session, opened
from spinshelf_engine.graph.arrays import Array
from spinshelf_engine.graph.spin import Spin
from spinshelf_engine.graph.terms import tag_hash
from spinshelf_engine.identity.venues import same_venue
from spinshelf_engine.ops import recommending
from spinshelf_engine.profile import graph, people, search
from spinshelf_engine.profile.library import library_by_id, paper_id_of, papers_by_id
from spinshelf_engine.profile.preferences import about, subject_nodes
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.rank.model import Corpus
from spinshelf_engine.rank.preferences import links_of
from spinshelf_engine.store import papers

_MOST_LISTED = 2_000
"""Of a tag or venue with more papers, the library's and then the newest."""


def _linked(
    profile: Profile,
    paper_id: int | str,
    *,
    forward: bool,
    online: bool = False,
    progress: Progress = quiet,
) -> Found:
    """What a paper cites, or else what cites it."""
    paper_id = paper_id_of(profile, paper_id)
    ask = partial(on_request.references if forward else on_request.citers, paper_id=paper_id)
    fetched, trouble = asked_online(profile, ask, progress) if online else ([], "")
    # What came may have merged it with another paper.
    paper_id, corpus = paper_id_of(profile, paper_id), graph.corpus(profile, progress)
    if corpus is None or not len(position := corpus.spin.known_positions([paper_id])):
        return with_outcome(Found(note=recommending.NOT_PREPARED), trouble)
    links = corpus.spin.citations.forward if forward else corpus.spin.citations.backward
    linked = [*_newest_first(corpus.spin, links[position].indices), *fetched]
    found = _best_first(profile, (each for each in linked if each != paper_id))
    # Two sources may name one reference differently, so their lists cannot be added up.
    known = max(
        len(set(each.record.references)) if forward else each.record.cited_by_count or 0
        for each in papers.statements_of(profile.db, [paper_id])[paper_id]
    )
    more = max(known - len(found), 0)
    nothing = "Its references are not known here." if forward else "No paper here is known to cite it."
    return with_outcome(Found(found, more=more, note=_note(more, found, nothing)), trouble)


references, citers = partial(_linked, forward=True), partial(_linked, forward=False)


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
    linked = _newest_first(spin, np.unique(links_of(spin, facet).backward[sorted(nodes)].indices))
    # The graph holds neither the user's own tags nor a preprint server as a venue.
    owned = [paper.id for paper in library_by_id(profile).values() if _spelling(paper, facet, name)]
    paper_ids = list(dict.fromkeys([paper_id, *owned, *linked]))
    more = max(len(paper_ids) - _MOST_LISTED, 0)
    return Found(
        _best_first(profile, paper_ids[:_MOST_LISTED]),
        more=more,
        note=f"{counted(more, 'older paper')} left out." if more else "",
        preference=next(reversed(about(profile, corpus, facet, nodes)), None),
    )


def find_subject(profile: Profile, facet: Facet, name: str) -> tuple[int, str]:
    """A paper that has this tag or venue, and how it spells it."""
    candidates = sorted(search.with_words(profile, name, f"{facet}s" if facet is Facet.TAG else facet))
    for start in range(0, len(candidates), 200):
        for paper in papers_by_id(profile, candidates[start : start + 200]):
            if spelling := _spelling(paper, facet, name):
                return paper.id, spelling
    raise InputError(f"No paper here has the {facet} {quoted(name)}. Give the whole of it, as a paper does.")


def of_person(profile: Profile, corpus: Corpus, person: Person) -> Found:
    person, nodes = people.completed(profile, corpus, person)
    found = _best_first(profile, corpus.spin.ids(people.papers_of(corpus, nodes)))
    more = max(person.paper_count - len(found), 0)
    return Found(
        found,
        [person],
        more,
        _note(more, found, f"No paper by {person.name} is here yet."),
        preference=next(reversed(about(profile, corpus, Facet.AUTHOR, nodes)), None),
    )


def asked_online(
    profile: Profile, ask: Callable[[Session], list[int]], progress: Progress
) -> tuple[list[int], str]:
    """What a service gave, or why it gave nothing. What came before it failed is in the graph all the same."""
    try:
        with opened(profile, progress) as session:
            answer = ask(session), ""
    except ServiceError as error:
        answer = [], str(error)
    graph.current_corpus(profile, progress)
    return answer


def with_outcome(found: Found, trouble: str) -> Found:
    return replace(found, note=trouble, failed=True) if trouble else found


def _best_first(profile: Profile, paper_ids: Iterable[int]) -> list[Paper]:
    """Equals keep their order."""
    wanted = list(dict.fromkeys(paper_ids))
    taste = recommending.taste_scores(profile, wanted) if len(wanted) > 1 else {}
    return papers_by_id(profile, sorted(wanted, key=lambda paper_id: -taste.get(paper_id, -np.inf)))


def _newest_first(spin: Spin, positions: Array) -> list[int]:
    return spin.ids(positions[np.argsort(-spin.papers["year"][positions], kind="stable")])


def _note(more: int, found: list[Paper], if_none: str) -> str:
    if not more:
        return "" if found else if_none
    exist = f"{'is' if more == 1 else 'are'} known to exist"
    return f"{more:,} more {exist}." if found else f"{more:,} {exist}, but none is here yet."


def _spelling(paper: Paper, facet: Facet, name: str) -> str:
    record = paper.record
    if facet is Facet.VENUE:
        return record.venue if record.venue and same_venue(record.venue, name) else ""
    wanted = tag_hash(name) or fold(name)
    return next((tag for tag in record.tags if (tag_hash(tag) or fold(tag)) == wanted), "")
