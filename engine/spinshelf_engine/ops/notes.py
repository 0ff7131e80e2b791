"""The user's own notes and tags, on any paper. They never leave the machine."""

from collections.abc import Iterable

from spinshelf_engine.domain.text import distinct
from spinshelf_engine.identity.merging import distinct_tags
from spinshelf_engine.ops.operation import operation
from spinshelf_engine.profile.library import paper_id_of
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.store import user_data
from spinshelf_engine.store.database import writing
from spinshelf_engine.store.paper_writer import writing_papers


def notes(profile: Profile) -> dict[int, str]:
    """By paper."""
    return user_data.notes(profile.db)


def note(profile: Profile, paper_id: int | str) -> str:
    return notes(profile).get(paper_id_of(profile, paper_id), "")


@operation(saves=True)
def set_note(profile: Profile, paper_id: int | str, text: str) -> None:
    """Replaces the paper's note. An empty text removes it."""
    # A terminal in another encoding hands over bytes that are no text.
    text = text.strip().encode(errors="replace").decode()
    with writing(profile.db):
        user_data.set_note(profile.db, paper_id_of(profile, paper_id), text)


def own_tags(profile: Profile, paper_id: int | str) -> tuple[str, ...]:
    """Those that were given here. A paper's `record.tags` has them too, before its sources' tags."""
    return user_data.tags(profile.db).get(paper_id_of(profile, paper_id), ())


@operation(saves=True)
def set_tags(profile: Profile, paper_id: int | str, tags: Iterable[str]) -> None:
    chosen = distinct_tags(distinct(tags))
    with writing_papers(profile.db) as writer:
        paper_id = paper_id_of(profile, paper_id)
        if chosen != own_tags(profile, paper_id):
            user_data.set_tags(profile.db, paper_id, chosen)
            writer.touch([paper_id])
