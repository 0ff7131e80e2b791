"""What is news to the user: recent papers that were never shown, and what has become of their library's."""

from datetime import date
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from spinshelf_engine.domain.news import LibraryChange
from spinshelf_engine.domain.preferences import Facet, Leaning
from spinshelf_engine.domain.ranking import Section
from spinshelf_engine.domain.records import Record, Role
from spinshelf_engine.domain.sources import Statement
from spinshelf_engine.graph.arrays import Array
from spinshelf_engine.identity.published import is_published_version
from spinshelf_engine.identity.same_paper import is_preprint
from spinshelf_engine.profile import readers
from spinshelf_engine.profile.cards import own_papers
from spinshelf_engine.profile.library import library_by_id
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.rank.model import Corpus
from spinshelf_engine.store import news, online_records, papers
from spinshelf_engine.store.news import Notice

_YEARS_STILL_NEWS = 1
"""Services list a paper of December in the next year."""


class Unseen(NamedTuple):
    """Masks of the graph's papers."""

    unsifted: Array
    """Recent, and neither shown nor passed over."""
    arrived: Array
    """Those of them to choose from. On a first visit, only the latest year's."""
    alerts: dict[Section, Array]
    waiting: Array
    is_first: bool


def unseen(profile: Profile, corpus: Corpus, channel: str) -> Unseen:
    spin, first = corpus.spin, news.first_visit(profile.db, channel)

    def mask(paper_ids: set[int]) -> Array:
        found = np.zeros(len(spin), bool)
        found[spin.known_positions(paper_ids)] = True
        return found

    years, this_year, latest = spin.papers["year"], date.today().year, spin.statistics.latest
    is_dated = (years > 0) & (years <= this_year + 1)
    recent = is_dated & (years >= max(latest, first.latest if first else 0) - _YEARS_STILL_NEWS)
    if first and (usual := first.latest + this_year - first.year) < latest:
        # The user's files lag behind the calendar, and one that does not lag makes the others no older.
        # A search is held to the latest year: it brings the classics too, whenever it gets to them.
        filed = papers.ids_in_role(profile.db, Role.POOL).difference(online_records.paper_ids(profile.db))
        recent |= mask(filed) & is_dated & (years >= usual - _YEARS_STILL_NEWS)
    shown, passed, waiting = (
        mask(news.said(profile.db, channel, what)) for what in (Notice.SHOWN, Notice.PASSED, Notice.WAITING)
    )
    unsifted = recent & ~shown & ~passed
    alerts = {heading: found & recent & ~shown for heading, found in _alerting(profile, corpus).items()}
    arrived = unsifted if first else unsifted & (years >= latest)
    return Unseen(unsifted, arrived, alerts, waiting, first is None)


def _alerting(profile: Profile, corpus: Corpus) -> dict[Section, Array]:
    spin, own = corpus.spin, own_papers(profile, corpus)
    followed = [
        each.node
        for each in readers.reader_of(profile, corpus).preferences
        if each.facet is Facet.AUTHOR and each.leaning is Leaning.FOLLOW
    ]
    citing, written = np.zeros((2, len(spin)), bool)
    citing[spin.citations.backward[own].indices] = True
    written[spin.authors.backward[np.array(followed, np.int64)].indices] = True
    citing[own] = written[own] = False
    return {Section.CITES_YOUR_WORK: citing, Section.FOLLOWED: written & ~citing}


def library_changes(profile: Profile, corpus: Corpus, channel: str) -> list[LibraryChange]:
    """Those that the channel has not flagged yet, the retractions first."""
    version = corpus.version, papers.state(profile.db)
    changes = profile.cache.get("library changes", version, lambda: _changes(profile, corpus))
    flagged = {
        is_retraction: news.said(profile.db, channel, Notice.RETRACTED if is_retraction else Notice.PUBLISHED)
        for is_retraction in {change.retracted for change in changes}
    }
    return [change for change in changes if change.paper.id not in flagged[change.retracted]]


def _changes(profile: Profile, corpus: Corpus) -> list[LibraryChange]:
    owned = library_by_id(profile)
    changes = [
        LibraryChange(paper, "It has been retracted.", retracted=True)
        for paper in owned.values()
        if paper.record.retracted
    ]
    preprints = [paper.id for paper in owned.values() if _has_preprint(paper.record)]
    versions = _other_versions(corpus, preprints, list(owned))
    for paper_id, said in papers.statements_of(profile.db, preprints).items():
        published = _published(said, versions.get(paper_id, []))
        if published and not owned[paper_id].record.retracted:
            place = ", ".join(str(part) for part in (published.venue, published.year) if part)
            text = f"This preprint has been published{f' in {place}' if published.venue else ''}."
            changes.append(LibraryChange(owned[paper_id], text, doi=published.doi))
    return changes


def _has_preprint(record: Record) -> bool:
    """Whether one of the records that were merged into this one may be a preprint."""
    dois = (Record(doi=name.removeprefix("doi:")) for name in record.ids if name.startswith("doi:"))
    is_on_arxiv = any(name.startswith("arxiv:") for name in record.ids)
    return is_on_arxiv or any(map(is_preprint, (record, replace(record, doi=""), *dois)))


def _other_versions(corpus: Corpus, paper_ids: list[int], owned: list[int]) -> dict[int, list[Record]]:
    """For each of these papers, the versions of it that are not in the library."""
    spin = corpus.spin
    works, ours = spin.papers["work"], np.intersect1d(spin.versioned, spin.known_positions(paper_ids))
    versions = spin.versioned[np.isin(works[spin.versioned], works[ours])]
    others = np.setdiff1d(versions, spin.known_positions(owned))
    records = corpus.records(others.tolist())
    return {
        paper_id: [record for other, record in records.items() if works[other] == works[paper]]
        for paper_id, paper in zip(spin.ids(ours), ours.tolist(), strict=True)
    }


def _published(said: list[Statement], versions: list[Record]) -> Record | None:
    """The published version of a paper that the user knows only as a preprint."""
    known = [each.record for each in said if each.role is Role.LIBRARY] or [said[0].record]
    if not all(map(is_preprint, known)):
        return None
    records = [*(each.record for each in said), *versions]
    return next((each for each in records if is_published_version(each)), None)
