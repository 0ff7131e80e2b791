"""The one rule for what may leave the machine. Every request and every shared file is made from `outgoing`."""

from collections.abc import Iterable

from msgspec.structs import replace

from spinshelf_engine.domain.records import Record, Role
from spinshelf_engine.domain.sources import Source, SourceKind, Statement
from spinshelf_engine.identity import published, titles
from spinshelf_engine.identity.merging import without_private
from spinshelf_engine.profile.profile import Profile
from spinshelf_engine.store import papers, released, settings, sources
from spinshelf_engine.store.database import reading


def outgoing(profile: Profile, paper_ids: Iterable[int]) -> dict[int, list[Statement]]:
    """Of each paper, the records that may leave, without their private fields. A paper with none is left out.

    A draft that was merged with its published version stays home, and the published record speaks for both.
    """
    db = profile.db
    with reading(db):
        said, titles_released = papers.statements_of(db, paper_ids), released.titles(db)
        linked = {source.id: source for source in sources.linked(db)}
        last_unchecked = settings.get(db, "last record of format 1", int, 0)

    def may_leave(statement: Statement) -> bool:
        record, source = statement.record, linked[statement.source_id]
        if source.kind is SourceKind.ONLINE or published.is_registered(record):
            return True
        if statement.paper_id in titles_released and titles.same(
            record.title, titles_released[statement.paper_id]
        ):
            return True
        if _is_catalogue(statement):
            record = replace(record, kind=record.kind or "article-journal")
        if statement.id <= last_unchecked and not _was_read_again(linked[source.parent_id or source.id]):
            return published.is_printed(record)
        return published.is_published(record)

    def _is_catalogue(statement: Statement) -> bool:
        return statement.role is Role.POOL and linked[statement.source_id].kind is not SourceKind.RETAINED

    def stripped(statement: Statement) -> Statement:
        record = statement.record
        if linked[statement.source_id].kind is not SourceKind.ONLINE:
            record = _without_saved_links(without_private(record))
        # A colleague's tags are as private as the user's, and in a Zotero group they may be the user's.
        return replace(statement, record=record if _is_catalogue(statement) else replace(record, tags=()))

    allowed = {paper_id: list(map(stripped, filter(may_leave, each))) for paper_id, each in said.items()}
    return {paper_id: statements for paper_id, statements in allowed.items() if statements}


def _was_read_again(source: Source) -> bool:
    return bool(source.stamp) and not source.trouble


def _without_saved_links(record: Record) -> Record:
    """A saved address may itself be the permission to read, and nothing in it tells."""
    return replace(record, url="", open_access_url="")
