"""The counts that the window's sidebar and empty lists need."""

from msgspec import Struct

from spinshelf_engine.domain.user_data import Rating
from spinshelf_engine.ops.arrivals import count_new
from spinshelf_engine.profile.library import library_by_id
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.store import papers, user_data


class Overview(Struct, frozen=True):
    library: int = 0
    pool: int = 0
    """Papers outside the library."""
    to_read: int = 0
    new: int = 0


def overview(profile: Profile, *, with_new: bool = False) -> Overview:
    """Counting what is new takes a ranking once papers have arrived."""
    owned = len(library_by_id(profile))
    judgements = user_data.judgements(profile.db).values()
    to_read = sum(each.rating is not Rating.DISMISS and not each.read_at for each in judgements)
    return Overview(owned, papers.count(profile.db) - owned, to_read, count_new(profile) if with_new else 0)
