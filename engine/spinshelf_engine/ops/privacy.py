"""Seeing which papers stay on the machine, releasing them, and holding any paper back."""

from collections.abc import Iterable

from msgspec import Struct

from spinshelf_engine.domain.records import Caution, Paper
from spinshelf_engine.ops.operation import operation
from spinshelf_engine.profile import privacy
from spinshelf_engine.profile.library import library_by_id, paper_id_of
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.store import papers, released
from spinshelf_engine.store.database import reading, writing


class PrivatePaper(Struct, frozen=True):
    paper: Paper
    caution: Caution | None
    """Why its title stays home. None once the user has released it."""

    @property
    def released(self) -> bool:
        return self.caution is None

    @property
    def lacks_only_proof(self) -> bool:
        """Nothing says that it is private, so it may be released with many others."""
        return self.caution in (Caution.NO_PROOF, Caution.PDF, Caution.OLD_IMPORT)


def private_papers(profile: Profile) -> list[PrivatePaper]:
    """The library papers whose titles stay home, any other that the user holds back, and those that were released."""
    db = profile.db
    with reading(db):
        decided = released.held(db) | released.titles(db).keys()
        cautions = privacy.cautions(profile, library_by_id(profile).keys() | decided)
        found = papers.load(db, cautions.keys() | decided)
    return [PrivatePaper(found[paper_id], cautions.get(paper_id)) for paper_id in sorted(found)]


def unnamed_ids(profile: Profile) -> set[int]:
    """The papers that must not be named in anything that is passed on."""
    return privacy.unnamed_ids(profile)


@operation(saves=True)
def release(profile: Profile, paper_ids: Iterable[int | str], is_released: bool = True) -> None:
    """Lets papers be looked up by title and shared; or holds back all of them, even their identifiers."""
    with writing(profile.db):
        chosen = [paper_id_of(profile, each) for each in paper_ids]
        for paper in papers.load(profile.db, chosen).values():
            if is_released:
                released.add(profile.db, paper.id, paper.record.title)
            else:
                released.hold(profile.db, paper.id)
