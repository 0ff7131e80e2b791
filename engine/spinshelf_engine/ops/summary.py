"""The counts that the window's sidebar and empty lists need."""

from msgspec import Struct

from spinshelf_engine.domain.user_data import WANTED
from spinshelf_engine.profile.library import library_by_id
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.store import decisions, papers


class Overview(Struct, frozen=True):
    library: int = 0
    pool: int = 0
    """Papers outside the library."""
    to_read: int = 0


def overview(profile: Profile) -> Overview:
    owned = len(library_by_id(profile))
    judgements = decisions.judgements(profile.db).values()
    to_read = sum(each.rating in WANTED and not each.read_at for each in judgements)
    return Overview(owned, papers.count(profile.db) - owned, to_read)
