"""Seeing which papers stay on the machine, and releasing one."""

from collections.abc import Iterable

from msgspec import Struct

from spinshelf_engine.domain.records import Paper
from spinshelf_engine.ops.operation import operation
from spinshelf_engine.profile.library import library_by_id, paper_id_of
from spinshelf_engine.profile.privacy import outgoing
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.store import papers, released
from spinshelf_engine.store.database import writing


class PrivatePaper(Struct, frozen=True):
    paper: Paper
    released: bool


def private_papers(profile: Profile) -> list[PrivatePaper]:
    """The library papers that are held back from every request and shared file, and those that were released."""
    library, let_go = library_by_id(profile), released.titles(profile.db)
    leaving = outgoing(profile, library)
    return [
        PrivatePaper(paper, paper.id in leaving)
        for paper in library.values()
        if paper.id not in leaving or paper.id in let_go
    ]


def may_leave(profile: Profile, paper_ids: Iterable[int]) -> list[int]:
    return sorted(outgoing(profile, paper_ids))


@operation(saves=True)
def release(profile: Profile, paper_id: int | str, is_released: bool = True) -> None:
    """Lets a paper be looked up and shared like a published one, or holds it back again."""
    with writing(profile.db):
        paper_id = paper_id_of(profile, paper_id)
        if is_released:
            released.add(profile.db, paper_id, papers.load(profile.db, [paper_id])[paper_id].record.title)
        else:
            released.remove(profile.db, paper_id)
