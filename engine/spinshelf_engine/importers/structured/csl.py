"""CSL-JSON, from Zotero, Pandoc, Manubot and DOI content negotiation."""

from functools import partial
from typing import Any

import msgspec

from spinshelf_engine.domain import identifiers, kinds
from spinshelf_engine.domain.records import Author, Record
from spinshelf_engine.domain.text import distinct, tidy
from spinshelf_engine.importers import fields
from spinshelf_engine.importers.source import Entry, Format
from spinshelf_engine.importers.structured import json_items
from spinshelf_engine.parsing.markup import plain
from spinshelf_engine.parsing.names import name_from_parts, parse_name

_decode = msgspec.json.Decoder(dict[str, Any]).decode


def item(text: str, where: str) -> Entry:
    """The entry for one item's JSON."""
    return entry(_decode(text), where)


def entry(decoded: dict[str, Any], where: str) -> Entry:
    values = {name.lower(): value for name, value in decoded.items()}

    def first(*names: str) -> str:
        return next((value for name in names for value in _texts(values.get(name))), "")

    custom = _object(values.get("custom"))
    kind = first("type").lower() or ("article-journal" if first("container-title") else "")
    record = Record(
        key=first("citation-key", "id"),
        title=plain(first("title")),
        kind=(kind != "document" and kinds.named(kind)) or kinds.described(kind),
        authors=_names(values.get("author")),
        editors=_names(values.get("editor")),
        year=fields.year_in(_date(values.get("issued"))),
        venue=plain(first("container-title", "event-title", "event", "container-title-short")),
        abstract=plain(first("abstract")),
        volume=first("volume"),
        issue=first("issue"),
        pages=fields.page_range(first("page")),
        publisher=plain(first("publisher")),
        isbn=first("isbn"),
        issn=first("issn"),
        url=first("url"),
        doi=identifiers.parse_doi(first("doi")),
        ids=(identifiers.parse_pmid(first("pmid")), identifiers.parse_arxiv(first("number"))),
        tags=_tags(_texts(values.get("keyword")), _texts(values.get("categories"))),
        collections=_texts(custom.get("collections")),
    )
    remarks = f"{first('status')}\n{_date(values.get('issued'))}"
    return fields.finished(
        fields.with_extra(record, first("note")), where, remarks=remarks, genres=[first("genre")]
    )


def _list(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _object(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _texts(value: object) -> tuple[str, ...]:
    """Writers differ on whether a field is a string, a number or a list of them."""
    return distinct(
        f"{part:.12g}" if isinstance(part, float) else str(part)
        for part in _list(value)
        if type(part) in (str, int, float)
    )


def _names(value: object) -> tuple[Author, ...]:
    return fields.people(
        parse_name(name) if isinstance(name, str) else _name(_object(name)) for name in _list(value)
    )


def _name(name: dict[str, Any]) -> Author:
    def joined(*parts: str) -> str:
        return " ".join(text for part in parts for text in _texts(name.get(part)))

    particles = joined("dropping-particle", "non-dropping-particle")
    gap = "" if particles.endswith(("'", "’", "-")) else " "
    if whole := joined("literal") or joined("name"):
        return Author(whole)
    return name_from_parts(tidy(particles + gap + joined("family")), joined("given"))


def _date(issued: object) -> str:
    date = _object(next(iter(_list(issued)), None))
    first_date = _list(date.get("date-parts"))[:1]
    spellings = [*first_date, date.get("year"), date.get("raw"), date.get("literal"), issued]
    return " ".join(text for spelling in spellings for text in _texts(spelling))


def _tags(keywords: tuple[str, ...], categories: tuple[str, ...]) -> tuple[str, ...]:
    # A list that repeats the keywords tells which commas belong inside a tag.
    is_repeated = keywords == (", ".join(categories),)
    keywords, categories = tuple(map(plain, keywords)), tuple(map(plain, categories))
    if is_repeated:
        return categories
    return fields.tags([*(fields.keywords_in(keywords[0]) if len(keywords) == 1 else keywords), *categories])


CSL_JSON = Format(
    "CSL-JSON",
    json_items.sign(
        "author",
        "editor",
        "issued",
        "container-title",
        "citation-key",
        "DOI",
        "URL",
        "type",
        unless=("authors", "author_keys", "index_terms", "references", "keywords", "venue"),
    ),
    partial(json_items.read_items, convert=item),
)
