"""Ops given the shape of a job: a shelf first, and `progress` by name."""

from spinshelf_engine import ops
from spinshelf_engine.model.online import Checkup
from spinshelf_engine.model.progress import Progress


def doctor(shelf: ops.Shelf, *, progress: Progress) -> list[Checkup]:
    return ops.doctor(progress=progress)


def add_to_zotero(shelf: ops.Shelf, paper_ids: list[int], *, progress: Progress) -> None:
    progress("Waiting for Zotero", 0, 0)
    ops.add_to_zotero(shelf, paper_ids)
