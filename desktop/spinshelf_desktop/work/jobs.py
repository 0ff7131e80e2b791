"""Ops given the shape of a job: a profile first, and `progress` by name."""

from spinshelf_engine import ops
from spinshelf_engine.domain.online import Checkup
from spinshelf_engine.domain.people import Person
from spinshelf_engine.domain.progress import Progress


def doctor(profile: ops.Profile, *, progress: Progress) -> list[Checkup]:
    return ops.online.doctor(progress=progress)


def add_to_zotero(profile: ops.Profile, paper_ids: list[int], *, progress: Progress) -> None:
    progress("Waiting for Zotero", 0, 0)
    ops.sharing.add_to_zotero(profile, paper_ids)


def find_people(profile: ops.Profile, text: str, *, agreed: bool, progress: Progress) -> list[Person]:
    progress("Waiting for the service", 0, 0)
    return ops.people.find_people(profile, text, online=True, agreed=agreed)
