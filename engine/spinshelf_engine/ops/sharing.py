"""Taking papers away: exports, citations and Zotero."""

import re
from collections.abc import Iterable

from msgspec.structs import replace

from spinshelf_engine import exporters
from spinshelf_engine.domain.records import Record, Role
from spinshelf_engine.domain.sources import Statement
from spinshelf_engine.domain.user_data import Rating
from spinshelf_engine.identity.merging import as_public
from spinshelf_engine.ops.papers import library, paper
from spinshelf_engine.profile.library import library_by_id, papers_by_id
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.services import zotero_connector
from spinshelf_engine.store import papers, user_data

EXPORT_FORMATS = exporters.FORMATS


def export_papers(profile: Profile, paper_ids: Iterable[int], format: str) -> str:
    return exporters.export(_records(profile, paper_ids), format)


def export_kept(profile: Profile, format: str, *, whole_library: bool = False) -> str:
    chosen = (
        [owned.id for owned in library(profile)] if whole_library else sorted(papers.kept_ids(profile.db))
    )
    return export_papers(profile, chosen, format)


def share_file(profile: Profile) -> str:
    """The library as BibTeX for a colleague: no reader's own tags or collections, and no dismissed papers."""
    dismissed = {j.paper_id for j in user_data.judgements(profile.db).values() if j.rating is Rating.DISMISS}
    said = papers.statements_of(profile.db, library_by_id(profile).keys() - dismissed)
    records = [
        _without_private_link(as_public(list(map(_without_own_tags, statements))))
        for statements in said.values()
    ]
    return exporters.export(records, "bibtex")


def citation(profile: Profile, paper_id: int) -> str:
    return exporters.citation(paper(profile, paper_id).paper.record)


def add_to_zotero(profile: Profile, paper_ids: Iterable[int]) -> None:
    """Hands papers to the running Zotero. Raises `ServiceError` if it is closed; `export_papers` then serves."""
    zotero_connector.add_to_zotero(_records(profile, paper_ids))


def _without_own_tags(said: Statement) -> Statement:
    """A colleague's tags are as private as the user's, and in a Zotero group they may be the user's."""
    return said if said.role is Role.POOL else replace(said, record=replace(said.record, tags=()))


def _without_private_link(record: Record) -> Record:
    """A saved address may hold a password, or a session's or a signed download's token."""
    is_plain = re.fullmatch(r"https?://[^?@;#]+", record.url)
    return record if is_plain else replace(record, url="")


def _records(profile: Profile, paper_ids: Iterable[int]) -> list[Record]:
    return [found.record for found in papers_by_id(profile, list(paper_ids))]
