"""PubMed's own format (.nbib, also called MEDLINE)."""

import re
from collections import defaultdict
from collections.abc import Iterator

from spinshelf_engine.domain import identifiers
from spinshelf_engine.domain.kinds import PREPRINT
from spinshelf_engine.domain.records import Author, Problem, Record
from spinshelf_engine.domain.text import distinct, tidy
from spinshelf_engine.importers import fields, tagged
from spinshelf_engine.importers.source import Entry, Format, Source
from spinshelf_engine.parsing.markup import plain, unstyled
from spinshelf_engine.parsing.names import parse_name

_TAG_LINE = re.compile(r"(?=.{4}-)([A-Za-z]{2,4}) *-(?: |$)")


def _read(source: Source) -> Iterator[Entry]:
    had_citation_line = False
    for record in tagged.records(source, _TAG_LINE, start="PMID"):
        entry = _record(record)
        # PubMed ends every article with an SO line.
        is_whole = record.has("SO") or record.has("BTI")
        should_have_one = had_citation_line or record.has("OWN") or not record.has("TI")
        if record.is_last and not is_whole and should_have_one:
            entry = Problem(record.where, "The file ends inside this record: no SO line.", entry.key, True)
        had_citation_line |= record.has("SO")
        yield entry


def _record(record: tagged.Tagged) -> Entry:
    lines = [(tag, tidy(" ".join(texts))) for tag, texts in record.lines]
    values: defaultdict[str, list[str]] = defaultdict(list)
    for tag, text in lines:
        values[tag].append(text)

    def first(*tags: str) -> str:
        return next((text for tag in tags for text in values[tag]), "")

    dois = [text for text in values["LID"] + values["AID"] if text.endswith("[doi]")]
    headings = [heading.partition("/")[0] for heading in values["MH"]]
    return fields.finished(
        Record(
            key=first("PMID"),
            title=unstyled(first("TI", "BTI", "TT")),
            kind=_kind(values),
            authors=_names(lines, "FAU" if values["FAU"] else "AU", "CN"),
            editors=_names(lines, "FED" if values["FED"] else "ED"),
            year=fields.year_in(first("DP")),
            venue=unstyled(first("JT", "TA", "BTI") if values["TI"] else first("JT", "TA")),
            abstract=plain(first("AB", "OAB")),
            volume=first("VI"),
            issue=first("IP"),
            pages=fields.page_range(first("PG")),
            publisher=first("PB"),
            isbn=first("ISBN"),
            issn=first("IS").partition(" ")[0],
            doi=identifiers.parse_doi(dois[0]) if dois else "",
            ids=(identifiers.parse_pmid(first("PMID")),),
            tags=distinct(term.lstrip("*") for term in headings + values["OT"]),
            retracted="Retracted Publication" in values["PT"],
        ),
        record.where,
    )


def _kind(values: dict[str, list[str]]) -> str:
    if values["BTI"]:
        return "chapter" if values["TI"] else "book"
    return PREPRINT if "Preprint" in values["PT"] else "article-journal"


def _names(lines: list[tuple[str, str]], person: str, organisation: str = "") -> tuple[Author, ...]:
    return fields.people(
        parse_name(text) if tag == person else Author(text)
        for tag, text in lines
        if tag in (person, organisation)
    )


PUBMED = Format("PubMed", re.compile(r"^PMID- *\d", re.MULTILINE | re.IGNORECASE), _read)
