"""Following an author, tag or venue, and asking for less of one."""

from spinshelf_engine.domain.preferences import Facet, Leaning, Preference
from spinshelf_engine.profile.library import paper_id_of
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.store import preferences as stored_preferences
from spinshelf_engine.store.database import writing


def set_preference(profile: Profile, paper_id: int, facet: Facet, name: str, leaning: Leaning) -> Preference:
    """Asks for less of, or follows, an author, tag or venue of this paper, named as a reason's `via` names it."""
    with writing(profile.db):
        return stored_preferences.add_preference(
            profile.db, facet, name, leaning, paper_id_of(profile, paper_id)
        )


def preferences(profile: Profile) -> list[Preference]:
    return stored_preferences.preferences(profile.db)


def forget_preference(profile: Profile, preference_id: int) -> None:
    stored_preferences.delete_preference(profile.db, preference_id)
