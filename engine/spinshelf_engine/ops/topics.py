"""Topics: parts of the library that get a list of their own."""

from collections.abc import Iterable
from itertools import count
from pathlib import Path
from textwrap import shorten

from msgspec import Struct

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.progress import Progress, quiet
from spinshelf_engine.domain.records import Paper
from spinshelf_engine.domain.text import tidy
from spinshelf_engine.domain.topics import Topic, TopicKind
from spinshelf_engine.domain.user_data import Rating
from spinshelf_engine.ops.operation import operation
from spinshelf_engine.profile.library import paper_id_of, papers_by_id
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.profile.topics import topic_paper_ids
from spinshelf_engine.profile.topics import topics as topics
from spinshelf_engine.store import backups, decisions, reviews
from spinshelf_engine.store import topics as stored_topics
from spinshelf_engine.store.database import FILE_NAME, writing

_NAME_LENGTH = 80


@operation(saves=True)
def create_topic(
    profile: Profile,
    name: str,
    *,
    collection: str = "",
    tag: str = "",
    paper_ids: Iterable[int | str] = (),
    about: str = "",
    is_review: bool = False,
) -> Topic:
    """A topic that follows a collection or a tag as it changes, starts from a text, or holds the chosen papers.

    With no name, one is made from the text.
    """
    values = {TopicKind.COLLECTION: tidy(collection), TopicKind.TAG: tidy(tag), TopicKind.ABOUT: tidy(about)}
    kind = next((kind for kind, value in values.items() if value), TopicKind.PAPERS)
    value = _with_words(about) if kind is TopicKind.ABOUT else values.get(kind, "")
    with writing(profile.db):
        name = free_name(profile, name or _name_for(profile, value))
        topic = stored_topics.add_topic(profile.db, name, kind, value, is_review)
        add_papers(profile, topic.id, paper_ids)
        may_be_empty = kind is TopicKind.ABOUT or (kind is TopicKind.PAPERS and is_review)
        if not (may_be_empty or topic_paper_ids(profile, topic)):
            raise InputError("That topic would be empty. Choose a collection, a tag, papers or a text.")
    return topic


@operation(saves=True)
def add_papers(profile: Profile, topic_id: int, paper_ids: Iterable[int | str]) -> None:
    _place(profile, topic_id, paper_ids, Rating.KEEP)


@operation(saves=True)
def remove_papers(profile: Profile, topic_id: int, paper_ids: Iterable[int | str]) -> None:
    """They stay out even if the topic's collection or tag holds them. The library and ratings are untouched."""
    _place(profile, topic_id, paper_ids, Rating.DISMISS)


def _place(profile: Profile, topic_id: int, paper_ids: Iterable[int | str], rating: Rating) -> None:
    """For one of a review's own studies, this is the decision to include or exclude it."""
    db = profile.db
    with writing(db):
        chosen = {paper_id_of(profile, each) for each in paper_ids}
        studies = chosen & reviews.paper_ids(db, topic_id)
        stored_topics.place_papers(db, topic_id, chosen - studies, removed=rating is Rating.DISMISS)
        step = decisions.new_step(db) if studies else 0
        for paper_id in studies:
            decisions.decide(db, step, paper_id, rating, "", topic_id, topic_id)


@operation(saves=True)
def rename_topic(profile: Profile, topic_id: int, name: str) -> None:
    with writing(profile.db):
        stored_topics.rename_topic(profile.db, topic_id, free_name(profile, name, topic_id))


@operation(saves=True)
def change_text(profile: Profile, topic_id: int, text: str) -> None:
    """Of a topic that starts from one."""
    stored_topics.set_text(profile.db, topic_id, _with_words(text))


@operation()
def delete_topic(profile: Profile, topic_id: int, *, progress: Progress = quiet) -> Path | None:
    """A review takes its records and decisions along, so a backup is made first, and returned."""
    backup = None
    if reviews.files(profile.db, topic_id):
        progress("Backing up", 0, 0)
        backup = backups.write(profile.home / FILE_NAME, "before-deleting")
    stored_topics.delete_topic(profile.db, topic_id)
    return backup


def find_topic(profile: Profile, name: str) -> Topic:
    """The topic of that name. Any collection or tag of the library also serves, as a topic with id 0."""
    name = tidy(name)
    for topic in topics(profile):
        if topic.name.casefold() == name.casefold():
            return topic
    for kind in (TopicKind.COLLECTION, TopicKind.TAG):
        unsaved = Topic(0, name, kind, name)
        if topic_paper_ids(profile, unsaved):
            return unsaved
    raise InputError(f"No topic, collection or tag is named {name!r}.", about="topic")


def topic_papers(profile: Profile, topic: Topic) -> list[Paper]:
    return papers_by_id(profile, sorted(topic_paper_ids(profile, topic)))


def _with_words(text: str) -> str:
    if not any(map(str.isalpha, text)):
        raise InputError("That text has no words. Give a question, or a few sentences on the subject.")
    return tidy(text)


def _name_for(profile: Profile, text: str) -> str:
    short = shorten(text, _NAME_LENGTH, placeholder="…").rstrip("…") or text[:_NAME_LENGTH]
    short += "" if short == text else "…"
    taken = {topic.name.casefold() for topic in topics(profile)}
    names = (short if number == 1 else f"{short} ({number})" for number in count(1))
    return next(name for name in names if name.casefold() not in taken)


def free_name(profile: Profile, name: str, own_id: int | None = None) -> str:
    name = tidy(name)
    if not name:
        raise InputError("A topic needs a name.")
    if any(topic.name.casefold() == name.casefold() and topic.id != own_id for topic in topics(profile)):
        raise InputError(f"There is already a topic named {name!r}. Choose another name.")
    return name


class ProposedTopic(Struct, frozen=True):
    name: str
    papers: list[Paper]
    """The most typical first."""


def propose_topics(profile: Profile) -> list[ProposedTopic]:
    """Clusters of the library, for `create_topic`."""
    # Imported here, so that rating a paper or listing the topics does not wait for numpy.
    from spinshelf_engine.profile import graph, readers
    from spinshelf_engine.rank.subjects.clusters import clusters

    corpus = graph.corpus(profile)
    if corpus is None:
        return []
    reader = readers.reader_of(profile, corpus)
    found = clusters(corpus, reader, reader.papers)
    return [
        ProposedTopic(cluster.name, papers_by_id(profile, corpus.spin.ids(cluster.papers)))
        for cluster in found
    ]
