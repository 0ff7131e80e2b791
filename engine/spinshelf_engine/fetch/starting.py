"""What a fetch starts from: the library, the user's own publications, people, and topics that began as a text."""

from spinshelf_engine.domain.people import Person
from spinshelf_engine.domain.preferences import Leaning
from spinshelf_engine.domain.text import romanised
from spinshelf_engine.domain.topics import TopicKind
from spinshelf_engine.fetch import advice
from spinshelf_engine.fetch.session import Session
from spinshelf_engine.identity.likeness import surname
from spinshelf_engine.profile.library import library_by_id, linked_papers
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.profile.topics import topic_paper_ids, topics
from spinshelf_engine.rank.model import Request
from spinshelf_engine.store import papers, people, preferences

_MOST_TOPIC_WEIGHT = 4.0
_GUESSES = 15


def has_a_start(profile: Profile) -> bool:
    has_a_text = any(topic.kind is TopicKind.ABOUT for topic in topics(profile))
    return bool(library_by_id(profile) or has_a_text or watched_people(profile))


def has_library(profile: Profile) -> bool:
    return bool(linked_papers(profile))


def guess(session: Session) -> list[int]:
    """The best papers for each text, as ranked here. They are explored around, and the text is not sent."""
    about = [topic for topic in topics(session.profile) if topic.kind is TopicKind.ABOUT]
    if not (about and papers.count(session.db)):
        return []
    advice.prepare(session.profile, session.progress, to_decide=False)
    request = Request(count=_GUESSES)
    return [paper_id for topic in about for paper_id in advice.best_for(session.profile, topic, request)]


def starting_points(session: Session) -> dict[int, float]:
    """With their weights. The user's own count double, and a small topic nearly as much as a large one."""
    library = library_by_id(session.profile)
    weights = dict.fromkeys([*session.log.guessed, *library], 1.0) | dict.fromkeys(own_papers(session), 2.0)
    members = [topic_paper_ids(session.profile, topic) for topic in topics(session.profile)]
    for paper_ids in members:
        for paper_id in paper_ids:
            extra = min(len(library) / len(members) / len(paper_ids), _MOST_TOPIC_WEIGHT)
            weights[paper_id] = max(weights.get(paper_id, 0), 1 + extra)
    return weights


def own_papers(session: Session) -> set[int]:
    marked = {paper.id for paper in library_by_id(session.profile).values() if paper.record.mine}
    return marked | people.own_ids(session.db)


def watched_people(profile: Profile) -> list[Person]:
    """The user, and those whom they follow."""
    me = people.me(profile.db)
    return [*([me] if me else []), *preferences.people_with(profile.db, Leaning.FOLLOW)]


def keys_of(session: Session, person: Person) -> tuple[str, ...]:
    """What to ask the index by. It may have told only now, by describing one of their papers."""
    keys = set(person.keys)
    works = (
        {}
        if session.index.person_keys(keys)
        else session.described(each.paper_id for each in person.authorships)
    )
    for paper_id, name in person.authorships:
        authors = {author for work in works.get(paper_id, ()) for author in work.authors}
        same_name = {author.key for author in authors if romanised(author.name) == romanised(name)}
        fitting = same_name or {
            author.key for author in authors if surname(author) in romanised(name).split()
        }
        if len(fitting) == 1:
            keys |= fitting
    return session.index.person_keys(keys)


def introductions(session: Session) -> set[int]:
    """Papers through which the index could tell who a watched person is. A name is never sent."""
    strangers = (person for person in watched_people(session.profile) if not keys_of(session, person))
    return {each.paper_id for person in strangers for each in person.authorships}
