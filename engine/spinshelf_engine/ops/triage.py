"""Ratings, and the reading list."""

from collections.abc import Iterable, Mapping

from msgspec import Struct

from spinshelf_engine import ops
from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.ranking import Recommendation
from spinshelf_engine.domain.records import Paper
from spinshelf_engine.domain.text import tidy
from spinshelf_engine.domain.topics import Topic
from spinshelf_engine.domain.user_data import EVERYWHERE, WANTED, Judgement, Rating, RatingChange
from spinshelf_engine.ops.operation import operation
from spinshelf_engine.profile.library import paper_id_of
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.profile.topics import topic_paper_ids
from spinshelf_engine.store import decisions, papers, reviews, user_data
from spinshelf_engine.store import topics as stored_topics
from spinshelf_engine.store.database import reading, writing


class HistoryEntry(Struct, frozen=True):
    paper: Paper
    change: RatingChange
    review: str = ""
    """The name of the review in which alone it counts."""


class ReadingItem(Struct, frozen=True):
    paper: Paper
    judgement: Judgement
    """It has the reason for which the paper was recommended."""
    note: str = ""
    tags: tuple[str, ...] = ()
    """The user's own."""
    topic: str = ""
    """The topic in whose list it was rated, or else one that holds it."""


@operation(saves=True)
def rate(
    profile: Profile,
    paper_ids: Iterable[int | str],
    rating: Rating | None,
    *,
    reason: str | Mapping[int, str] = "",
    topic: Topic | None = None,
    excluded_for: str = "",
) -> int | None:
    """Records one judgement of the papers, as one step of the log. None clears it.

    `reason` is why they were recommended: one text, or one for each paper. `topic` is the list that showed
    them; where it screens a search, the decision is that review's alone, and a dismissal may say what it is
    `excluded_for`.
    Returns the step, for `undo_rating`; or None if all of them had that rating already.
    """
    db = profile.db
    with writing(db):
        chosen = dict.fromkeys(paper_id_of(profile, paper_id) for paper_id in paper_ids)
        topic = _topic_with_id(profile, topic.id if topic else None)
        topic_id, scope = topic.id if topic else None, topic.id if topic and topic.is_review else EVERYWHERE
        if scope and rating is Rating.KNOWN:
            raise InputError("A review needs a decision on every record, also on one that you already know.")
        if scope and rating is Rating.DISMISS:
            reason = tidy(excluded_for) and reviews.listed_reason(db, scope, tidy(excluded_for))
        elif excluded_for:
            raise InputError("Only an exclusion from a review takes a reason.")
        step, reasons = (
            decisions.new_step(db),
            dict.fromkeys(chosen, reason) if isinstance(reason, str) else reason,
        )
        made = [
            decisions.decide(db, step, each, rating, reasons.get(each, ""), topic_id, scope)
            for each in chosen
        ]
        return step if any(made) else None


def remember_list(profile: Profile, items: Iterable[Recommendation], topic: Topic | None = None) -> None:
    """So that a later `rate_as_shown` knows each paper's headline, and in which topic it was listed."""
    with writing(profile.db):
        headlines = {item.paper.id: item.headline for item in items}
        decisions.note_listed(profile.db, headlines, topic.id if topic and topic.id else None)


def rate_as_shown(
    profile: Profile,
    paper_id: int | str,
    rating: Rating | None,
    topic: Topic | None = None,
    excluded_for: str = "",
) -> Topic | None:
    """Rates a paper with the reason and, unless one is named, the topic of the list that last printed it.

    Returns that topic.
    """
    reason, topic_id = decisions.last_listed(profile.db, paper_id_of(profile, paper_id))
    topic = topic or _topic_with_id(profile, topic_id)
    rate(profile, [paper_id], rating, reason=reason, topic=topic, excluded_for=excluded_for)
    return topic


def _topic_with_id(profile: Profile, topic_id: int | None) -> Topic | None:
    return next((topic for topic in stored_topics.topics(profile.db) if topic.id == topic_id), None)


def judgements(profile: Profile) -> dict[int, Judgement]:
    """The rating of each rated paper."""
    return decisions.judgements(profile.db)


def screened(profile: Profile) -> dict[int, Judgement]:
    """Each paper's latest decision in any review."""
    return decisions.in_reviews(profile.db)


def undo_rating(profile: Profile, step: int | None = None) -> list[int]:
    """Takes back a step, by default the latest, and returns the papers that it had rated."""
    with writing(profile.db):
        return decisions.undo(profile.db, step)


def history(profile: Profile) -> list[HistoryEntry]:
    """The latest first."""
    with reading(profile.db):
        changes = decisions.history(profile.db)
        loaded = papers.load(profile.db, {change.paper_id for change in changes})
        names = {topic.id: topic.name for topic in stored_topics.topics(profile.db)}
    return [HistoryEntry(loaded[each.paper_id], each, names.get(each.scope, "")) for each in changes]


def reading_list(profile: Profile, words: str = "") -> list[ReadingItem]:
    """The papers rated Keep or Later: those still to read first, and the latest first among them.

    `words` are sought in the papers, and in their notes and tags.
    """
    db = profile.db
    with reading(db):
        wanted = {j.paper_id: j for j in judgements(profile).values() if j.rating in WANTED}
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


@operation(saves=True)
def mark_read(profile: Profile, paper_id: int | str, read: bool = True) -> None:
    with writing(profile.db):
        paper_id = paper_id_of(profile, paper_id)
        judgement = decisions.judgements(profile.db).get(paper_id)
        if judgement is None or judgement.rating not in WANTED:
            raise InputError("That paper is not on the reading list. Rate it keep or later first.")
        decisions.mark_read(profile.db, paper_id, read)
