"""Several ops asked at once, for what the whole window needs to know."""

from msgspec import Struct

from spinshelf_engine import ops
from spinshelf_engine.domain.full_texts import Citer
from spinshelf_engine.domain.lists import Query, Start
from spinshelf_engine.domain.preferences import Preference
from spinshelf_engine.domain.ranking import Reason, Recommendation
from spinshelf_engine.domain.records import Paper
from spinshelf_engine.domain.sources import Source
from spinshelf_engine.domain.topics import Topic
from spinshelf_engine.domain.user_data import Judgement


class Snapshot(Struct, frozen=True):
    """The small facts of the profile, as of its last change."""

    overview: ops.summary.Overview = ops.summary.Overview()
    settings: ops.settings.Settings = ops.settings.Settings()
    topics: list[Topic] = []
    judgements: dict[int, Judgement] = {}
    preferences: list[Preference] = []
    sources: list[Source] = []
    outside_version: int | None = None
    screened: dict[int, Judgement] = {}


class Glance(Struct, frozen=True):
    outside_version: int
    sources_changed: bool
    backup_due: bool
    refresh_due: bool
    pdfs_unread: bool
    encoding_due: bool


class Explanation(Struct, frozen=True):
    notes: list[str]
    reasons: tuple[Reason, ...]
    has_more: bool = False
    """A library paper takes a ranking of its own to explain, so that waits to be asked for."""
    citers: dict[int, Citer] = {}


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
        ops.triage.screened(profile),
    )


def sources(profile: ops.Profile) -> list[Source]:
    """Only other processes change them, and counting a large pool’s records is too slow for every rating."""
    return profile.cache.get(
        "window sources",
        profile.outside_version(),
        lambda: [each.source for each in ops.linking.sources(profile)],
    )


def worth_preparing(profile: ops.Profile) -> bool:
    return bool(sources(profile) or ops.papers.library(profile)) and ops.learning.needs_preparing(profile)


def glance(profile: ops.Profile) -> Glance:
    return Glance(
        profile.outside_version(),
        bool(ops.linking.changed_sources(profile)),
        ops.backups.backup_is_due(profile),
        ops.online.refresh_is_due(profile),
        ops.full_texts.is_due(profile),
        ops.encoder.is_due(profile),
    )


def explanation(
    profile: ops.Profile,
    paper: Paper,
    recommended: Recommendation | None,
    start: Start,
    says_rank: bool,
    in_full: bool = False,
) -> Explanation:
    """Why a paper is in its list, or else how it is linked to the library."""
    judgement, notes = ops.triage.judgements(profile).get(paper.id), []
    citers = ops.full_texts.said_of(profile, paper.id)
    if paper.record.mine:
        notes.append("You wrote it.")
    elif judgement and judgement.reason:
        notes.append(f"Why it came here: {judgement.reason}")
    if paper.in_library and not (in_full or (recommended and recommended.reasons)):
        return Explanation(notes, (), has_more=True, citers=citers)
    if says_rank and not (judgement or paper.in_library):
        place = ops.explaining.why_not(profile, paper.id)
        rank = f"Ranked {place.rank:,} of {place.out_of:,} for you. " if place.rank else ""
        notes.append(rank + place.note)
        recommended = recommended if isinstance(start, str) else place.recommendation
    elif not recommended:
        found = ops.listing.find(profile, Query(start, (paper.id,))).cards
        recommended = found[0] if found else None
        if recommended and recommended.reasons and paper.in_library:
            notes.append("How it is linked to the rest of your library:")
    reasons = ops.explaining.with_reasons(profile, recommended, start).reasons if recommended else ()
    return Explanation(
        notes or ([] if reasons else ["Nothing links it to the papers in your library."]),
        reasons,
        citers=citers,
    )
