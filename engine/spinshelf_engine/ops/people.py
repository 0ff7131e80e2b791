"""Finding people and their papers, and saying which of them the user is."""

from msgspec.structs import replace

from spinshelf_engine.domain.errors import ServiceError
from spinshelf_engine.domain.lists import Query
from spinshelf_engine.domain.people import Person, Publications, parse_orcid
from spinshelf_engine.domain.progress import Progress, quiet
from spinshelf_engine.domain.user_data import Rating
from spinshelf_engine.fetch import on_request
from spinshelf_engine.fetch.lists import fetch_for
from spinshelf_engine.fetch.session import opened
from spinshelf_engine.ops import triage
from spinshelf_engine.ops.operation import operation
from spinshelf_engine.profile import graph, people
from spinshelf_engine.profile.library import library_by_id, papers_by_id
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.rank.model import Corpus
from spinshelf_engine.store import decisions
from spinshelf_engine.store import people as stored_people
from spinshelf_engine.store.database import writing

_WROTE, _CITED = "You wrote it.", "You cited it."
_MOST_NAMESAKES = 20
_MOST_REFERENCES = 300
"""So many of the works that the user cites most start their library."""


@operation()
def find_people(
    profile: Profile, text: str, *, online: bool = False, progress: Progress = quiet
) -> list[Person]:
    """The people with this name or ORCID. Those who are here stand in if the service fails, or knows nobody."""
    corpus = graph.corpus(profile)
    here = [person for person, _ in people.called(profile, corpus, text, _MOST_NAMESAKES)] if corpus else []
    if not online:
        return here
    try:
        with opened(profile, progress) as session:
            found = on_request.people(session, text)
    except ServiceError:
        if here:
            return here
        raise
    if not parse_orcid(text):
        readings = people.readings_of(text)
        found = [person for person in found if people.goes_by(person, readings)] or ([] if here else found)
    return [people.completed(profile, corpus, each)[0] if corpus else each for each in found] or here


def me(profile: Profile) -> Person | None:
    person = stored_people.me(profile.db)
    return person and replace(person, paper_count=len(stored_people.own_ids(profile.db)))


@operation(saves=True)
def set_me(
    profile: Profile,
    person: Person,
    *,
    online: bool = False,
    progress: Progress = quiet,
) -> Publications:
    """Marks a person's publications as the user's. An empty library is started from them and what they cite.

    So is one that holds nothing but such a start, which puts a wrong choice right.
    """
    is_empty = library_by_id(profile).keys() <= _started_with(profile)
    trouble = (
        fetch_for(profile, Query(among=person), progress, with_references=is_empty).trouble if online else ""
    )
    corpus = graph.current_corpus(profile, progress)
    person, _ = people.completed(profile, corpus, person)
    with writing(profile.db):
        person = stored_people.keep(profile.db, person)
        stored_people.set_me(profile.db, person.id)
        people.refresh(profile, corpus)
        own = stored_people.own_ids(profile.db)
        cited = _start_library(profile, corpus, own) if is_empty and own else None
    return replace(publications(profile), started_with=cited, trouble=trouble)


def publications(profile: Profile) -> Publications:
    if stored_people.me(profile.db):
        graph.corpus(profile)
    own = papers_by_id(profile, sorted(stored_people.own_ids(profile.db)))
    return Publications(me(profile), sorted(own, key=lambda paper: -(paper.record.year or 0)))


def clear_me(profile: Profile) -> None:
    """Papers that started the library stay in it."""
    with writing(profile.db):
        stored_people.set_me(profile.db, None)


def _started_with(profile: Profile) -> set[int]:
    judged = decisions.judgements(profile.db).values()
    return {
        each.paper_id for each in judged if each.rating is Rating.KEEP and each.reason in (_WROTE, _CITED)
    }


def _start_library(profile: Profile, corpus: Corpus, own: frozenset[int]) -> int:
    """Keeps them in one step, which Undo takes back, and as read, so that the reading list stays empty."""
    spin, earlier = corpus.spin, _started_with(profile)
    rated = decisions.judgements(profile.db).keys() - earlier
    times_cited = spin.citations.forward[spin.known_positions(own)].sum(axis=0) * spin.papers["offered"]
    by_count = spin.ids((-times_cited).argsort(kind="stable")[: (times_cited > 0).sum()])
    cited = [each for each in by_count if each not in own and each not in rated][:_MOST_REFERENCES]
    triage.rate(profile, sorted(earlier.difference(own, cited)), None)
    reasons = dict.fromkeys(sorted(own), _WROTE) | dict.fromkeys(cited, _CITED)
    triage.rate(profile, reasons, Rating.KEEP, reason=reasons)
    for paper_id in [*own, *cited]:
        decisions.mark_read(profile.db, paper_id, True)
    return len(cited)
