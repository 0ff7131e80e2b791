"""RIS, from EndNote, Zotero, Scopus, Ovid and publishers."""

import re
from collections import defaultdict
from collections.abc import Iterator

from spinshelf_engine.domain import identifiers, kinds
from spinshelf_engine.domain.records import Problem, Record
from spinshelf_engine.domain.text import distinct, tidy
from spinshelf_engine.importers import fields, reference_lists, tagged
from spinshelf_engine.importers.source import Entry, Format, Source
from spinshelf_engine.parsing.markup import plain, unstyled

_TAG_LINE = re.compile(
    r"[ \t]{0,8}([A-Z][A-Z0-9]|[a-z][a-z0-9](?=  -))(?:[ \t]{1,3}-(?: |$)|  -|(?<=ER)\s*$)"
)
_TAGS = {
    "type": "TY",
    "key": "ID",
    "title": "TI T1",
    "other_title": "CT",
    "authors": "AU A1",
    "editors": "ED",
    "second_authors": "A2",
    "year": "PY Y1",
    "date": "DA",
    "venue": "T2 JF",
    "short_venue": "JO JA J1 J2",
    "book": "BT",
    "abstract": "AB N2",
    "volume": "VL",
    "issue": "IS",
    "first_page": "SP",
    "last_page": "EP",
    "publisher": "PB",
    "numbers": "SN",
    "links": "UR L2 LK",
    "doi": "DO DI",
    "doi_or_other": "M3 L3",
    "accession": "AN",
    "pubmed": "C2",
    "database": "DB DP",
    "keywords": "KW",
    "notes": "N1",
    "cited": "CR",
}
_FIELDS = {tag: name for name, tags in _TAGS.items() for tag in tags.split()}
_ONE_ITEM_A_LINE = frozenset({"KW", "AU", "A1", "A2", "ED", "UR", "SN", "AN", "CR"})
_EDITED_KINDS = frozenset({"book", "chapter", "paper-conference", "entry-encyclopedia"})

Fields = defaultdict[str, list[str]]


def _read(source: Source) -> Iterator[Entry]:
    for record in tagged.records(source, _TAG_LINE, start="TY", end="ER"):
        ris: Fields = defaultdict(list)
        for tag, lines in record.lines:
            ris[_FIELDS.get(tag, "")] += lines if tag in _ONE_ITEM_A_LINE else [" ".join(lines)]
        entry = _record(ris, kinds.RIS.kind(ris["type"][0]), record.where)
        if record.is_last and not record.has("ER"):
            entry = Problem(record.where, "The file ends inside this record: no ER line.", entry.key, True)
        yield entry


def _record(ris: Fields, kind: str, where: str) -> Entry:
    def first(*names: str) -> str:
        return next((tidy(text) for name in names for text in ris[name] if text), "")

    title = first("title", "other_title")
    # Elsewhere A2 may hold anything: Ovid fills it with the authors that an article cites.
    editors = ris["editors"] or (ris["second_authors"] if kind in _EDITED_KINDS else [])
    dois = [*ris["doi"], *ris["doi_or_other"]]
    record = Record(
        key=first("key"),
        title=unstyled(title or first("book")),
        kind=kind or kinds.named(first("doi_or_other")),
        authors=fields.catalogue_names(ris["authors"]),
        editors=fields.catalogue_names(editors),
        year=fields.year_in(first("year")) or fields.year_in(first("date")),
        venue=unstyled(first("venue", "book", "short_venue") if title else first("venue", "short_venue")),
        abstract=plain(" ".join(distinct(ris["abstract"]))),
        volume=first("volume"),
        issue=first("issue"),
        pages=fields.page_range(first("first_page"), first("last_page")),
        publisher=unstyled(first("publisher")),
        isbn="; ".join(ris["numbers"]),
        doi=next(filter(None, map(identifiers.parse_doi, dois)), ""),
        ids=_ids(ris),
        tags=_tags(ris),
        references=_references(ris),
    )
    return fields.finished(record, where, [link for text in ris["links"] for link in text.split("; ")])


def _ids(ris: Fields) -> tuple[str, ...]:
    database = " ".join(ris["database"]).lower()
    # A bare number is a PMID only where the database that wrote the record says so.
    pmids = ris["pubmed"] if "scopus" in database else []
    if re.search("pubmed|nlm|ovid medline", database):
        pmids = ris["accession"]
    return (*map(identifiers.parse_labelled, ris["accession"]), *map(identifiers.parse_pmid, pmids))


def _tags(ris: Fields) -> tuple[str, ...]:
    keywords = ris["keywords"][0].split(";") if len(ris["keywords"]) == 1 else ris["keywords"]
    # Databases star a major subject heading.
    return distinct(keyword.lstrip("*") if ris["database"] else keyword for keyword in keywords)


def _references(ris: Fields) -> tuple[str, ...]:
    for note in ris["notes"]:
        if note.startswith("References: ") and "scopus" in " ".join(ris["database"] + ris["links"]).lower():
            return reference_lists.from_scopus(note.removeprefix("References: "))
    return reference_lists.from_web_of_science(ris["cited"])


RIS = Format("RIS", re.compile(r"^[ \t]{0,8}(?:TY[ \t]{1,3}|ty  )-", re.MULTILINE), _read)
