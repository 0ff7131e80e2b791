"""Several ops asked at once, for what the whole window needs to know."""

from msgspec import Struct

from spinshelf_engine import ops
from spinshelf_engine.model.desk import Judgement, Preference, Topic
from spinshelf_engine.model.sources import Source


class Desk(Struct, frozen=True):
    """The small facts of the profile, as of its last change."""

    overview: ops.Overview = ops.Overview(0, 0, 0, 0)
    settings: ops.Settings = ops.Settings()
    topics: list[Topic] = []
    judgements: dict[int, Judgement] = {}
    preferences: list[Preference] = []
    sources: list[Source] = []
    outside_version: int | None = None


class Glance(Struct, frozen=True):
    outside_version: int
    sources_changed: bool
    backup_due: bool


def desk(shelf: ops.Shelf) -> Desk:
    # Read first, so that a write which lands during the other questions is noticed afterwards.
    version = shelf.outside_version()
    return Desk(
        ops.overview(shelf),
        ops.get_settings(shelf),
        ops.topics(shelf),
        ops.judgements(shelf),
        ops.preferences(shelf),
        sources(shelf),
        version,
    )


def sources(shelf: ops.Shelf) -> list[Source]:
    """Only other processes change them, and counting a large pool’s records is too slow for every rating."""
    return shelf.remember(
        "window sources", shelf.outside_version(), lambda: [each.source for each in ops.sources(shelf)]
    )


def worth_preparing(shelf: ops.Shelf) -> bool:
    return bool(ops.library(shelf)) and ops.needs_preparing(shelf)


def glance(shelf: ops.Shelf) -> Glance:
    return Glance(shelf.outside_version(), bool(ops.changed_sources(shelf)), ops.backup_is_due(shelf))
