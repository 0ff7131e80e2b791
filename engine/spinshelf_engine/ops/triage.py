"""Keep, Later and Dismiss, and the reading list."""

from collections.abc import Iterable

from msgspec import Struct

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.records import Paper
from spinshelf_engine.domain.user_data import Judgement, Rating, RatingChange
from spinshelf_engine.profile.library import paper_id_of
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.store import papers, user_data
from spinshelf_engine.store.database import reading, writing


class HistoryEntry(Struct, frozen=True):
    paper: Paper
    change: RatingChange


class ReadingItem(Struct, frozen=True):
    paper: Paper
    judgement: Judgement


def rate(profile: Profile, paper_ids: Iterable[int | str], rating: Rating | None) -> bool:
    """Records one judgement of the papers, as one step of the history. None clears it.

    False if all of them had that rating already, so that there is no step to undo.
    """
    with writing(profile.db):
        return user_data.rate(profile.db, [paper_id_of(profile, paper_id) for paper_id in paper_ids], rating)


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


def reading_list(profile: Profile) -> list[ReadingItem]:
    """The papers rated Keep or Later: those still to read first, and the latest first among them."""
    with reading(profile.db):
        wanted = [j for j in user_data.judgements(profile.db).values() if j.rating is not Rating.DISMISS]
        loaded = papers.load(profile.db, [judgement.paper_id for judgement in wanted])
    wanted.sort(key=lambda judgement: judgement.read_at is not None)
    return [ReadingItem(loaded[judgement.paper_id], judgement) for judgement in wanted]


def mark_read(profile: Profile, paper_id: int | str, read: bool = True) -> None:
    with writing(profile.db):
        paper_id = paper_id_of(profile, paper_id)
        judgement = user_data.judgements(profile.db).get(paper_id)
        if judgement is None or judgement.rating is Rating.DISMISS:
            raise InputError("That paper is not on the reading list. Rate it keep or later first.")
        user_data.mark_read(profile.db, paper_id, read)
