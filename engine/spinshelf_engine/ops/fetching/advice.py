"""All that a fetch asks of the ranking. There is no ranking yet, so it has no preferences."""

from spinshelf_engine.model.progress import Progress
from spinshelf_engine.ops.papers import library_by_id
from spinshelf_engine.ops.shelf import Shelf
from spinshelf_engine.store import papers


def prepare(shelf: Shelf, progress: Progress) -> None:
    progress("Learning", 0, 0)


def path_weights(shelf: Shelf) -> dict[str, float]:
    return {}


def best_first(shelf: Shelf, top: int) -> list[int]:
    return sorted(set(papers.all_ids(shelf.db)) - library_by_id(shelf).keys())[:top]
