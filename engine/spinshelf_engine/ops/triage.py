"""Keep, Later and Dismiss; the reading list; and acting on a reason."""

from collections.abc import Iterable

from msgspec import Struct

from spinshelf_engine.model.desk import Facet, Judgement, Leaning, Preference, Rating, RatingChange
from spinshelf_engine.model.errors import InputError
from spinshelf_engine.model.records import Paper
from spinshelf_engine.ops.papers import paper_id_of
from spinshelf_engine.ops.shelf import Shelf
from spinshelf_engine.store import desk, papers
from spinshelf_engine.store.database import reading, writing


class HistoryEntry(Struct, frozen=True):
    paper: Paper
    change: RatingChange


class ReadingItem(Struct, frozen=True):
    paper: Paper
    judgement: Judgement


def rate(shelf: Shelf, paper_ids: Iterable[int | str], rating: Rating | None) -> bool:
    """Records one judgement of the papers, as one step of the history. None clears it.

    False if all of them had that rating already, so that there is no step to undo.
    """
    with writing(shelf.db):
        return desk.rate(shelf.db, [paper_id_of(shelf, paper_id) for paper_id in paper_ids], rating)


def judgements(shelf: Shelf) -> dict[int, Judgement]:
    """The rating of each rated paper."""
    return desk.judgements(shelf.db)


def undo_rating(shelf: Shelf) -> list[int]:
    """Takes back the latest step, and returns the papers that it had rated."""
    return desk.undo(shelf.db)


def history(shelf: Shelf) -> list[HistoryEntry]:
    """The latest first."""
    with reading(shelf.db):
        changes = desk.history(shelf.db)
        loaded = papers.load(shelf.db, {change.paper_id for change in changes})
    return [HistoryEntry(loaded[change.paper_id], change) for change in changes]


def reading_list(shelf: Shelf) -> list[ReadingItem]:
    """The papers rated Keep or Later: those still to read first, and the latest first among them."""
    with reading(shelf.db):
        wanted = [j for j in desk.judgements(shelf.db).values() if j.rating is not Rating.DISMISS]
        loaded = papers.load(shelf.db, [judgement.paper_id for judgement in wanted])
    wanted.sort(key=lambda judgement: judgement.read_at is not None)
    return [ReadingItem(loaded[judgement.paper_id], judgement) for judgement in wanted]


def mark_read(shelf: Shelf, paper_id: int | str, read: bool = True) -> None:
    with writing(shelf.db):
        paper_id = paper_id_of(shelf, paper_id)
        judgement = desk.judgements(shelf.db).get(paper_id)
        if judgement is None or judgement.rating is Rating.DISMISS:
            raise InputError("That paper is not on the reading list. Rate it keep or later first.")
        desk.mark_read(shelf.db, paper_id, read)


def lean(shelf: Shelf, paper_id: int, facet: Facet, name: str, leaning: Leaning) -> Preference:
    """Asks for less of, or follows, an author, tag or venue of this paper, named as a reason's `via` names it."""
    with writing(shelf.db):
        return desk.add_preference(shelf.db, facet, name, leaning, paper_id_of(shelf, paper_id))


def preferences(shelf: Shelf) -> list[Preference]:
    return desk.preferences(shelf.db)


def forget_preference(shelf: Shelf, preference_id: int) -> None:
    desk.delete_preference(shelf.db, preference_id)
