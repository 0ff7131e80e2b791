"""Keep, Later and Dismiss, and the reading list."""

from collections.abc import Iterable, Mapping

from msgspec import Struct

from spinshelf_engine import ops
from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.records import Paper
from spinshelf_engine.domain.topics import Topic
from spinshelf_engine.domain.user_data import Judgement, Rating, RatingChange
from spinshelf_engine.profile.library import paper_id_of
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.profile.shown import Shown, last_shown
from spinshelf_engine.profile.topics import topic_paper_ids
from spinshelf_engine.store import papers, user_data
from spinshelf_engine.store import topics as stored_topics
from spinshelf_engine.store.database import reading, writing


class HistoryEntry(Struct, frozen=True):
    paper: Paper
    change: RatingChange


class ReadingItem(Struct, frozen=True):
    paper: Paper
    judgement: Judgement
    """It has the reason for which the paper was recommended."""
    note: str = ""
    tags: tuple[str, ...] = ()
    """The user's own."""
    topic: str = ""
    """The topic in whose list it was rated, or else one that holds it."""


def rate(
    profile: Profile,
    paper_ids: Iterable[int | str],
    rating: Rating | None,
    *,
    reason: str | Mapping[int, str] = "",
    topic: Topic | None = None,
) -> bool:
    """Records one judgement of the papers, as one step of the history. None clears it.

    `reason` is why they were recommended: one text, or one for each paper. `topic` is the list that showed
    them; where it screens a search, a dismissal counts there only.
    False if all of them had that rating already, so that there is no step to undo.
    """
    db = profile.db
    with writing(db):
        chosen = list(dict.fromkeys(paper_id_of(profile, paper_id) for paper_id in paper_ids))
        topic = _topic_with_id(profile, topic.id if topic else None)
        step = user_data.new_step(db)
        if topic and topic.results_id is not None:
            stored_topics.decide(db, step, topic.id, chosen, rating)
            if rating in (None, Rating.DISMISS):
                kept_here = {j.paper_id for j in judgements(profile).values() if j.topic_id == topic.id}
                chosen, rating = [paper_id for paper_id in chosen if paper_id in kept_here], None
        for paper_id in chosen:
            why = reason if isinstance(reason, str) else reason.get(paper_id, "")
            user_data.rate(db, step, paper_id, rating, why, topic.id if topic else None)
        return user_data.last_step(db) == step


def rate_as_shown(
    profile: Profile, paper_id: int | str, rating: Rating | None, topic: Topic | None = None
) -> bool:
    """Rates a paper with the reason and, unless one is named, the topic of the list that last printed it."""
    shown = last_shown(profile).get(paper_id_of(profile, paper_id), Shown())
    topic = topic or _topic_with_id(profile, shown.topic_id)
    return rate(profile, [paper_id], rating, reason=shown.reason, topic=topic)


def _topic_with_id(profile: Profile, topic_id: int | None) -> Topic | None:
    return next((topic for topic in stored_topics.topics(profile.db) if topic.id == topic_id), None)


def judgements(profile: Profile) -> dict[int, Judgement]:
    """The rating of each rated paper."""
    return user_data.judgements(profile.db)


def undo_rating(profile: Profile) -> list[int]:
    """Takes back the latest step, and returns the papers that it had rated."""
    return user_data.undo(profile.db)


def history(profile: Profile) -> list[HistoryEntry]:
    """The latest first."""
    with reading(profile.db):
        changes = user_data.history(profile.db)
        loaded = papers.load(profile.db, {change.paper_id for change in changes})
    return [HistoryEntry(loaded[change.paper_id], change) for change in changes]


def reading_list(profile: Profile, words: str = "") -> list[ReadingItem]:
    """The papers rated Keep or Later: those still to read first, and the latest first among them.

    `words` are sought in the papers, and in their notes and tags.
    """
    db = profile.db
    with reading(db):
        wanted = {j.paper_id: j for j in judgements(profile).values() if j.rating is not Rating.DISMISS}
        found = ops.search.search_library(profile, words, wanted)
        loaded, notes, tags = papers.load(db, found), user_data.notes(db), user_data.tags(db)
        topics = stored_topics.topics(db)
        names = {topic.id: topic.name for topic in topics}
        holding = {held: topic.name for topic in reversed(topics) for held in topic_paper_ids(profile, topic)}
    return [
        ReadingItem(
            loaded[j.paper_id],
            j,
            notes.get(j.paper_id, ""),
            tags.get(j.paper_id, ()),
            names.get(j.topic_id or 0) or holding.get(j.paper_id, ""),
        )
        for j in sorted(wanted.values(), key=lambda judgement: judgement.read_at is not None)
        if j.paper_id in loaded
    ]


def mark_read(profile: Profile, paper_id: int | str, read: bool = True) -> None:
    with writing(profile.db):
        paper_id = paper_id_of(profile, paper_id)
        judgement = user_data.judgements(profile.db).get(paper_id)
        if judgement is None or judgement.rating is Rating.DISMISS:
            raise InputError("That paper is not on the reading list. Rate it keep or later first.")
        user_data.mark_read(profile.db, paper_id, read)
