"""Which papers each topic holds."""

from collections.abc import Iterable

from spinshelf_engine.domain.records import Paper
from spinshelf_engine.domain.topics import Topic, TopicKind
from spinshelf_engine.profile.library import library_by_id, linked_papers
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.store import papers
from spinshelf_engine.store import topics as stored_topics


def topics(profile: Profile) -> list[Topic]:
    return stored_topics.topics(profile.db)


def topic_paper_ids(profile: Profile, topic: Topic) -> set[int]:
    if topic.kind is TopicKind.PAPERS:
        return stored_topics.chosen_papers(profile.db, topic.id)
    owned, linked = library_by_id(profile), linked_papers(profile)
    known = profile.remember(
        f"in {topic.kind} {topic.value}", papers.state(profile.db), lambda: _members(topic, linked.values())
    )
    return known | _members(topic, (owned[paper_id] for paper_id in owned.keys() - linked.keys()))


def _members(topic: Topic, among: Iterable[Paper]) -> set[int]:
    wanted = topic.value.casefold()
    field = "tags" if topic.kind is TopicKind.TAG else "collections"
    return {paper.id for paper in among if wanted in map(str.casefold, getattr(paper.record, field))}


def scope_of(topic: Topic | None) -> str:
    """The name under which a topic's weights are stored."""
    if topic is None:
        return "library"
    return f"topic {topic.id}" if topic.id else f"{topic.kind} {topic.value.casefold()}"
