"""Several ops asked at once, for what the whole window needs to know."""

from msgspec import Struct

from spinshelf_engine import ops
from spinshelf_engine.domain.preferences import Preference
from spinshelf_engine.domain.sources import Source
from spinshelf_engine.domain.topics import Topic
from spinshelf_engine.domain.user_data import Judgement


class Snapshot(Struct, frozen=True):
    """The small facts of the profile, as of its last change."""

    overview: ops.summary.Overview = ops.summary.Overview(0, 0, 0, 0)
    settings: ops.settings.Settings = ops.settings.Settings()
    topics: list[Topic] = []
    judgements: dict[int, Judgement] = {}
    preferences: list[Preference] = []
    sources: list[Source] = []
    outside_version: int | None = None


class Glance(Struct, frozen=True):
    outside_version: int
    sources_changed: bool
    backup_due: bool


def snapshot(profile: ops.Profile) -> Snapshot:
    # Read first, so that a write which lands during the other questions is noticed afterwards.
    version = profile.outside_version()
    return Snapshot(
        ops.summary.overview(profile),
        ops.settings.get_settings(profile),
        ops.topics.topics(profile),
        ops.triage.judgements(profile),
        ops.preferences.preferences(profile),
        sources(profile),
        version,
    )


def sources(profile: ops.Profile) -> list[Source]:
    """Only other processes change them, and counting a large pool’s records is too slow for every rating."""
    return profile.remember(
        "window sources",
        profile.outside_version(),
        lambda: [each.source for each in ops.linking.sources(profile)],
    )


def worth_preparing(profile: ops.Profile) -> bool:
    return bool(ops.papers.library(profile)) and ops.learning.needs_preparing(profile)


def glance(profile: ops.Profile) -> Glance:
    return Glance(
        profile.outside_version(),
        bool(ops.linking.changed_sources(profile)),
        ops.backups.backup_is_due(profile),
    )
