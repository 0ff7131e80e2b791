"""Which papers each topic holds."""

from collections.abc import Iterable

from spinshelf_engine.domain.records import Paper
from spinshelf_engine.domain.topics import Topic, TopicKind
from spinshelf_engine.domain.user_data import Rating
from spinshelf_engine.profile.library import library_by_id, linked_papers
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.store import decisions, papers, reviews
from spinshelf_engine.store import topics as stored_topics


def topics(profile: Profile) -> list[Topic]:
    return stored_topics.topics(profile.db)


def topic_paper_ids(profile: Profile, topic: Topic) -> set[int]:
    """Those that it follows, that were put in it or that were kept from its list, less those taken out."""
    db, decided = profile.db, topic_decisions(profile, topic)
    held = (
        _followed(profile, topic) | decisions.kept(db, topic.id) | stored_topics.placed_papers(db, topic.id)
    )
    held = (held - decided.keys()) | {paper_id for paper_id in decided if decided[paper_id] is Rating.KEEP}
    return held - stored_topics.placed_papers(db, topic.id, removed=True)


def topic_decisions(profile: Profile, topic: Topic) -> dict[int, Rating]:
    """The ratings that were given while screening this topic, and that count only there."""
    return {paper_id: each.rating for paper_id, each in decisions.in_review(profile.db, topic.id).items()}


def topic_candidates(profile: Profile, topic: Topic) -> set[int] | None:
    """The search results that are left to screen. None for a topic that chooses from all papers."""
    if not topic.is_review:
        return None
    return reviews.paper_ids(profile.db, topic.id) - topic_decisions(profile, topic).keys()


def _followed(profile: Profile, topic: Topic) -> set[int]:
    if topic.kind not in (TopicKind.COLLECTION, TopicKind.TAG):
        return set()
    owned, linked = library_by_id(profile), linked_papers(profile)
    known = profile.cache.get(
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
