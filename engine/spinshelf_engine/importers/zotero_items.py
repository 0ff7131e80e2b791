"""A Zotero item's fields as a record, whether they come from its database or its CSV export."""

from collections.abc import Mapping

from spinshelf_engine.domain import identifiers, kinds
from spinshelf_engine.domain.records import Record
from spinshelf_engine.domain.text import tidy
from spinshelf_engine.importers import fields
from spinshelf_engine.parsing.markup import plain

NO_PAPERS = frozenset({"attachment", "note", "annotation"})


def item_record(key: str, item_type: str, values: Mapping[str, str]) -> Record:
    """`values` are under Zotero's base field names, in lower case."""

    def first(*names: str) -> str:
        return next((tidy(values[name]) for name in names if values.get(name)), "")

    record = Record(
        key=key,
        title=plain(first("title")),
        kind=kinds.ZOTERO.kind(item_type),
        year=fields.year_in(first("publicationyear")) or fields.year_in(first("date")),
        venue=plain(first("publicationtitle", "conferencename", "journalabbreviation")),
        abstract=plain(first("abstractnote")),
        volume=first("volume"),
        issue=first("issue"),
        pages=fields.page_range(first("pages")),
        publisher=plain(first("publisher")),
        isbn=first("isbn"),
        issn=first("issn"),
        url=first("url"),
        doi=identifiers.parse_doi(first("doi")),
        ids=(identifiers.parse_pmid(first("pmid")), identifiers.parse_labelled(first("number", "archiveid"))),
    )
    return fields.with_extra(record, first("extra"))
