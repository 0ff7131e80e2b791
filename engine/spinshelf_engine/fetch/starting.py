"""What a fetch starts from: the library, the user's own publications, people, and topics that began as a text."""

from spinshelf_engine.domain.preferences import Facet, Leaning
from spinshelf_engine.domain.topics import TopicKind
from spinshelf_engine.fetch import advice
from spinshelf_engine.fetch.session import Session
from spinshelf_engine.profile.library import library_by_id, linked_papers
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.profile.topics import topic_paper_ids, topics
from spinshelf_engine.store import papers
from spinshelf_engine.store import preferences as stored_preferences

_MOST_TOPIC_WEIGHT = 4.0
_GUESSES = 15


def has_a_start(profile: Profile) -> bool:
    return bool(library_by_id(profile) or any(topic.kind is TopicKind.ABOUT for topic in topics(profile)))


def has_library(profile: Profile) -> bool:
    return bool(linked_papers(profile))


def guess(session: Session) -> list[int]:
    """The best papers for each text, as ranked here. They are explored around, and the text is not sent."""
    about = [topic for topic in topics(session.profile) if topic.kind is TopicKind.ABOUT]
    if not (about and papers.count(session.db)):
        return []
    advice.prepare(session.profile, session.progress, to_decide=False)
    return [paper_id for topic in about for paper_id in advice.best_for(session.profile, topic, _GUESSES)]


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
    return {paper.id for paper in library_by_id(session.profile).values() if paper.record.mine}


def watched_people(session: Session) -> list[tuple[str, ...]]:
    """The keys of the user, and of each person whom they follow."""
    followed = [
        p
        for p in stored_preferences.preferences(session.db)
        if (p.facet, p.leaning) == (Facet.AUTHOR, Leaning.FOLLOW)
    ]
    works = session.described(each.paper_id for each in followed)
    return [
        tuple(
            author.key
            for work in works.get(each.paper_id, ())
            for author in work.authors
            if author.name == each.name
        )
        for each in followed
    ]
