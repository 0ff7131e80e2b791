"""Topics: parts of the library that get a list of their own."""

from collections.abc import Iterable

from spinshelf_engine.model.desk import Topic, TopicKind
from spinshelf_engine.model.errors import InputError
from spinshelf_engine.model.records import Paper
from spinshelf_engine.model.text import tidy
from spinshelf_engine.ops.papers import library_by_id, linked_papers, paper_id_of, papers_by_id
from spinshelf_engine.ops.shelf import Shelf
from spinshelf_engine.store import desk, papers
from spinshelf_engine.store.database import writing


def topics(shelf: Shelf) -> list[Topic]:
    return desk.topics(shelf.db)


def create_topic(
    shelf: Shelf, name: str, *, collection: str = "", tag: str = "", paper_ids: Iterable[int | str] = ()
) -> Topic:
    """A topic that follows a collection or a tag as it changes, or that holds the chosen papers."""
    kind = TopicKind.COLLECTION if collection else TopicKind.TAG if tag else TopicKind.PAPERS
    with writing(shelf.db):
        chosen = [paper_id_of(shelf, paper_id) for paper_id in paper_ids]
        topic = desk.add_topic(shelf.db, _free_name(shelf, name), kind, tidy(collection or tag), chosen)
        if not topic_paper_ids(shelf, topic):
            raise InputError(
                "That topic would be empty. Choose a collection, a tag or papers of your library."
            )
    return topic


def rename_topic(shelf: Shelf, topic_id: int, name: str) -> None:
    with writing(shelf.db):
        desk.rename_topic(shelf.db, topic_id, _free_name(shelf, name, topic_id))


def delete_topic(shelf: Shelf, topic_id: int) -> None:
    desk.delete_topic(shelf.db, topic_id)


def find_topic(shelf: Shelf, name: str) -> Topic:
    """The topic of that name. Any collection or tag of the library also serves, as a topic with id 0."""
    name = tidy(name)
    for topic in topics(shelf):
        if topic.name.casefold() == name.casefold():
            return topic
    for kind in (TopicKind.COLLECTION, TopicKind.TAG):
        unsaved = Topic(0, name, kind, name)
        if topic_paper_ids(shelf, unsaved):
            return unsaved
    raise InputError(
        f"No topic, collection or tag is named {name!r}. See the topics with: spinshelf topic list"
    )


def topic_papers(shelf: Shelf, topic: Topic) -> list[Paper]:
    return papers_by_id(shelf, sorted(topic_paper_ids(shelf, topic)))


def topic_paper_ids(shelf: Shelf, topic: Topic) -> set[int]:
    if topic.kind is TopicKind.PAPERS:
        return desk.chosen_papers(shelf.db, topic.id)
    owned, linked = library_by_id(shelf), linked_papers(shelf)
    known = shelf.remember(
        f"in {topic.kind} {topic.value}", papers.state(shelf.db), lambda: _members(topic, linked.values())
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


def _free_name(shelf: Shelf, name: str, own_id: int | None = None) -> str:
    name = tidy(name)
    if not name:
        raise InputError("A topic needs a name.")
    if any(topic.name.casefold() == name.casefold() and topic.id != own_id for topic in topics(shelf)):
        raise InputError(f"There is already a topic named {name!r}. Choose another name.")
    return name
