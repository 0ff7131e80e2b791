"""Asking the services for what a list is about: a text, a topic, a paper's citations, or a person's papers."""

from contextlib import suppress
from typing import NamedTuple

from spinshelf_engine.domain.errors import InputError, ServiceError
from spinshelf_engine.domain.lists import Citations, Named, Query
from spinshelf_engine.domain.people import Person, parse_orcid
from spinshelf_engine.domain.preferences import Facet
from spinshelf_engine.domain.progress import Progress
from spinshelf_engine.domain.topics import Topic, TopicKind
from spinshelf_engine.fetch import on_request
from spinshelf_engine.fetch.session import Session, opened
from spinshelf_engine.profile import graph, people, search
from spinshelf_engine.profile.candidates import person_of
from spinshelf_engine.profile.library import paper_id_of
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.profile.topics import topic_paper_ids
from spinshelf_engine.store import online_records


class Fetched(NamedTuple):
    paper_ids: list[int]
    people: tuple[Person, ...] = ()
    trouble: str = ""
    added: int = 0


def fetch_for(
    profile: Profile, query: Query, progress: Progress, *, with_references: bool = False
) -> Fetched:
    """What a service gave, or why it gave nothing. What came before it failed is in the graph all the same."""
    among = query.among
    among = person_of(among) if isinstance(among, Named) and among.facet is Facet.AUTHOR else among
    found, last_id = Fetched([]), online_records.last_paper_id(profile.db)
    try:
        with opened(profile, progress) as session:
            if isinstance(among, Citations):
                ask = on_request.citers if among.citing else on_request.references
                found = Fetched(ask(session, paper_id_of(profile, among.paper.id)))
            elif isinstance(among, Person):
                keys = _keys_of(profile, session, among, progress)
                found = Fetched(on_request.works_by(session, keys, with_references=with_references))
            elif isinstance(query.start, str):
                found = _searched(profile, session, query.start)
            elif isinstance(query.start, Topic):
                if query.start.kind is TopicKind.ABOUT:
                    on_request.search(session, query.start.value)
                on_request.around(session, topic_paper_ids(profile, query.start))
    except ServiceError as error:
        found = Fetched([], trouble=str(error))
    graph.current_corpus(profile, progress)
    return found._replace(added=sum(id_ > last_id for id_ in online_records.paper_ids(profile.db)))


def _searched(profile: Profile, session: Session, text: str) -> Fetched:
    orcid, readings = parse_orcid(text), people.readings_of(text)
    found = [] if orcid else on_request.search(session, text)
    is_short = 1 < len(text.split()) <= 4 and not any(map(str.isdigit, text))
    if orcid or (is_short and not search.with_words(profile, text, "title")):
        offered = on_request.people(session, text)
        if called := tuple(each for each in offered if orcid or people.goes_by(each, readings)):
            return Fetched(on_request.works_by(session, called[0].keys), called)
    return Fetched(found)


def _keys_of(profile: Profile, session: Session, person: Person, progress: Progress) -> list[str]:
    """A name is never sent: it may be known only from a private paper."""

    def keys() -> list[str]:
        known, _ = people.completed(profile, graph.current_corpus(profile, progress), person)
        return list(session.index.person_keys(known.keys))

    for paper_id, _ in people.completed(profile, graph.current_corpus(profile, progress), person)[
        0
    ].authorships:
        if keys():
            break
        # A published paper of theirs, once it is found online, says who they are there.
        with suppress(InputError):
            on_request.references(session, paper_id_of(profile, paper_id))
    if not keys():
        raise ServiceError(f"No paper by {person.name} was found online. Search for their name or ORCID.")
    return keys()
