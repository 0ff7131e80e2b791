"""The counts that the window's sidebar and empty lists need."""

from msgspec import Struct

from spinshelf_engine.model.desk import Rating
from spinshelf_engine.ops.arrivals import count_new
from spinshelf_engine.ops.papers import library_by_id
from spinshelf_engine.ops.shelf import Shelf
from spinshelf_engine.store import desk, papers


class Overview(Struct, frozen=True):
    library: int
    pool: int
    """Papers outside the library."""
    to_read: int
    new: int


def overview(shelf: Shelf) -> Overview:
    owned = len(library_by_id(shelf))
    judgements = desk.judgements(shelf.db).values()
    to_read = sum(each.rating is not Rating.DISMISS and not each.read_at for each in judgements)
    return Overview(owned, papers.count(shelf.db) - owned, to_read, count_new(shelf))
