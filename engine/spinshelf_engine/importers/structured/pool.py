"""Pool files and OpenAlex JSON Lines, which may hold millions of papers."""

from functools import lru_cache, partial
from itertools import repeat
from typing import Any, TypedDict

import msgspec

from spinshelf_engine.domain import identifiers
from spinshelf_engine.domain.records import Author, Caution, Problem, Record
from spinshelf_engine.domain.text import distinct, tidy
from spinshelf_engine.identity.published import says_unpublished
from spinshelf_engine.importers import fields
from spinshelf_engine.importers.source import Entry, Format
from spinshelf_engine.importers.structured import json_items
from spinshelf_engine.parsing.names import is_somebody, parse_name
from spinshelf_engine.parsing.openalex import work_to_record

Texts = list[str | None] | str | None


class _Paper(msgspec.Struct, gc=False):
    id: str | int | None = None
    title: str | None = None
    doi: str | None = None
    abstract: str | None = None
    authors: Texts = None
    author_keys: list[str | int | None] | None = None
    venue: str | None = None
    year: int | float | str | None = None
    keywords: Texts = None
    index_terms: Texts = None
    references: list[str | int | None] | None = None


class _Work(TypedDict, total=False):
    """The fields of an OpenAlex work that are used. Naming them lets the decoder skip the rest."""

    id: Any
    doi: Any
    ids: Any
    title: Any
    display_name: Any
    type: Any
    authorships: list[Any] | None
    publication_year: Any
    primary_location: Any
    locations: Any
    best_oa_location: Any
    open_access: Any
    biblio: Any
    abstract_inverted_index: Any
    primary_topic: Any
    topics: Any
    keywords: Any
    mesh: Any
    referenced_works: Any
    cited_by_count: Any
    is_retracted: Any
    is_paratext: Any
    is_pulled: Any
    related_works: Any


_decode_paper = msgspec.json.Decoder(_Paper).decode
_decode_work = msgspec.json.Decoder(_Work).decode
_identifier = lru_cache(maxsize=1 << 17)(identifiers.of_pool_id)


def _paper(item: str, where: str) -> Entry:
    paper = _decode_paper(item)
    key = "" if paper.id is None else str(paper.id)
    if not key.strip():
        return Problem(where, 'It has no "id".')
    own, title = _identifier(key), tidy(paper.title or "")
    doi = paper.doi or (key if own.startswith("doi:") else "")
    if not (doi == key and own == f"doi:{key}"):  # An id that is a bare DOI has just been parsed.
        doi = identifiers.parse_doi(doi)
    authors = _authors(paper)
    if not (title or authors or doi):
        return Problem(where, 'It has no "title".', key)
    record = Record(
        key=key,
        title=title,
        authors=authors,
        year=fields.year_in(str(paper.year)),
        venue=tidy(paper.venue or ""),
        abstract=tidy(paper.abstract or ""),
        doi=doi,
        ids=(own,),
        caution=Caution.UNPUBLISHED if says_unpublished(paper.venue or "") else None,
        tags=distinct(_keywords(paper.keywords) + _keywords(paper.index_terms)),
        references=tuple([_identifier(cited) for cited in paper.references or () if cited not in (None, "")]),
    )
    return fields.within_limits(record, where)


def _authors(paper: _Paper) -> tuple[Author, ...]:
    names = paper.authors.split(";") if isinstance(paper.authors, str) else paper.authors or []
    keys = paper.author_keys if paper.author_keys and len(paper.author_keys) == len(names) else repeat(None)
    return tuple(filter(None, map(_author, names, keys)))


@lru_cache(maxsize=1 << 16)
def _author(name: str | None, key: str | int | None) -> Author | None:
    author = parse_name(name or "", "" if key in (None, "") else f"key:{key}")
    return author if is_somebody(author) else None


def _keywords(value: Texts) -> list[str]:
    return fields.keywords_in(value) if isinstance(value, str) else list(filter(None, value or ()))


def _work(item: str, where: str) -> Entry:
    return fields.within_limits(work_to_record(dict(_decode_work(item))), where)


POOL = Format("pool JSON Lines", json_items.sign(), partial(json_items.read_items, convert=_paper))
OPENALEX = Format(
    "OpenAlex JSON",
    json_items.sign("authorships", "publication_year", "abstract_inverted_index", "referenced_works"),
    partial(json_items.read_items, convert=_work),
)
